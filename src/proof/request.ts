import type { Change } from "../git/changes.ts";
import type { Repo } from "../git/repo.ts";
import type { CommandResult } from "../model/run.ts";
import type { RunResult } from "./results.ts";

/** The code under test, and how it differs from the old code. */
export interface Checkout {
  /** The project's root. */
  root: string;
  repo: Repo;
  /** Null for the working tree as it is, committed or not. */
  commit: string | null;
  mergeBase: string;
  changes: Change[];
}

/** A change to prove: some source files, and a command whose tests should notice them. */
export interface Target {
  /** Identifies the target in the results. */
  key: string;
  /** Names it in progress messages, such as "Task 2". */
  label: string;
  command: string;
  source: TargetFile[];
  tests: TargetFile[];
  /** Without this, any test that the command runs counts as the target's own. */
  ownTests?: OwnTests;
}

/** A changed file. Where targets share it, two blobs tell which lines are this one's. */
export interface TargetFile {
  path: string;
  /**
   * The file as an earlier target left it, or null if there was none. Git may no longer have it.
   */
  found: string | null;
  /** The file as this target left it. */
  left: string;
  isShared: boolean;
}

/** What is known about which tests belong to a target. */
export interface OwnTests {
  names: string[];
  /** Those of them that are another target's too, and so may fail for the lack of its code. */
  shared: string[];
  /** The own tests of all targets. */
  ofAllTargets: ReadonlySet<string>;
  /** Whether they were seen passing under these names. If not, they may have been renamed. */
  areCertain: boolean;
  /** Whether the author says that they failed before the change was made. */
  failedFirst: boolean;
  /** Whether a test that is not among them may prove the change too. */
  othersCount: boolean;
  /** Whether another target with source has the same command. */
  sharesCommand: boolean;
  /** Whether a later target changed one of the test files, and so may have replaced them. */
  mayBeReplaced: boolean;
  /** The test files that were edited after the last target to change them. */
  editedFiles: string[];
  /** Whether their files and the support files are as they were when the author saw them pass. */
  areUnchanged: boolean;
  /** How many tests passed when the author last ran the command, or 0 if that is not known. */
  passedThen: number;
}

export const UNKNOWN_TESTS: OwnTests = {
  names: [],
  shared: [],
  ofAllTargets: new Set(),
  areCertain: false,
  failedFirst: false,
  othersCount: true,
  sharesCommand: false,
  mayBeReplaced: false,
  editedFiles: [],
  areUnchanged: false,
  passedThen: 0,
};

export function ownTestsOf(target: Target): OwnTests {
  return target.ownTests ?? UNKNOWN_TESTS;
}

/** What to run. Every command first runs on the code as it is, which is called the control run. */
export interface ProofRequest {
  commands: string[];
  /** Passing runs that were just made on the same content, by command. These are not made again. */
  knownControls?: Map<string, CommandResult>;
  targets: Target[];
  /** Whether a target's control run is good enough to go on with. Default: if it passed. */
  shouldProve?: (target: Target, control: RunResult) => boolean;
  /** Whether and how to check each changed function. */
  functions?: {
    shouldCheck(target: Target, control: RunResult): boolean;
    /** The most time to spend on them. */
    seconds: number;
    /** A quicker command for the tests of a target whose own command is the full suite. */
    commandFor(target: Target): string | undefined;
  };
  /** One of the commands, to be run with the base's tests and runner configuration as well. */
  suite?: { command: string; kindOf: (path: string) => Change["kind"] };
  project: ProjectSettings;
}

/** What the project's config says about its tests and files. */
export interface ProjectSettings {
  /** The commands that run the full suite, whether or not they are among those to run. */
  suites: string[];
  kindOf: (path: string) => Change["kind"];
  /** Whether the team has said that a file is source, so that its kind is no guess. */
  isDeclaredSource: (path: string) => boolean;
}

/** Where and how commands run. */
export interface RunSettings {
  /** Swap files in the checkout itself, and not in copies. */
  inPlace: boolean;
  /** Run mutants with no confinement, as is safe on a machine that is thrown away. */
  unconfined: boolean;
  /** The command to run once for each version of the code, before its tests. */
  build: string | null;
  /** Globs for the JUnit XML files that commands write. */
  testReports?: string[];
  /** How many commands may run at once. */
  jobs: number;
  timeoutSeconds: number;
  /** The whole environment of the commands. */
  env: NodeJS.ProcessEnv;
  /** Gets a line before each command. */
  onProgress: (line: string) => void;
  /** Gets what the user must know about their files. */
  onNotice: (message: string) => void;
  /** Gets the commands' output as it comes. */
  onOutput?: (chunk: Buffer) => void;
}

export function isCi({ CI = "", GITHUB_ACTIONS }: NodeJS.ProcessEnv): boolean {
  return !/^(?:|0|false|no)$/i.test(CI) || GITHUB_ACTIONS === "true";
}
