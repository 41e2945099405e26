import { differences } from "../../model/fingerprint.ts";
import type { Run, Task } from "../work.ts";

type Result = Pick<Run, "exit" | "outcome">;

/** Exit 0 is not enough: output that shows a failed test, or that no test ran, is no pass. */
export function isPass({ exit, outcome }: Result): boolean {
  return exit === 0 && outcome === "passed";
}

function isFailure({ exit, outcome }: Result): boolean {
  return (
    exit !== 0 &&
    exit !== null &&
    (outcome === "failed" || outcome === "did-not-load" || outcome === "unknown")
  );
}

export function isMatched(run: Run): boolean {
  return run.match === null || run.found.includes(run.match);
}

/** A run that did not load named no test, so the green may meet its `--match` instead. */
export function isRed(run: Run): boolean {
  return isFailure(run) && (isMatched(run) || run.outcome === "did-not-load");
}

export function isGreen(run: Run): boolean {
  return run.expect === "pass" && isPass(run) && isMatched(run);
}

/** Whether a run went as its author said it would. */
export function counts(run: Run): boolean {
  return run.expect === "pass" ? isGreen(run) : isRed(run);
}

/** A quick task that was given no command is verified by the last one that passed. */
export function verifyOf(task: Task): string | null {
  return task.verify ?? task.evidence.runs.findLast(isGreen)?.cmd ?? null;
}

/** The latest run of the task's Verify since it was last opened. */
export function lastVerify(task: Task): Run | undefined {
  const verify = verifyOf(task);
  return task.evidence.runs.findLast((run) => run.cmd === verify && run.n > task.reopenedAt);
}

/** Most runners name only what fails. There, a test is taken to have passed when tests ran and none failed. */
function passes(green: Run, test: string): boolean {
  return green.passed.includes(test) || (!green.namesEveryPass && green.counts !== null);
}

function isPair(red: Run, green: Run): boolean {
  return (
    red.n < green.n &&
    (red.cmd === green.cmd || red.failed.some((test) => passes(green, test))) &&
    (isMatched(red) || green.found.includes(red.match as string)) &&
    differences(red.seen, green.seen).length > 0
  );
}

/** The reds that a later green answered. */
export function pairedReds(task: Task): Run[] {
  // Of greens that are alike only the last matters, and a task may have run the same one a thousand times.
  const likeness = ({ cmd, seen, found, passed, counts }: Run) =>
    JSON.stringify([cmd, seen, found, passed, counts]);
  const greens = [
    ...new Map(
      task.evidence.runs.filter(isGreen).map((green) => [likeness(green), green]),
    ).values(),
  ];
  return task.evidence.runs.filter(
    (red) => isRed(red) && greens.findLast((green) => isPair(red, green)),
  );
}

/** A task is exempt when its source changed only in comments or types, so that no test could fail for it. */
export function isReplayed(task: Task): boolean {
  const proof = task.evidence.replays.at(-1)?.proof;
  return proof === "proven" || proof === "weak" || proof === "exempt";
}

/** The tests that went from red to green in a task, or that its `--match` names. Empty where the runner gave no names. */
export function ownTests(task: Task): string[] {
  const green = lastVerify(task);
  if (!green) return [];
  const reds = pairedReds(task);
  const texts = [...reds, green].flatMap((run) => run.match ?? []);
  const turned = reds.flatMap((red) => red.failed).filter((test) => passes(green, test));
  const named = [...turned, ...green.passed].filter((test) =>
    texts.some((text) => test.includes(text)),
  );
  return [...new Set(named.length > 0 ? named : turned)];
}
