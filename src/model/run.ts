/**
 * How a run ended. Output that no reader recognises is `passed` on exit 0 and `unknown` otherwise;
 * it is never `no-tests`.
 */
export const OUTCOMES = [
  "passed",
  "failed",
  "did-not-load",
  "no-tests",
  "not-runnable",
  "timed-out",
  "unknown",
] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface FailedTest {
  name: string;
  /**
   * `assertion`: a comparison was wrong, or an expected error was not thrown.
   * `missing`: the test used a module, function or attribute that does not exist, or one of its
   * own lines failed on an absent value.
   * `crash`: any other exception, panic or timeout.
   */
  cause: "assertion" | "missing" | "crash";
}

/** The part of a reading that contains no text from the output. */
export interface RunSummary {
  /**
   * Also `did-not-load` when every failed test's cause is `missing`, and `no-tests` when every
   * test was skipped.
   */
  outcome: Outcome;
  /** The runners that were recognised, such as "vitest". Empty when the exit code alone decided. */
  runners: string[];
  /** Null when the output does not say how many tests ran. */
  counts: { passed: number; failed: number; skipped: number } | null;
  /** Whether the output names every test that passed. Most runners name only failures. */
  namesEveryPass: boolean;
}

/** The part of a reading that is quoted from the output. */
export interface RunText {
  /** A test has the same name whether it passes or fails. A file that did not load is no test. */
  failed: FailedTest[];
  passed: string[];
  skipped: string[];
  /** The few lines that say why the run failed. Empty for a pass. */
  why: string[];
}

/** What a command's output says about its tests, redacted so that it can be stored or published. */
export interface Reading extends RunSummary, RunText {}

/** A reading whose text may contain secrets. `Redactor.reading` turns it into a `Reading`. */
export interface RawReading extends RunSummary {
  unredacted: RunText & {
    /** The first line of the error of each file or package that did not load. */
    loadErrors: string[];
    /** The start of each failed assertion's message, by its test's name. */
    assertions: [name: string, message: string][];
    /** Where the command ran, so that paths can be made relative. */
    cwd: string;
  };
}

export interface RunOptions {
  /** A shell line. */
  command: string;
  cwd: string;
  /** A program and its arguments that start the shell, such as one that confines it. POSIX only. */
  launcher?: string[];
  /** The whole environment of the command. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  timeoutSeconds?: number;
  /** Texts to look for, literally, anywhere in the output with its colour codes removed. */
  watchFor?: string[];
  /** Receives stdout and stderr as they arrive. The command waits meanwhile, to bound memory. */
  onOutput?: (chunk: Buffer) => void;
  /** Where to save the output, up to a size limit. */
  logFile?: string;
  /** How many last lines to return in `tail`. Default: 40. */
  tailLines?: number;
  /** Ends the command, as `timed-out`, when its process tree uses more memory than this. */
  memoryLimitMb?: number;
  /** Globs for the JUnit XML files that the command may write. */
  testReports?: string[];
  /** The folders whose writes the launcher diverts, and where to. */
  overlays?: { folder: string; changes: string }[];
  /** Ends the command, and makes the run throw the signal's reason. */
  signal?: AbortSignal;
}

export interface CommandResult {
  /** 128+N after signal N; null after a timeout. */
  exit: number | null;
  ms: number;
  /** The texts of `watchFor` that the output contained. */
  found: string[];
  /** The last lines, unredacted: for a terminal, never for a committed file or a comment. */
  tail: string[];
  /** The JUnit XML files that it wrote, and that were read. */
  reportFiles: string[];
  reading: RawReading;
}
