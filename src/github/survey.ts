// Works out how a project is tested, from its files and from the repository's own CI.

import {
  buildCommandOf,
  filesOf,
  findSuites,
  joinCommands,
  type Suite,
  withReports,
} from "../config/detect.ts";
import { findRepo } from "../git/repo.ts";
import type { ProjectFiles } from "../languages/toolchain.ts";
import { programsIn } from "../languages/toolchains/index.ts";
import type { DetectedSuite } from "../model/setup.ts";
import { textOf } from "./ci/jobs.ts";
import { findTestJobs, oddnessOf, type TestJob } from "./ci/test-jobs.ts";

/** A suite, and the CI job that runs it. */
export interface Part extends Suite {
  ci?: TestJob;
}

export interface Survey extends DetectedSuite {
  root: ProjectFiles;
  parts: Part[];
}

const BUILDS = /build|download-artifact/;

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
  const mayNeedBuild = ({ ci }: Part) =>
    !ci?.command || ci.before.some((step) => BUILDS.test(textOf(step)));
  return {
    root,
    parts,
    ...withReports(root, parts),
    build: buildCommandOf(root, parts.filter(mayNeedBuild)),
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
export function runsDirectly({ toolchain, project, ci }: Part): boolean {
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
