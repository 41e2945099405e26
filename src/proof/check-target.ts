import { preferSource } from "../languages/installed.ts";
import { readOldCode } from "./old-code.ts";
import { ownTestsOf, type Target } from "./request.ts";
import { hasPassed, type RunResult, type TargetResult } from "./results.ts";
import { type TestRunner, withSyntaxErrors } from "./test-runner.ts";
import { tryMutants } from "./try-mutants.ts";
import { isFile, type Versions } from "./versions.ts";

/** Runs what a target's proof still needs once its command has run on the new and the old code. */
export async function checkTarget(
  runner: TestRunner,
  versions: Versions,
  target: Target,
  control: RunResult,
  old: RunResult,
): Promise<TargetResult> {
  const result: TargetResult = {
    key: target.key,
    functions: [],
    mutants: [],
    mutantsSkipped: null,
    isInert: false,
    runsOtherCode: false,
  };
  const { shows } = readOldCode(target, control, old);
  if (shows === "failure") return result;
  const paths = target.source.map(({ path }) => path);
  // An author who says that a change of comments made a failing test pass has fixed nothing.
  const mayBeInert = async () =>
    shows === "nothing" ||
    !ownTestsOf(target).failedFirst ||
    (await versions.changeInlineTests(paths));
  if ((await versions.areInert(paths)) && (await mayBeInert())) return { ...result, isInert: true };
  if (shows === "nothing") {
    Object.assign(result, await tryMutants(runner, versions, target, control, old));
  }
  const { mutants } = result;
  const allSurvived = mutants.length > 0 && mutants.every(({ status }) => status === "survived");
  const isBlamed = shows === "pass" || allSurvived;
  return { ...result, runsOtherCode: isBlamed && (await runsOtherCode(runner, versions, target)) };
}

/**
 * Tests that pass with a syntax error in the source either do not use it, or run a copy of it. If
 * they run a copy, they stop passing once the copies are out of the way.
 */
async function runsOtherCode(
  runner: TestRunner,
  versions: Versions,
  target: Target,
): Promise<boolean> {
  const { label, command, source } = target;
  // A submodule stays at its new commit throughout.
  if (source.some(({ path }) => !versions.get(path))) return true;
  const paths = source
    .map(({ path }) => path)
    .filter((path) => isFile(versions.get(path)?.after ?? null));
  const sandbox = runner.pool.first;
  const mayHaveCopies = () =>
    sandbox.copiesOf(paths).length > 0 ||
    Object.keys(preferSource(sandbox.env, sandbox.root, paths)).length > 0;
  if (paths.length === 0 || !mayHaveCopies()) return false;
  const swap = withSyntaxErrors(paths);
  const broken = await runner.run(
    { swap },
    { command, label: `${label}, checking that the tests load its source` },
  );
  if (!hasPassed(broken)) return false;
  const alone = await runner.run(
    { swap, withoutCopiesOf: paths },
    { command, label: `${label}, checking whether the tests run a built or installed copy` },
  );
  const { names } = ownTestsOf(target);
  const ownPassed = names.length > 0 && names.every((name) => alone.passed.includes(name));
  return alone.outcome !== "passed" && !ownPassed;
}
