import type { Outcome, RawReading } from "../model/run.ts";

/** A shell's "not executable" and "not found", and cmd.exe's "not recognized". */
const NOT_RUNNABLE = [126, 127, 9009];

/** The reading of a command that printed nothing. */
export function readExit(exit: number | null, cwd: string): RawReading {
  return {
    outcome: outcomeOfExit(exit),
    runners: [],
    counts: null,
    namesEveryPass: false,
    unredacted: { failed: [], passed: [], skipped: [], why: [], cwd },
  };
}

export function outcomeOfExit(exit: number | null): Outcome {
  if (exit === null) return "timed-out";
  if (exit === 0) return "passed";
  return NOT_RUNNABLE.includes(exit) ? "not-runnable" : "unknown";
}
