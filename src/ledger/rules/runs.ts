import { differences } from "../../model/fingerprint.ts";
import type { Task, TestRun } from "../work.ts";

type RunOutcome = Pick<TestRun, "exit" | "outcome">;
type RunVerdict = RunOutcome & Pick<TestRun, "expect" | "match" | "found">;

/** Exit code 0 is not enough: the output must not show a failed test, or that no test ran. */
export function isPass({ exit, outcome }: RunOutcome): boolean {
  return exit === 0 && outcome === "passed";
}

function isFailure({ exit, outcome }: RunOutcome): boolean {
  return (
    exit !== 0 &&
    exit !== null &&
    (outcome === "failed" || outcome === "did-not-load" || outcome === "unknown")
  );
}

export function isMatched(run: RunVerdict): boolean {
  return run.match === null || run.found.includes(run.match);
}

/**
 * Whether it is a valid failing run. Tests that did not load print no test names, so the passing
 * run may satisfy `--match` instead.
 */
export function isRed(run: RunVerdict): boolean {
  return isFailure(run) && (isMatched(run) || run.outcome === "did-not-load");
}

export function isGreen(run: RunVerdict): boolean {
  return run.expect === "pass" && isPass(run) && isMatched(run);
}

/** Whether a run had the result that `--expect` asked for. */
export function isCounted(run: RunVerdict): boolean {
  return run.expect === "pass" ? isGreen(run) : isRed(run);
}

/** The task's Verify command. A quick task that has none uses the last command that passed. */
export function verifyOf(task: Task): string | null {
  // A command that was recorded with masks is not the one that ran.
  const isRepeatable = (run: TestRun) => isGreen(run) && !run.cmd.includes("[redacted]");
  return task.verify ?? task.evidence.runs.findLast(isRepeatable)?.cmd ?? null;
}

/** The latest run of the task's Verify command since the task was last opened. */
export function lastVerify(task: Task): TestRun | undefined {
  const verify = verifyOf(task);
  return task.evidence.runs.findLast((run) => run.cmd === verify && run.n > task.reopenedAt);
}

/** Most runners name only failures. With those, every test counts as passed in a passing run. */
function passes(green: TestRun, test: string): boolean {
  return green.passed.includes(test) || (!green.namesEveryPass && green.counts !== null);
}

function isPair(red: TestRun, green: TestRun): boolean {
  return (
    red.n < green.n &&
    (red.cmd === green.cmd || red.failed.some((test) => passes(green, test))) &&
    (isMatched(red) || green.found.includes(red.match as string)) &&
    differences(red.seen, green.seen).length > 0
  );
}

/** The failing runs that were followed by a change and a matching passing run. */
export function pairedReds(task: Task): TestRun[] {
  // A task may repeat one passing run a thousand times, and only the last repeat matters.
  const signature = ({ cmd, seen, found, passed, counts }: TestRun) =>
    JSON.stringify([cmd, seen, found, passed, counts]);
  const greens = [
    ...new Map(
      task.evidence.runs.filter(isGreen).map((green) => [signature(green), green]),
    ).values(),
  ];
  return task.evidence.runs.filter(
    (red) => isRed(red) && greens.findLast((green) => isPair(red, green)),
  );
}

/**
 * The tests that went from failing to passing in a task, or that its `--match` names. Empty if the
 * runner printed no names.
 */
export function ownTests(task: Task): string[] {
  const green = lastVerify(task);
  if (!green) return [];
  const reds = pairedReds(task);
  const texts = [...reds, green].flatMap((run) => run.match ?? []);
  const fixed = reds.flatMap((red) => red.failed).filter((test) => passes(green, test));
  const named = [...fixed, ...green.passed].filter((test) =>
    texts.some((text) => test.includes(text)),
  );
  return [...new Set(named.length > 0 ? named : fixed)];
}
