// A failed test is not always the change's doing: it may be flaky, or fail on the base branch too.

import type { RawReading } from "../model/run.ts";

/** Each failure of a run, under a name that is the same in another folder. */
export function failuresOf({ unredacted }: RawReading): Map<string, string> {
  const { failed, loadErrors, cwd } = unredacted;
  const portable = (text: string) => text.replaceAll(cwd, ".");
  return new Map([
    ...failed.map(({ name, cause }) => [portable(name), cause] as const),
    ...loadErrors.map((line) => [portable(line), "missing"] as const),
  ]);
}

/** What each failed assertion says, without the numbers and paths that differ from run to run. */
export function assertionsOf({ unredacted }: RawReading): Map<string, string> {
  const wording = (message: string) => message.replace(/\S*[\d/\\]\S*/g, "").replace(/\s+/g, " ");
  return new Map(
    unredacted.assertions.map(([name, message]) => [
      name.replaceAll(unredacted.cwd, "."),
      wording(message).trim().slice(0, 100),
    ]),
  );
}

/** Whether running the command again could end otherwise. A hang would only double the wait. */
export function isWorthRepeating({ outcome }: RawReading): boolean {
  return ["failed", "did-not-load", "unknown"].includes(outcome);
}

/**
 * Runs a failed command again. `flaky` has the failures that went away, and is empty if the whole
 * command then passed without having named any. Undefined if nothing changed.
 */
export async function repeat<Result extends { reading: RawReading }>(
  first: Result,
  again: () => Promise<Result>,
): Promise<{ last: Result; flaky: string[] | undefined }> {
  const runs = [first, await again()];
  const [one, two] = runs.map(({ reading }) => failuresOf(reading));
  // A runner may stop at a failure, so a new one may be of a test that did not run before.
  if ([...(two?.keys() ?? [])].some((name) => !one?.has(name))) runs.push(await again());
  const last = runs.at(-1) as Result;
  const left = failuresOf(last.reading);
  const earlier = runs.slice(0, -1).flatMap(({ reading }) => [...failuresOf(reading).keys()]);
  const flaky = [...new Set(earlier)].filter((name) => !left.has(name));
  // As many failures under other names may be the same tests, with a time in their names.
  const failsLess = runs.some(({ reading }) => failuresOf(reading).size > left.size);
  const ranThrough = last.reading.outcome === "passed" || (left.size > 0 && failsLess);
  return { last, flaky: ranThrough ? flaky : undefined };
}

/** A reading as it would be without these failures. Its counts stay as they are. */
export function withoutFailures(reading: RawReading, excused: ReadonlySet<string>): RawReading {
  const { unredacted, outcome } = reading;
  if (excused.size === 0 || !["failed", "did-not-load"].includes(outcome)) return reading;
  const counts = (text: string) => !excused.has(text.replaceAll(unredacted.cwd, "."));
  const failed = unredacted.failed.filter(({ name }) => counts(name));
  const loadErrors = unredacted.loadErrors.filter(counts);
  const left = failed.length + loadErrors.length;
  if (left === unredacted.failed.length + unredacted.loadErrors.length) return reading;
  const ranAndFailed = failed.some(({ cause }) => cause !== "missing");
  return {
    ...reading,
    outcome: left === 0 ? "passed" : ranAndFailed ? "failed" : "did-not-load",
    unredacted: { ...unredacted, failed, loadErrors, why: left === 0 ? [] : unredacted.why },
  };
}
