import { SUBMODULE } from "../git/objects.ts";
import { isDependencyFile } from "../languages/file-kinds.ts";
import type { RawReading } from "../model/run.ts";
import { assertionsOf, failuresOf } from "./excused-failures.ts";
import type { Checkout, RunSettings } from "./request.ts";
import { type BaseResult, IN_BUILD_OUTPUT } from "./results.ts";
import { SandboxPool } from "./sandbox/pool.ts";
import { Versions } from "./versions.ts";
import { testsTouchedBy } from "./written.ts";

/** Runs a failed command on the base's files, to find the failures that were there before. */
export async function compareWithBase(
  pool: SandboxPool,
  versions: Versions,
  { changes }: Pick<Checkout, "changes">,
  { command, reading }: { command: string; reading: RawReading },
): Promise<BaseResult> {
  const paths = changes.filter(({ kind }) => kind === "source").map(({ path }) => path);
  const withoutCopiesOf = paths.length > 0 ? paths : undefined;
  const hasCopies = paths.length > 0 && pool.first.copiesOf(paths).length > 0;
  const swap = new Map(versions.changes.map(({ path, before }) => [path, before]));
  const base = await pool.run({ swap, withoutCopiesOf }, { command, label: "On the base branch" });
  const failsToo = !base.inBuild && base.reading.outcome !== "passed";
  // The base's files run on what was installed for the branch, which may be the very cause.
  const installed = changes
    .filter(({ path, after }) => isDependencyFile(path) || after?.mode === SUBMODULE)
    .map(({ path }) => path);
  const [now, before] = [failuresOf(reading), failuresOf(base.reading)];
  const [messages, baseMessages] = [assertionsOf(reading), assertionsOf(base.reading)];
  const isTouched = await testsTouchedBy(versions);
  const failing = [...now]
    .filter(([name, cause]) => before.get(name) === cause && !(hasCopies && cause === "missing"))
    .map(([name]) => name)
    .filter((name) => !isTouched(name) && messages.get(name) === baseMessages.get(name));
  const [counts, baseCounts] = [reading.counts, base.reading.counts];
  // Two tests can have one name.
  const failsMore =
    failing.length === now.size && (counts?.failed ?? 0) > (baseCounts?.failed ?? 0);
  const changesNoCode = changes.every(({ kind }) => kind === "ignored");
  // If no test runs at all, it is the set-up that is broken, and a pass would mean nothing.
  const { failed, why } = reading.unredacted;
  const someRan = Boolean(counts?.passed) || failed.some(({ cause }) => cause === "assertion");
  const isSetUp =
    changesNoCode ||
    (someRan &&
      !(reading.outcome === "did-not-load" && why.some((line) => IN_BUILD_OUTPUT.test(line))));
  const isComparable = failsToo && installed.length === 0 && !failsMore && isSetUp;
  return {
    failsToo,
    failing: isComparable ? failing : [],
    explainsAll: isComparable && (now.size > 0 ? failing.length === now.size : changesNoCode),
    installed: installed.slice(0, 10),
    passed: baseCounts?.passed ?? null,
  };
}

/** The same, for a command that failed outside a sandbox. */
export function compareWithBaseInCopy(
  checkout: Checkout,
  settings: RunSettings,
  failure: { command: string; reading: RawReading },
): Promise<BaseResult> {
  return SandboxPool.with(checkout, settings, async (pool) => {
    const versions = await Versions.of(checkout.repo, checkout.changes, pool.first.root);
    return compareWithBase(pool, versions, checkout, failure);
  });
}
