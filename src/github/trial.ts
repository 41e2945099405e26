// `sp doctor --run`: tries the workflow's steps, the build and the suite in a clean clone.

import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { checkOut } from "../git/checkout.ts";
import { commitOf } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { type Check, failure, ok, warning } from "../model/check.ts";
import type { Config } from "../model/config.ts";
import type { CommandResult } from "../model/run.ts";
import { Confinement, DIRECTLY } from "../proof/confinement/confinement.ts";
import { refuseUncommitted } from "../proof/sandbox/in-place.ts";
import { createScratch } from "../proof/sandbox/scratch.ts";
import { escapeControls, listOf, plural } from "../text.ts";
import { findRunJob, type RunJob } from "./checks.ts";
import { titleOf } from "./ci/copy-job.ts";
import { readJobs, workflowFiles } from "./ci/jobs.ts";
import { LocalRunner } from "./local-runner.ts";
import { localScript } from "./local-steps.ts";

export interface TrialOptions {
  unconfined: boolean;
  onProgress: (title: string) => void;
}

/** Tries HEAD, with the workflow and the config that are in the working tree. */
export async function tryWorkflow(
  repo: Repo,
  config: Config,
  options: TrialOptions,
): Promise<Check[]> {
  const jobs = workflowFiles(repo.top).flatMap((file) => readJobs(repo.top, file) ?? []);
  const run = findRunJob(jobs, repo.prefix);
  const head = commitOf(repo, "HEAD");
  if (!run) return [failure("no workflow has steps to try", "run `sp init --github`")];
  if (!head) return [failure("there is no commit to clone", "commit your files")];
  const scratch = createScratch();
  try {
    const work = join(scratch.folder, "work");
    const clone = checkOut(repo, head, join(work, "clone"), head.length > 40);
    const confinement = new Confinement(join(scratch.folder, "confinement"), work, process.env);
    if (!options.unconfined && !confinement.isAvailable()) {
      throw new Refusal(
        "no-confinement",
        "this system cannot keep the workflow's steps from changing your own files and tools",
        `read the steps in ${run.job.file}, and add \`--unconfined\``,
      );
    }
    const launcher = options.unconfined ? DIRECTLY : confinement.confined();
    const settings = { ...options, clone, temp: join(work, "temp"), launcher, config };
    const runner = new LocalRunner(settings, run.job.env);
    return await tryJob(runner, run, clone, config);
  } finally {
    scratch.remove();
  }
}

async function tryJob(runner: LocalRunner, run: RunJob, clone: Repo, config: Config) {
  const { job, before, step: gateStep } = run;
  const notRun = Object.keys(job.services).map((name) => `the service ${name}`);
  const checks: Check[] = [];
  const finish = (last: Check) => {
    const skipped = `this machine's own tools stood in for ${listOf(notRun, 8)}`;
    return [...checks, ...(notRun.length > 0 ? [ok(skipped)] : []), last];
  };
  for (const step of before) {
    const script = localScript(step);
    if (script === undefined) notRun.push(`"${titleOf(step).replace(/@.*/, "")}"`);
    if (!script) continue;
    const result = await runner.runStep(step, script);
    const title = `the step "${escapeControls(titleOf(step))}"`;
    if (result.exit === 0) checks.push(ok(`${title} passed`));
    else if (!step["continue-on-error"]) {
      return finish(failure(failed(title, result), `fix that step in ${job.file}`));
    }
  }
  refuseUncommitted({ repo: clone, changes: [] }, `have ${job.file} put them back or ignore them`);
  const { testCommand, gate } = config;
  if (gate.build !== null) {
    const result = await runner.runInProject(gate.build, gateStep);
    if (result.exit !== 0) return finish(failure(failed("gate.build", result), "fix gate.build"));
    checks.push(ok(`the build, \`${gate.build}\`, passed`));
  }
  if (testCommand === null) {
    return finish(failure("there is no suite to run", 'run `sp config testCommand "<command>"`'));
  }
  return finish(
    judgeSuite(testCommand, await runner.runInProject(testCommand, gateStep), job.file),
  );
}

function failed(what: string, { exit, tail }: CommandResult): string {
  const ending = exit === null ? "timed out" : `exited with ${exit}`;
  return [`in a clean clone, ${what} ${ending}:`, ...tail.map(escapeControls)].join("\n");
}

function judgeSuite(command: string, result: CommandResult, workflow: string): Check {
  const { runners, counts, outcome } = result.reading;
  const suite = `the suite, \`${command}\`,`;
  if (outcome === "no-tests") return failure(`${suite} ran no tests`, "fix testCommand");
  if (result.exit !== 0) {
    const fix = `if it passes in your checkout, add what it needs to ${workflow}`;
    return failure(failed(suite, result), fix);
  }
  if (runners.length === 0) {
    return warning(
      `${suite} passed, but sp cannot read its output, so every proof will be weak`,
      "have it write JUnit XML, and name those files in testReports",
    );
  }
  const tests = counts ? `: ${plural(counts.passed, "test")} passed` : "";
  return ok(`${suite} passed, and sp read it as ${listOf(runners)}${tests}`);
}
