import type { Outcome, Reading } from "../model/run.ts";

/** The reading of a run of which only the exit code is known. */
export function readExit(exit: number | null): Reading {
  const nothing = {
    runners: [],
    counts: null,
    failed: [],
    passed: [],
    skipped: [],
    namesEveryPass: false,
    why: [],
  };
  return { outcome: outcomeOf(exit), ...nothing };
}

function outcomeOf(exit: number | null): Outcome {
  if (exit === null) return "timed-out";
  if (exit === 0) return "passed";
  // A shell's "not executable" and "not found", and cmd.exe's "not recognized".
  return [126, 127, 9009].includes(exit) ? "not-runnable" : "unknown";
}
