// Works out how a project is tested and what a CI job needs for that: from the repository's own CI
// where it runs the tests, and otherwise from the project's files.

import {
  filesOf,
  findSuites,
  joinCommands,
  type Suite,
  toolchainsOf,
  withReports,
} from "../config/detect.ts";
import { findRepo } from "../git/repo.ts";
import type { ProjectFiles, Toolchain } from "../languages/toolchain.ts";
import { programsIn, toolchainsIn } from "../languages/toolchains/index.ts";
import type { DetectedSuite } from "../model/setup.ts";
import { bulleted } from "../text.ts";
import { copyJob } from "./ci/copy-job.ts";
import { textOf } from "./ci/jobs.ts";
import { findTestJobs, oddnessOf, type TestJob } from "./ci/test-jobs.ts";
import { type JobSetup, shell, type WorkflowStep } from "./steps.ts";

/** A suite, and the CI job that runs it. */
interface Part extends Suite {
  ci?: TestJob;
}

export interface Survey extends DetectedSuite {
  root: ProjectFiles;
  parts: Part[];
}

const BUILDS = /build|download-artifact/;
const RESTORE = { name: "The gate needs the tracked files unchanged", run: "git checkout -- ." };

export function surveyProject(folder: string): Survey {
  const root = filesOf(folder);
  const jobs = findTestJobs(findRepo(folder)?.top ?? folder);
  const all = findSuites(root).map((suite) => withCi(suite, jobs));
  const isInCi = ({ ci, project }: Part) => ci?.folder === project.folder;
  const outerOf = ({ coveredBy }: Part) =>
    all.find(
      ({ project, toolchain }) =>
        project === coveredBy?.project && toolchain === coveredBy.toolchain,
    );
  // A workspace's packages take its place if CI tests them in their own folders.
  const inner = all.filter((part) => part.coveredBy && isInCi(part) && !outerOf(part)?.ci);
  const found = all.filter((part) =>
    part.coveredBy ? inner.includes(part) : !inner.some((one) => outerOf(one) === part),
  );
  // A CI that runs some suites and not others knows better than a guess from files.
  const hasCi = found.some((part) => part.ci && (part.isMain || part.coveredBy));
  const isRun = (part: Part) => isInCi(part) || (part.isMain && (part.ci !== undefined || !hasCi));
  const parts = found.some(isRun) ? found.filter(isRun) : onlyInCi(root, jobs);
  const builds = parts.flatMap(({ project, toolchain, ci }) => {
    const command = toolchain?.buildCommand?.(project);
    const ciBuilds = !ci?.command || ci.before.some((step) => BUILDS.test(textOf(step)));
    return command && ciBuilds ? { project, command } : [];
  });
  return {
    root,
    parts,
    ...withReports(root, parts),
    build: joinCommands(root, builds),
    leftOut: found.flatMap((part) => (isRun(part) ? [] : (joinCommands(root, [part]) ?? []))),
  };
}

function withCi(suite: Suite, jobs: TestJob[]): Part {
  const { toolchain, project } = suite;
  const setsUp = ({ before }: TestJob) =>
    before.some((step) => toolchain?.setUpBy?.test(textOf(step)));
  const candidates = jobs.filter(
    (job) =>
      project.folder.startsWith(job.folder) &&
      (job.toolchain === toolchain ||
        (!job.toolchain && (setsUp(job) || job.folder === project.folder))),
  );
  // Of jobs that are equally plain, the one that runs the usual command has the whole suite.
  const rank = (job: TestJob) =>
    oddnessOf(job) -
    2 * Number(job.command === suite.command) -
    Number(programsIn(job.command ?? "")[0] === programsIn(suite.command)[0]) / 2;
  candidates.sort((a, b) => rank(a) - rank(b));
  const ci = candidates.find(({ folder }) => folder === project.folder) ?? candidates[0];
  const own = runsDirectly({ ...suite, ci }) ? ci?.command : undefined;
  const command = own && (toolchain?.fromCi?.(own, suite.command) ?? own);
  return { ...suite, ci, command: command ?? suite.command };
}

/** Whether CI starts the runner itself. tox, make or a script may install dependencies first. */
function runsDirectly({ toolchain, project, ci }: Part): boolean {
  if (!ci || ci.toolchain !== toolchain || ci.folder !== project.folder) return false;
  return !toolchain?.installsFirst?.test(ci.step.run ?? "");
}

/** The suite of a project whose files do not say how it is tested. */
function onlyInCi(root: ProjectFiles, jobs: TestJob[]): Part[] {
  const ci = jobs.find(({ folder, command }) => command && folder.startsWith(root.folder));
  if (!ci?.command) return [];
  const project = root.below(ci.folder.slice(root.folder.length));
  return [{ toolchain: ci.toolchain, project, command: ci.command, isMain: true, ci }];
}

/** What the job that runs `testCommand` needs, and what to tell the user about it. */
export function jobSetup(
  { root, parts }: Survey,
  testCommand: string | null,
): { setup: JobSetup; notes: string[] } {
  const sources = [...new Set(parts.flatMap(({ ci }) => ci ?? []))];
  const copies = sources.map(copyJob);
  const copied = copies.flatMap(({ steps }) => steps);
  const named = toolchainsIn(testCommand ?? "");
  // Behind make or a script there may be any of the project's toolchains.
  const others = (named.length > 0 ? named : toolchainsOf(root))
    .filter((toolchain) => !parts.some((part) => part.toolchain === toolchain))
    .map((toolchain): Part => ({ toolchain, project: root, command: "", isMain: true }));
  const added = [...parts, ...others].flatMap((part) => stepsLacking(part, copied, testCommand));
  const isAction = ({ uses }: WorkflowStep) => uses !== undefined;
  const actions = added.filter(isAction);
  const steps = [
    ...actions.filter((step) => step === actions.find(({ uses }) => uses === step.uses)),
    ...copied,
    ...added.filter((step) => !isAction(step)),
    ...(copied.some(({ run }) => run) ? [RESTORE] : []),
  ];
  const merged = (key: "services" | "env" | "testEnv" | "checkout") =>
    Object.assign({}, ...copies.map((copy) => copy[key]).reverse());
  const setup = {
    ...{ runsOn: copies[0]?.runsOn, container: copies[0]?.container },
    ...{ services: merged("services"), env: merged("env"), testEnv: merged("testEnv") },
    checkout: merged("checkout"),
    steps: [
      ...new Map(steps.map((step) => [JSON.stringify({ ...step, name: "" }), step])).values(),
    ],
  };
  const notes = sources.map(({ job }, index) => {
    const leftOut = copies[index]?.leftOut ?? [];
    const source = `The \`run\` job has the set-up of the job "${job.id}" in ${job.file}`;
    return bulleted(source + (leftOut.length > 0 ? ", except for:" : "."), leftOut);
  });
  return { setup, notes: [...new Set(notes)] };
}

/** The usual steps of a part's toolchain, less those that its CI job makes unnecessary. */
function stepsLacking(part: Part, copied: WorkflowStep[], suite: string | null): WorkflowStep[] {
  const { toolchain, project } = part;
  if (!toolchain) return [];
  const setsUp = copied.filter((step) => toolchain.setUpBy?.test(textOf(step)));
  const hasAction = setsUp.some(({ uses }) => uses);
  const isInstalled = runsDirectly(part) && setsUp.length > 0;
  return usualSteps(toolchain, project, suite ?? "").filter(({ uses }) =>
    uses ? !hasAction : !isInstalled,
  );
}

function usualSteps(toolchain: Toolchain, project: ProjectFiles, suite: string): WorkflowStep[] {
  return toolchain
    .setupSteps(project, suite)
    .map((step) =>
      "action" in step
        ? { uses: `${step.action.name}@${step.action.commit}`, with: step.inputs }
        : shell(step.commands, step.folder),
    );
}
