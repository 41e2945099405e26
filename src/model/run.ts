/** The class of a run. Output that no reader knows is `passed` on exit 0, else `unknown`; it is never `no-tests`. */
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
   * `assertion`: the test compared something and it was wrong (an expected throw that did not come, too).
   * `missing`: it reached for a module, function or attribute that is not there, or its own line tripped on an absent value.
   * `crash`: any other exception, panic or time limit.
   */
  cause: "assertion" | "missing" | "crash";
}

/** What a command's output says about its tests. Names and lines are inert text, free of secrets and absolute paths. */
export interface Reading {
  /** `did-not-load` also when every failed test's cause is `missing`. `no-tests` also when every test was skipped. */
  outcome: Outcome;
  /** The runners that were recognised, such as "vitest"; empty when the exit code alone decided. */
  runners: string[];
  /** Null when the output does not say how many ran. */
  counts: { passed: number; failed: number; skipped: number } | null;
  /** A test has the same name whether it passes or fails. A file that did not load is not a test. */
  failed: FailedTest[];
  passed: string[];
  skipped: string[];
  /** Whether `passed` names every test that passed; most runners name only failures by default. */
  namesEveryPass: boolean;
  /** The few lines that say why the run failed; empty for a pass. */
  why: string[];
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
  /** Gets stdout and stderr as they come. The command waits while this runs, so memory stays bounded. */
  onOutput?: (chunk: Buffer) => void;
  /** Where to keep the output, up to a stated size. */
  logFile?: string;
  /** How many last lines to return in `tail`. Default: 40. */
  tailLines?: number;
  /** Ends the command, as `timed-out`, when its process tree holds more than this. */
  memoryLimitMb?: number;
}

export interface Ran {
  /** 128+N after signal N; null after a timeout. */
  exit: number | null;
  ms: number;
  /** Those of `watchFor` that the output held. */
  found: string[];
  /** The last lines, as printed: for a terminal, never for a committed file or a comment. */
  tail: string[];
  reading: Reading;
}
