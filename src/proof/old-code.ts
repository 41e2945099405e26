import { quotedList } from "../text.ts";
import { type OwnTests, ownTestsOf, type Target } from "./request.ts";
import type { RunResult } from "./results.ts";

interface Evidence {
  /** The best that the proof can be. */
  best: "proven" | "weak";
  note: string;
}

/** The tests did not get as far as checking anything, so mutants must decide. */
export interface Undecided extends Evidence {
  shows: "nothing";
  /** Whether a test may have failed under another name, or by hanging. Survivors then only warn. */
  mayHaveFailed: boolean;
}

/** What a target's command showed when it ran on the old code. */
export type OldCode = { shows: "pass" } | ({ shows: "failure" } & Evidence) | Undecided;

/** Whether a test is another target's own, and not this one's. */
export function belongsToAnother({ names, ofAllTargets }: OwnTests, test: string): boolean {
  return ofAllTargets.has(test) && !names.includes(test);
}

function undecided(best: Evidence["best"], note: string, mayHaveFailed = false): Undecided {
  return { shows: "nothing", best, note, mayHaveFailed };
}

export function readOldCode(target: Target, control: RunResult, old: RunResult): OldCode {
  if (old.inBuild) return undecided("proven", "the old code does not build");
  if (old.outcome === "timed-out") {
    return undecided("proven", "its Verify hangs on the old code", true);
  }
  const own = ownTestsOf(target);
  const isShared = (name: string) => own.shared.includes(name);
  const ranAndFailed = old.failed
    .filter(({ cause }) => cause !== "missing")
    .map(({ name }) => name);
  const failed = ranAndFailed.filter((name) => !belongsToAnother(own, name) && !isShared(name));
  const failure = (names: string[], best: Evidence["best"], doubt = ""): OldCode => {
    const tests = quotedList(names, 1) || "a test";
    const asserted = old.failed.some(
      (one) => one.cause === "assertion" && names.includes(one.name),
    );
    // A test with no assertion crashes too, so a mutant must show that this one checks something.
    return asserted || names.length === 0
      ? { shows: "failure", best, note: `${tests} failed on the old code${doubt}` }
      : undecided(best, `${tests} crashed on the old code${doubt}`, true);
  };
  const ownFailed = failed.filter((name) => own.names.includes(name));
  if (ownFailed.length > 0) return failure(ownFailed, "proven");

  const hasFailure =
    old.failed.length > 0 ? failed.length > 0 : old.outcome === "failed" || old.asserts;
  const expected = own.othersCount ? [] : own.names.filter((name) => !isShared(name));
  if (hasFailure && expected.length === 0) {
    const doubt = ", but may belong to another task with this Verify";
    return own.sharesCommand ? failure(failed, "weak", doubt) : failure(failed, "proven");
  }

  const ownPassed = expected.length > 0 && expected.every((name) => old.passed.includes(name));
  const onlyOthersFailed =
    old.failed.length > 0 &&
    old.failed.every(({ name }) => belongsToAnother(own, name)) &&
    allRan(control, old) === true;
  const someAreGone =
    control.namesEveryPass && own.names.some((name) => !control.passed.includes(name));
  if (own.mayBeReplaced && !ownPassed && (someAreGone || onlyOthersFailed)) {
    return undecided("weak", "a later task may have replaced its tests", true);
  }
  if (ownPassed || (old.outcome === "passed" ? allRan(control, old) !== false : onlyOthersFailed)) {
    const mayFixEarlierTarget = target.source.some(({ found }) => found !== null);
    return mayFixEarlierTarget
      ? undecided("weak", "its tests pass on the old code, but it may be fixing an earlier task")
      : { shows: "pass" };
  }
  if (hasFailure && !own.areCertain && !old.failed.some(({ name }) => own.names.includes(name))) {
    const note = "tests fail on the old code, but not under the names of its failing run";
    return undecided("weak", note, own.editedFiles.length === 0);
  }
  if (ranAndFailed.some(isShared)) {
    return undecided("proven", "a test that it shares with another task fails on the old code");
  }
  return old.outcome === "unknown" && !old.showsTests
    ? undecided("proven", "its Verify fails on the old code, and does not say why")
    : undecided("proven", "its tests need code that the base lacks");
}

/** Tests that did not load are missing from the counts. It is null when there are no counts. */
function allRan({ counts: before }: RunResult, { counts }: RunResult): boolean | null {
  return before && counts && counts.passed + counts.failed >= before.passed;
}
