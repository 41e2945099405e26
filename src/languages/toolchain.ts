/** How the projects of one ecosystem are installed and tested. */
export interface Toolchain {
  name: string;
  /** Matches the path of a file that makes a folder a project, from that folder. */
  manifest: RegExp;
  /** Matches the programs that come with the toolchain or with a project's dependencies. */
  programs: RegExp;
  /** Matches a command that runs tests. */
  runsTests: RegExp;
  /** Matches a test command, such as tox, that installs a copy of the project for each run. */
  installsFirst?: RegExp;
  /** Matches the path of a test file. Without it, every project with a suite has tests. */
  testFiles?: RegExp;
  /** Matches the action or script of a CI step that sets the toolchain up, if it needs one. */
  setUpBy?: RegExp;
  /** The actions that `setupSteps` may use. */
  actions?: PinnedAction[];
  /** The usual command for the whole suite, if the project has one. */
  testCommand(project: ProjectFiles): string | undefined;
  /**
   * The suite's command, given the one that the project's CI runs and the usual one. Without this,
   * CI's is taken as it is.
   */
  fromCi?(ci: string, usual: string): string;
  /** The command that runs only `{files}` in the way that `suite` runs every test, if known. */
  testFilesCommand?(project: ProjectFiles, suite: string): string | undefined;
  /** For a suite whose output sp cannot read: how to have it write JUnit XML, with no plugin. */
  reports?(project: ProjectFiles, suite: string): { flag?: string; glob: string } | undefined;
  /** The command that makes what the tests import, if they do not import the source. */
  buildCommand?(project: ProjectFiles): string | undefined;
  /** Whether the tests of a project are left out by the suite of the project around it. */
  standsAlone?(project: ProjectFiles): boolean;
  /** The CI steps that install the toolchain and the dependencies. */
  setupSteps(project: ProjectFiles, suite: string): SetupStep[];
}

/** A project's files, by their paths from its root. What is missing reads as empty. */
export interface ProjectFiles {
  /** The project's folder, from the top of the repository: "" or a path that ends in a slash. */
  folder: string;
  /** Whether any of these exists. */
  has(...paths: string[]): boolean;
  read(path: string): string;
  /** The files that match, other than installed, built and deeply nested ones. */
  find(pattern: RegExp): string[];
  /** The files of a subfolder, given with a slash at its end. */
  below(folder: string): ProjectFiles;
  /** Looks in the project's folder and then above it, where a workspace keeps its lockfile. */
  nearest(...names: string[]): NearestFile | undefined;
}

export interface NearestFile {
  name: string;
  /** From the top of the repository. */
  path: string;
  /** The files of the folder that it is in. */
  beside: ProjectFiles;
}

export interface PinnedAction {
  name: string;
  commit: string;
  version: string;
}

/** An action, or shell commands to run in a folder of the repository. */
export type SetupStep =
  | { action: PinnedAction; inputs: Record<string, string | boolean | undefined> }
  | { commands: string[]; folder: string };

/** The name that `reports` gives a file, where it can choose. */
export const REPORT_FILE = "junit.xml";

/**
 * A `fromCi` for a toolchain whose usual command runs everything, while CI's often picks a part or
 * relies on an earlier build. It adds CI's flags that match `kept` after the word `test`.
 */
export function usualCommandWith(kept?: RegExp): NonNullable<Toolchain["fromCi"]> {
  return (ci, usual) => {
    const flags = (kept && ci.match(kept)) ?? [];
    return usual.replace(/ test(?= |$)/, (word) => word + flags.join(""));
  };
}
