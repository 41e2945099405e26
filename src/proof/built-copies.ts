// Tests may run a build or an installed copy of the source, which swapping the source leaves as is.

import { posix } from "node:path";
import { preferSource } from "../languages/installed.ts";
import { ownTestsOf, type Target } from "./request.ts";
import { hasPassed } from "./results.ts";
import { type TestRunner, withSyntaxErrors } from "./test-runner.ts";
import { isFile, type Versions } from "./versions.ts";

/** The most packages of a workspace that are checked one by one. */
const MAX_PACKAGES = 6;

/** Whether the target's tests run a copy of its source, or of one package of it. */
export async function runsOtherCode(
  runner: TestRunner,
  versions: Versions,
  target: Target,
): Promise<boolean> {
  // A submodule stays at its new commit throughout.
  if (target.source.some(({ path }) => !versions.get(path))) return true;
  const paths = target.source
    .map(({ path }) => path)
    .filter((path) => isFile(versions.get(path)?.after ?? null));
  const sandbox = runner.pool.first;
  const copies = paths.length > 0 ? sandbox.copiesOf(paths) : [];
  const mayBeInstalled = (files: string[]) =>
    Object.keys(preferSource(sandbox.env, sandbox.root, files)).length > 0;
  if (copies.length === 0 && !mayBeInstalled(paths)) return false;
  if (await runsCopyOf(runner, target, paths)) return true;

  // Tests load their own package from its source, and the workspace's others from their builds.
  const folders = [...new Set(paths.map(packageOf))];
  const hasCopy = (folder: string) =>
    copies.some(
      (copy) => copy.startsWith(sandbox.repo.prefix + folder) || copy.includes("node_modules/"),
    );
  for (const folder of folders.length > 1 ? folders.filter(hasCopy).slice(0, MAX_PACKAGES) : []) {
    const files = paths.filter((path) => packageOf(path) === folder);
    if (await runsCopyOf(runner, target, files)) return true;
  }
  return false;
}

/** The folder beside whose source a build puts its output. It is "" or ends in a slash. */
function packageOf(path: string): string {
  const folder = /^(.*?\/)??(?:src|lib|source)\//.exec(path);
  return folder ? (folder[1] ?? "") : `${posix.dirname(path)}/`.replace(/^\.\/$/, "");
}

/**
 * Tests that pass with a syntax error in the source either do not use it, or run a copy of it. If
 * they run a copy, they stop passing once the copies are out of the way.
 */
async function runsCopyOf(runner: TestRunner, target: Target, paths: string[]): Promise<boolean> {
  const { label, command } = target;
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
