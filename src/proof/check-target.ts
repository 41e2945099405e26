import { runsOtherCode } from "./built-copies.ts";
import type { FunctionsReport } from "./functions/check-functions.ts";
import { readOldCode } from "./old-code.ts";
import { ownTestsOf, type Target } from "./request.ts";
import type { RunResult, TargetResult } from "./results.ts";
import type { TestRunner } from "./test-runner.ts";
import type { Versions } from "./versions.ts";
import { editedTests } from "./written.ts";

/** A target's result, before its runs on the old code are looked at. */
export function resultFor({ key }: Target, found: FunctionsReport | undefined): TargetResult {
  const functions = found?.functions ?? [];
  return {
    key,
    functions,
    mutants: [],
    mutantsSkipped: null,
    isInert: false,
    runsOtherCode: false,
  };
}

/** Runs what a target's proof still needs once its command has run on the new and the old code. */
export async function checkTarget(
  runner: TestRunner,
  versions: Versions,
  target: Target,
  control: RunResult,
  old: RunResult,
  found: FunctionsReport | undefined,
): Promise<TargetResult> {
  const result = resultFor(target, found);
  const { shows } = readOldCode(target, control, old);
  if (shows === "failure") return result;
  const tests = control.counts?.skipped === 0 ? [] : editedTests(versions, target.tests);
  result.mayBeSkipped = tests.length > 0 && tests.every(({ maySkip }) => maySkip);
  const paths = target.source.map(({ path }) => path);
  // An author who says that a change of comments made a failing test pass has fixed nothing.
  const mayBeInert = async () =>
    shows === "nothing" ||
    !ownTestsOf(target).failedFirst ||
    (await versions.changeInlineTests(paths));
  if ((await versions.areInert(paths)) && (await mayBeInert())) return { ...result, isInert: true };
  if (shows === "nothing" && found)
    Object.assign(result, { mutants: found.mutants, mutantsSkipped: found.mutantsSkipped });
  const { mutants } = result;
  const allSurvived = mutants.length > 0 && mutants.every(({ status }) => status === "survived");
  const isBlamed = (shows === "pass" || allSurvived) && !found?.loadsSource;
  return { ...result, runsOtherCode: isBlamed && (await runsOtherCode(runner, versions, target)) };
}
