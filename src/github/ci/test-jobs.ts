// Finds the jobs of a repository's own CI that run tests, and what they do first.

import { posix } from "node:path";
import type { Toolchain } from "../../languages/toolchain.ts";
import { commandsIn, TOOLCHAINS } from "../../languages/toolchains/index.ts";
import { type CiJob, type CiStep, readJobs, workflowFiles } from "./jobs.ts";

export interface TestJob {
  job: CiJob;
  /** Undefined if the tests are started by make, a script or a tool that sp does not know. */
  toolchain: Toolchain | undefined;
  /** Where the tests run, from the top of the repository: "" or a path that ends in a slash. */
  folder: string;
  /** Undefined if the command would not work outside that job. */
  command: string | undefined;
  /** The step that runs the tests. */
  step: CiStep;
  before: CiStep[];
}

/** Build tools of ecosystems that sp has no toolchain for. GitHub's runners lack most of them. */
export const OTHER_TOOLS =
  /^(?:just|task|mise|bazel(?:isk)?|meson|sbt|lein|zig|cabal|stack|dune|gleam|rebar3|julia|bats)$/;
const RUNS_A_SCRIPT = new RegExp(
  `^(?:make|${OTHER_TOOLS.source.slice(1, -1)}) (?:.* )?` +
    String.raw`(?:ci|check|cover\w*|\w*-?tests?(?:-(?:unit|all|ci|cov\w*))?)(?: |$)|` +
    String.raw`^(?:\w+ run )?(?:(?:ba)?sh |\./|scripts?/)` +
    String.raw`\S*\b(?:run[-_]?)?tests?[\w-]*(?:\.sh)?(?: |$)`,
);
const EVENTS = ["pull_request", "push", "merge_group", "workflow_call"];
const SPECIAL_JOB = new RegExp(
  "e2e|integration|bench|nightly|beta|miri|release|publish|deploy|docs|lint|old|canary|wasm|" +
    "browser|playwright|fuzz|saniti|cross|msrv|minim|lowest|compat|downstream|example|smoke|docker",
  "gi",
);
/** A job that does this tests a variant of the project. */
const EDITS_PROJECT = /\bsed -i|\b(?:yarn|pnpm|bun) add\b|\bcargo update\b/;
const COVERAGE_FLAGS =
  / --cov(?:(?:-report|-config|-fail-under|erage-(?:clover|html|xml))? (?!-)\S+|\S*)/g;

/** The jobs that run tests on pull requests or pushes, with the plainest first. */
export function findTestJobs(top: string): TestJob[] {
  const jobs = workflowFiles(top)
    .flatMap((file) => readJobs(top, file) ?? [])
    .filter(
      ({ events, runsOn }) => EVENTS.some((on) => events.includes(on)) && !/windows/i.test(runsOn),
    );
  return jobs.flatMap(testsOf).sort((a, b) => oddnessOf(a) - oddnessOf(b));
}

/** Counts the signs that a job runs only some tests, or needs what cannot be copied. */
export function oddnessOf({ job, step, before, toolchain, command }: TestJob): number {
  const name = `${posix.basename(job.file)} ${job.id} ${job.name.replace(/\$\{\{.*?\}\}/g, "")}`;
  const signs = [
    4 * (`${name} ${command}`.match(SPECIAL_JOB)?.length ?? 0),
    6 * Number(/macos/i.test(job.runsOn)) + 3 * Number(job.container !== undefined),
    2 * [...before, step].filter(({ isUnknown }) => isUnknown).length,
    2 * Number(before.some(({ uses }) => uses?.includes("download-artifact"))),
    Number(!toolchain) + Number(!/test|spec|unit/i.test(job.id)) + Number(/cov/i.test(name)),
    Number(!job.events.includes("pull_request")),
    before.filter(({ run }) => EDITS_PROJECT.test(run ?? "")).length,
    job.id.length / 100,
  ];
  return signs.reduce((sum, points) => sum + points);
}

/** The first test command of each toolchain and folder in a job. */
function testsOf(job: CiJob): TestJob[] {
  const found: TestJob[] = [];
  const before: CiStep[] = [];
  for (const step of job.steps) {
    const tests = testsInScript(step);
    if (tests.length === 0) before.push(step);
    for (const { preamble, ...test } of tests) {
      if (preamble) before.push({ ...step, name: undefined, run: preamble });
      if (found.some((one) => one.toolchain === test.toolchain && one.folder === test.folder)) {
        continue;
      }
      found.push({ job, step, before: [...before], ...test });
    }
  }
  return found;
}

type TestLine = Pick<TestJob, "toolchain" | "folder" | "command"> & { preamble?: string };

function testsInScript({ run = "", isUnknown, "working-directory": start = "." }: CiStep) {
  const script = run.replace(/\s*\\\n\s*/g, " ").replace(/^\s*#.*/gm, "");
  // A line cannot be taken out of a script that has branches, loops or subshells.
  const isPlain = !isUnknown && !/^\s*(?:(?:if|for|while|case)\b|\()|<</m.test(script);
  const lines = script.split(/\n|&&/).flatMap((line) => line.trim() || []);
  const tests: TestLine[] = [];
  let folder = start.replace("${{ github.workspace }}", ".");
  for (const [index, line] of lines.entries()) {
    folder = posix.join(folder, /^(?:cd|pushd) ([\w./-]+)$/.exec(line)?.[1] ?? "");
    const runs = (pattern: RegExp) => commandsIn(line).some((command) => pattern.test(command));
    const toolchain = TOOLCHAINS.find(({ runsTests }) => runs(runsTests));
    if (!toolchain && !runs(RUNS_A_SCRIPT)) continue;
    const command = line.replace(COVERAGE_FLAGS, "").replace(/ --$/, "");
    const earlier = lines.slice(0, index);
    // What a script exports or activates is gone in the next step.
    const isPortable = isPlain && !earlier.some((one) => /^(?:export|source|\.) /.test(one));
    const prepares = isPlain && tests.length === 0 && earlier.some((one) => !/^cd /.test(one));
    tests.push({
      toolchain,
      // CMake's tests are run in the folder that it builds into.
      folder: posix.join(folder, "/").replace(/^\.\/|(?<![^/])_?build\/$/g, ""),
      command: isPortable && !/[$`|<>;]/.test(command) ? command : undefined,
      preamble: prepares ? `${earlier.join("\n")}\n` : undefined,
    });
  }
  return tests;
}
