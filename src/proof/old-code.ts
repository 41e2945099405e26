import type { Trial } from "../gate/plan.ts";
import { quoted } from "../gate/rules/control.ts";
import type { Seen } from "./results.ts";

interface Reading {
  /** The best that the proof can be. */
  best: "proven" | "weak";
  note: string;
}

/** The task's tests did not get as far as checking anything, so mutants must decide. */
export interface Undecided extends Reading {
  shows: "nothing";
  /** Whether one of its tests may have failed under another name, or by hanging. Survivors then only warn. */
  mayHaveFailed: boolean;
}

/** What a task's Verify did with the source as the base has it. */
export type OldCode = { shows: "pass" } | ({ shows: "failure" } & Reading) | Undecided;

/** Whether a test is another task's own, and not this one's. */
export function isAnothers({ own, owned }: Trial, test: string): boolean {
  return owned.has(test) && !own.includes(test);
}

const undecided = (best: Reading["best"], note: string): Undecided => ({
  shows: "nothing",
  best,
  note,
  mayHaveFailed: false,
});

export function readOldCode(trial: Trial, control: Seen, old: Seen): OldCode {
  if (old.inBuild) return undecided("proven", "the old code does not build");
  if (old.outcome === "timed-out")
    return { ...undecided("proven", "its Verify hangs on the old code"), mayHaveFailed: true };
  const isShared = (name: string) => trial.coOwned.includes(name);
  const real = old.failed.filter(({ cause }) => cause !== "missing").map(({ name }) => name);
  const failed = real.filter((name) => !isAnothers(trial, name) && !isShared(name));
  const own = failed.filter((name) => trial.own.includes(name));
  if (own.length > 0)
    return { shows: "failure", best: "proven", note: `${quoted(own, 1)} failed on the old code` };

  const hasFailure =
    old.failed.length > 0 ? failed.length > 0 : old.outcome === "failed" || old.asserts;
  // A test that was added after the code has had no red, and `sp prove` is how it comes to count.
  const expected = trial.isReplayed ? [] : trial.own.filter((name) => !isShared(name));
  if (hasFailure && expected.length === 0) {
    const note = `${quoted(failed, 1) || "a test"} failed on the old code`;
    return trial.sharesVerify
      ? {
          shows: "failure",
          best: "weak",
          note: `${note}, but may belong to another task with this Verify`,
        }
      : { shows: "failure", best: "proven", note };
  }
  const ownPassed = expected.length > 0 && expected.every((name) => old.passed.includes(name));
  const onlyOthersFailed =
    old.failed.length > 0 && old.failed.every(({ name }) => isAnothers(trial, name));
  const isMissed =
    control.namesEveryPass && trial.own.some((name) => !control.passed.includes(name));
  if (
    trial.testsHandedOn &&
    !ownPassed &&
    (isMissed || (onlyOthersFailed && allRan(control, old)))
  ) {
    return {
      ...undecided("weak", "a later task may have replaced its tests"),
      mayHaveFailed: true,
    };
  }
  if (
    ownPassed ||
    (old.outcome === "passed"
      ? allRan(control, old) !== false
      : onlyOthersFailed && allRan(control, old))
  ) {
    return trial.mayMend
      ? undecided("weak", "its tests pass on the old code, but it may be mending an earlier task")
      : { shows: "pass" };
  }
  if (
    hasFailure &&
    !trial.ownIsCertain &&
    !old.failed.some(({ name }) => trial.own.includes(name))
  ) {
    const note = "tests fail on the old code, but not under the names of its red";
    return { ...undecided("weak", note), mayHaveFailed: trial.editedTests.length === 0 };
  }
  if (real.some(isShared))
    return undecided("proven", "a test that it shares with another task fails on the old code");
  const isUnread = old.outcome === "unknown" && !old.showsTests;
  const note = isUnread
    ? "its Verify fails on the old code, and does not say why"
    : "its tests need code that the base lacks";
  return undecided("proven", note);
}

/** Tests that did not load are missing from the numbers, as are those in a new source file. Null without numbers. */
function allRan({ counts: before }: Seen, { counts }: Seen): boolean | null {
  return before && counts && counts.passed + counts.failed >= before.passed;
}
