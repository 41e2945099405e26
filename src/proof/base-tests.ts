// The tests that the base branch has are a promise. A change may break it, but not unseen.

import { isCode, looksLikeData, looksLikeTestHelper } from "../languages/file-kinds.ts";
import { type CommandReport, hasPassed, MAX_NAMES, type RunResult } from "./results.ts";
import { type OldTest, readTestEdits, type TestEdits } from "./test-edits.ts";
import type { TestRunner } from "./test-runner.ts";
import type { Versions } from "./versions.ts";
import { mentions, titleOf } from "./written.ts";

/** Runs the suite with the base's tests, if the change does more to them than add new ones. */
export async function runBaseTests(
  runner: TestRunner,
  versions: Versions,
  command: string,
  control: RunResult,
): Promise<Pick<CommandReport, "baseTests" | "skippedTitles">> {
  const { swap, edited } = await versions.oldTests();
  const edits = readTestEdits(versions, [...swap.keys()].filter(isCode));
  const skippedTitles = edits.skipped.slice(0, MAX_NAMES).map((one) => runner.redactor.prose(one));
  // Expected values may be kept among the source.
  for (const { path, kind, before } of versions.changes) {
    if (kind !== "source" || !before || !looksLikeTestHelper(path) || !looksLikeData(path))
      continue;
    swap.set(path, before);
    edited.push(path);
  }
  if (edits.onlyAdds && edited.every(isCode)) return { skippedTitles };
  const changesProduct = versions.changes.some(({ kind, path }) => {
    return kind === "support" || (kind === "source" && !(swap.has(path) && looksLikeData(path)));
  });
  // With the old fixtures too, that run would be the base's own, and could show nothing new.
  if (!changesProduct && edits.bent.length > 0)
    for (const path of swap.keys())
      if (!isCode(path) || looksLikeTestHelper(path)) swap.delete(path);
  const keepsFixtures = versions.changes.some((one) => versions.isTest(one) && !swap.has(one.path));
  const run = await runner.run({ swap }, { command, label: "The suite, with the base's tests" });
  const files = [...new Set([...edited, edits.focusedIn ?? []].flat())].slice(0, MAX_NAMES);
  const names = (tests: OldTest[]) => tests.map(({ title }) => runner.redactor.prose(title));
  const changed = changesProduct || keepsFixtures ? changedBehaviour(run, edits, names) : undefined;
  const removed = edits.dropped.filter(
    (test) => !edits.dead.includes(test) && !hasFailed(run, test),
  );
  const baseTests = {
    ...{ files, run, changed: changed?.slice(0, MAX_NAMES), focusedIn: edits.focusedIn },
    removed: names(removed).slice(0, MAX_NAMES),
    fewer: edits.dead.length > 0 && !hasPassed(run) ? 0 : fewerPasses(run, control, edits),
  };
  return { skippedTitles, baseTests };
}

const isNamed = (name: string, { title }: OldTest) =>
  titleOf(name) === title || mentions(name, title);
const hasFailed = ({ failed }: RunResult, test: OldTest) =>
  failed.some(({ name }) => isNamed(name, test));

/**
 * The old tests whose expectations the new code no longer meets, which may be none by name.
 * Undefined if they fail only because code was moved, renamed or deleted, or a known bug was fixed.
 */
function changedBehaviour(
  run: RunResult,
  { fixed, dead, bent }: TestEdits,
  names: (tests: OldTest[]) => string[],
): string[] | undefined {
  if (!["failed", "did-not-load", "unknown"].includes(run.outcome)) return undefined;
  const ran = run.failed.filter(({ cause }) => cause !== "missing").map(({ name }) => name);
  const broken = ran.filter((name) => ![...fixed, ...dead].some((test) => isNamed(name, test)));
  if (broken.length > 0) return broken;
  // Tests that do not load show nothing, so their text has to.
  const didNotAllLoad =
    run.outcome === "did-not-load" || run.inBuild || ran.length < run.failed.length;
  if (didNotAllLoad) return bent.length > 0 ? names(bent) : undefined;
  return ran.length === 0 && fixed.length === 0 && dead.length === 0 ? [] : undefined;
}

/** Tests can also be dropped from a table, or be skipped on a condition or for a whole file. */
function fewerPasses({ counts: before }: RunResult, { counts }: RunResult, edits: TestEdits) {
  if (!before || !counts) return 0;
  const moreSkipped = edits.newSkips > 0 ? 0 : counts.skipped - before.skipped;
  return Math.max(0, before.passed - counts.passed, before.failed === 0 ? moreSkipped : 0);
}
