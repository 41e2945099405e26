import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { COPY } from "../fs/layout.ts";
import { peekText } from "../fs/read.ts";
import type { Repo } from "../git/repo.ts";
import { programsIn, toolchainsIn } from "../languages/toolchains/index.ts";
import { type Check, failure, ok, warning } from "../model/check.ts";
import type { Config } from "../model/config.ts";
import { listOf } from "../text.ts";
import { type CiJob, type CiStep, readJobs, textOf, workflowFiles } from "./ci/jobs.ts";
import { OTHER_TOOLS } from "./ci/test-jobs.ts";
import type { WorkflowStep } from "./steps.ts";
import { OLD_COPY } from "./vendor.ts";

const RUN_INIT = "run `sp init --github`";
const OUR_ACTION = /superpowers|(^|\/)sp([-@/]|$)/;
const OUR_COMMAND = /\bsp(\.cjs)?"? gate\b/;
/** These install whatever a file of the project lists. */
const INSTALLS_ANYTHING = /mise|asdf|\bnix|devbox|devenv|pixi|conda|mamba/;

/** `sp doctor`'s check that a workflow runs the gate on this project's pull requests. */
export function checkWorkflows(repo: Repo, config: Config | undefined): Check[] {
  const results = workflowFiles(repo.top).flatMap(
    (path) => checkWorkflow(repo, path, config) ?? [],
  );
  return results.length > 0
    ? results
    : [warning("no workflow runs the gate, so nothing verifies the ledger", RUN_INIT)];
}

function checkWorkflow(repo: Repo, path: string, config: Config | undefined): Check | undefined {
  const { top, prefix } = repo;
  const text = peekText(join(top, path)) ?? "";
  const copies = [COPY, OLD_COPY]
    .map((copy) => prefix + copy)
    .filter((copy) => text.includes(copy));
  const jobs = readJobs(top, path);
  if (!jobs) {
    const ours = OUR_COMMAND.test(text) || copies.length > 0;
    return ours
      ? failure(`${path} is not a valid workflow`, `fix it, or delete it and ${RUN_INIT}`)
      : undefined;
  }
  const events = jobs.find(({ steps }) =>
    steps.some((step) => isGate(step, prefix, "report")),
  )?.events;
  if (!events) return undefined;
  if (events.includes("pull_request_target"))
    return failure(
      `${path} runs the gate on pull_request_target, which exposes secrets to pull requests`,
      "use `pull_request`",
    );
  if (!events.includes("pull_request") && !events.includes("workflow_call"))
    return warning(
      `${path} runs the gate, but not on pull requests`,
      "add `pull_request` under `on`",
    );
  const copy = copies.find((folder) => !existsSync(join(top, folder, "action.yml")));
  if (copy) return failure(`${path} uses the Action in ${copy}, which is missing`, RUN_INIT);
  if (copies.some((folder) => existsSync(join(top, folder, "dist"))))
    return warning(`${path} uses the Action of an older sp`, "run `sp init`");
  const run = findRunJob(jobs, prefix);
  const lacking = run && config && !run.job.container ? missingToolchains(config, run.before) : [];
  if (lacking.length > 0)
    return warning(
      `the tests need ${listOf(lacking)}, but ${path} does not set up that toolchain`,
      `${RUN_INIT}, or add the steps to its job "${run?.job.id}"`,
    );
  return ok(`${path} runs the gate; whether it is a required check is set on GitHub`);
}

/** What the config's commands need, and these steps do not install. */
export function missingToolchains({ testCommand, gate }: Config, steps: WorkflowStep[]): string[] {
  const commands = [gate.build, testCommand].join("\n");
  const setup = steps.map(textOf).join("\n");
  if (INSTALLS_ANYTHING.test(setup)) return [];
  const known = toolchainsIn(commands).filter(({ setUpBy }) => setUpBy && !setUpBy.test(setup));
  const others = programsIn(commands).filter(
    (name) => OTHER_TOOLS.test(name) && !setup.includes(name),
  );
  return [...new Set([...known.map(({ name }) => name), ...others])];
}

export interface RunJob {
  job: CiJob;
  /** The step in which the gate runs the tests. */
  step: CiStep;
  before: CiStep[];
}

export function findRunJob(jobs: CiJob[], prefix: string): RunJob | undefined {
  for (const job of jobs) {
    const step = job.steps.find((candidate) => isGate(candidate, prefix, "run"));
    if (step) return { job, step, before: job.steps.slice(0, job.steps.indexOf(step)) };
  }
  return undefined;
}

/** Whether a step does this half of the gate's work, by itself or with the other half. */
function isGate({ uses, run, with: inputs = {} }: CiStep, prefix: string, half: string): boolean {
  if (uses === undefined) return OUR_COMMAND.test(String(run).replace(/^\s*#.*/gm, ""));
  const folder = posix.join(String(inputs["working-directory"] ?? "."), "/").replace(/^\.\//, "");
  const { mode = "all" } = inputs;
  // The Action's repository may have any name, in which case only the mode identifies it.
  return folder === prefix && (mode === half || (OUR_ACTION.test(uses) && mode === "all"));
}
