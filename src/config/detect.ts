import { posix } from "node:path";
import { findRepo } from "../git/repo.ts";
import { projectFiles } from "../languages/project-files.ts";
import type { ProjectFiles, Toolchain } from "../languages/toolchain.ts";
import { TOOLCHAINS } from "../languages/toolchains/index.ts";
import { quoteWords } from "../runner/shell.ts";

/** The tests of one toolchain in one folder. A project may have several, such as two halves. */
export interface Suite {
  /** Undefined for a command, such as `make test`, that belongs to none. */
  toolchain: Toolchain | undefined;
  project: ProjectFiles;
  command: string;
  /** False for one that may not be part of the product, such as a tool's in a subfolder. */
  isMain: boolean;
  /** A suite in an outer folder that runs these tests too. */
  coveredBy?: Suite;
}

const MAX_DEPTH = 3;
const MAX_SUITES = 8;
const NOT_THE_PRODUCT = new RegExp(
  "(?:^|/)(?:docs?|(?:web)?site|examples?|samples?|demos?|playgrounds?|templates?|extern\\w*|" +
    "tests?|testdata|fixtures|e2e|bench\\w*|fuzz)/",
  "i",
);
const HALF_OF_AN_APP =
  /^(?:apps\/)?(?:(?:back|front)-?end|server|client|api|web(?:app)?|app|ui)\/$/i;

export function filesOf(root: string): ProjectFiles {
  const { top, prefix } = findRepo(root) ?? { top: root, prefix: "" };
  return projectFiles(top, prefix);
}

/** How to build, run and read a project's whole suite, judging by its files. */
export function detectSuite(root: string) {
  const files = filesOf(root);
  const suites = findSuites(files).filter(({ isMain }) => isMain);
  return { ...withReports(files, suites), build: buildCommandOf(files, suites) };
}

/** The command that builds what these suites import, or null if they import no built files. */
export function buildCommandOf(root: ProjectFiles, suites: Suite[]): string | null {
  const builds = suites.flatMap(({ toolchain, project }) => {
    const command = toolchain?.buildCommand?.(project);
    return command ? { project, command } : [];
  });
  return joinCommands(root, builds);
}

/** The suites' joint command, with the flags and globs for the reports that sp needs to read. */
export function withReports(
  root: ProjectFiles,
  suites: Suite[],
): { testCommand: string | null; testReports: string[] } {
  const parts = suites.map(({ toolchain, project, command }) => {
    const { flag, glob } = toolchain?.reports?.(project, command) ?? {};
    const globs = glob ? [project.folder.slice(root.folder.length) + glob] : [];
    return { project, command: flag ? `${command} ${flag}` : command, globs };
  });
  return {
    testCommand: joinCommands(root, parts),
    testReports: parts.flatMap(({ globs }) => globs),
  };
}

/** The command that runs some of the suite's test files, if the suite's runner is a known one. */
export function detectTestFilesCommand(root: string, suite: string): string | undefined {
  const project = filesOf(root);
  return TOOLCHAINS.map((toolchain) => toolchain.testFilesCommand?.(project, suite)).find(Boolean);
}

/** One command line that runs each of these commands in its own folder. */
export function joinCommands(
  root: ProjectFiles,
  parts: Pick<Suite, "project" | "command">[],
): string | null {
  const lines = parts.map(({ project, command }) => {
    const folder = project.folder.slice(root.folder.length, -1).replace(/^-/, "./-");
    if (folder === "") return command;
    const line = `cd ${quoteWords([folder])} && ${command}`;
    return parts.length > 1 ? `(${line})` : line;
  });
  return [...new Set(lines)].join(" && ") || null;
}

export function toolchainsOf({ find }: ProjectFiles): Toolchain[] {
  return TOOLCHAINS.filter(({ manifest }) => find(manifest).length > 0);
}

/** The suites in the project's root, and then those in its subfolders. */
export function findSuites(root: ProjectFiles): Suite[] {
  const atRoot = suitesIn(root);
  const own = atRoot.some(hasTests) ? atRoot.filter(hasTests) : atRoot.slice(0, 1);
  const suites = [...own];
  for (const folder of projectFolders(root)) {
    for (const suite of suitesIn(root.below(folder)).filter(hasTests)) {
      const { toolchain, project } = suite;
      const outer = suites.find(
        (one) => one.toolchain === toolchain && project.folder.startsWith(one.project.folder),
      );
      const coveredBy = toolchain?.standsAlone?.(project) ? undefined : outer;
      const belongs = outer !== undefined || !own.some(hasTests) || HALF_OF_AN_APP.test(folder);
      const hasRoom = suites.filter(({ isMain }) => isMain).length < MAX_SUITES;
      suites.push({ ...suite, isMain: belongs && hasRoom && !coveredBy, coveredBy });
    }
  }
  if (suites.length > 0 || !/^test\s*:/m.test(root.read("Makefile"))) return suites;
  return [{ toolchain: undefined, project: root, command: "make test", isMain: true }];
}

function suitesIn(project: ProjectFiles): Suite[] {
  return toolchainsOf(project).flatMap((toolchain) => {
    const command = toolchain.testCommand(project);
    return command ? { toolchain, project, command, isMain: true } : [];
  });
}

function hasTests({ toolchain, project }: Suite): boolean {
  return !toolchain?.testFiles || project.find(toolchain.testFiles).length > 0;
}

/** The subfolders that have a manifest, outer ones first. */
function projectFolders(root: ProjectFiles): string[] {
  const manifests = root
    .find(new RegExp(`^(?:[^/]+/){1,${MAX_DEPTH}}[^/]+$`))
    .filter((path) => TOOLCHAINS.some(({ manifest }) => manifest.test(posix.basename(path))));
  const folders = new Set(manifests.map((path) => `${posix.dirname(path)}/`));
  return [...folders].filter((folder) => !NOT_THE_PRODUCT.test(folder));
}
