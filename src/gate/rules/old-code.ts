import type { Trial } from "../plan.ts";
import type { Seen } from "../results.ts";
import { quoted } from "./control.ts";

/** What a task's Verify did with the source as the base has it. */
export interface OldCode {
  /** `nothing` when the task's tests did not get as far as checking anything, so that mutants must decide. */
  shows: "failure" | "pass" | "nothing";
  /** The best that the proof can be. */
  best: "proven" | "weak";
  note: string;
  /** Whether one of its tests may have failed under another name, or by hanging. Survivors then only warn. */
  mayHaveFailed: boolean;
}

/** Whether a test is another task's own, and not this one's. */
export function isAnothers({ own, owned }: Trial, test: string): boolean {
  return owned.has(test) && !own.includes(test);
}

export function readOldCode(trial: Trial, control: Seen, old: Seen): OldCode {
  const reading = (shows: OldCode["shows"], best: OldCode["best"], note: string, mayHaveFailed = false): OldCode => {
    return { shows, best, note, mayHaveFailed };
  };
  if (old.inBuild) return reading("nothing", "proven", "the old code does not build");
  if (old.outcome === "timed-out") return reading("nothing", "proven", "its Verify hangs on the old code", true);
  const failed = old.failed.filter(({ name, cause }) => cause !== "missing" && !isAnothers(trial, name));
  const own = failed.map(({ name }) => name).filter((name) => trial.own.includes(name));
  if (own.length > 0) return reading("failure", "proven", `${quoted(own, 1)} failed on the old code`);

  const hasFailure = old.failed.length > 0 ? failed.length > 0 : old.outcome === "failed" || old.asserts;
  if (hasFailure && trial.own.length === 0) {
    const what =
      failed.length > 0
        ? quoted(
            failed.map(({ name }) => name),
            1,
          )
        : "a test";
    return trial.sharesVerify
      ? reading("failure", "weak", `${what} failed on the old code, but may belong to another task with this Verify`)
      : reading("failure", "proven", `${what} failed on the old code`);
  }
  if (allPassed(trial, control, old)) {
    return trial.mayMend
      ? reading("nothing", "weak", "its tests pass on the old code, but it may be mending an earlier task")
      : reading("pass", "weak", "its tests pass on the old code");
  }
  if (hasFailure && !trial.ownIsCertain && !old.failed.some(({ name }) => trial.own.includes(name))) {
    const isAsClosed = trial.editedTests.length === 0;
    return reading("nothing", "weak", "tests fail on the old code, but not under the names of its red", isAsClosed);
  }
  const isUnread = old.outcome === "unknown" && !old.showsTests;
  return reading(
    "nothing",
    "proven",
    `its tests ${isUnread ? "fail with no reason given" : "do not load"} on the old code`,
  );
}

function allPassed({ own }: Trial, control: Seen, old: Seen): boolean {
  if (own.length > 0 && own.every((name) => old.passed.includes(name))) return true;
  // Tests that live in a new source file, or are made from its data, go when it does.
  return old.outcome === "passed" && (old.counts?.passed ?? 0) >= (control.counts?.passed ?? 0);
}
