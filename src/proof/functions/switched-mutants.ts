// Many mutants in one run: each test gets one mutant that it reaches, switched on only while that
// test runs. A test that then fails an assertion has killed its own mutant.

import type { Mutant } from "../../languages/mutants.ts";
import type { RunResult } from "../results.ts";
import type { Budget } from "./budget.ts";
import { type FunctionCheck, isOpen } from "./function-check.ts";
import type { Coverage, InstrumentedCode } from "./instrumented-code.ts";
import { type Hits, NO_TEST } from "./probes.ts";

/** After this many runs with no kill, a function is left to the plain edits, which try it whole. */
const RUNS_PER_FUNCTION = 2;
/** A run in which its mutant only crashed says little, so a function may get this many in all. */
const MAX_RUNS_PER_FUNCTION = 4;

interface Option {
  check: FunctionCheck;
  mutant: Mutant;
  id: number;
}

/** Returns the functions that were tried in this way. */
export async function runSwitched(
  code: InstrumentedCode,
  coverage: Coverage,
  checks: FunctionCheck[],
  budget: Budget,
): Promise<Set<FunctionCheck>> {
  const options = optionsByTest(code, coverage, checks);
  const runs = new Map<FunctionCheck, number>();
  const uses = new Map<Mutant, number>();
  const isDue = (check: FunctionCheck) =>
    isOpen(check) &&
    (runs.get(check) ?? 0) <
      Math.min(RUNS_PER_FUNCTION + check.crashed.size, MAX_RUNS_PER_FUNCTION);
  while (!budget.isSpent) {
    const chosen = choose(options, isDue, uses);
    if (chosen.size === 0) break;
    const job = budget.job("trying a mutant in each test", coverage.command, coverage.ms);
    const { run, hits } = await code.run(
      job,
      new Map([...chosen].map(([test, { id }]) => [test, id])),
    );
    if (budget.isSpent && run.outcome === "timed-out") break;
    for (const check of new Set([...chosen.values()].map((option) => option.check))) {
      runs.set(check, (runs.get(check) ?? 0) + 1);
    }
    record(code, chosen, coverage.command, run, hits);
  }
  return new Set(runs.keys());
}

/** For each test, the mutants on the statements that it runs. */
function optionsByTest(code: InstrumentedCode, coverage: Coverage, checks: FunctionCheck[]) {
  const options = new Map<string, Option[]>();
  for (const check of checks.filter(isOpen)) {
    for (const mutant of check.fn.mutants) {
      const id = code.switchOf(check.fn, mutant);
      const probe = code.probeBefore(check.fn, mutant.node);
      if (id === undefined || probe === undefined) continue;
      for (const test of coverage.hits.testsAt(probe)) {
        if (test === NO_TEST || coverage.unreliable.has(test)) continue;
        options.get(test)?.push({ check, mutant, id }) ??
          options.set(test, [{ check, mutant, id }]);
      }
    }
  }
  return options;
}

/**
 * Takes one option for each test out of `options`. Tests with little choice choose first, and each
 * takes the function with the fewest tests so far, and its least used mutant.
 */
function choose(
  options: Map<string, Option[]>,
  isDue: (check: FunctionCheck) => boolean,
  uses: Map<Mutant, number>,
): Map<string, Option> {
  const chosen = new Map<string, Option>();
  const testCounts = new Map<FunctionCheck, number>();
  const usable = [...options].map(([test, all]): [string, Option[]] => [
    test,
    all.filter(({ check, mutant }) => isDue(check) && !check.crashed.has(mutant)),
  ]);
  const choices = new Map(
    usable.map(([test, all]) => [test, new Set(all.map(({ check }) => check)).size]),
  );
  usable.sort(([one], [other]) => (choices.get(one) ?? 0) - (choices.get(other) ?? 0));
  for (const [test, all] of usable.filter(([, some]) => some.length > 0)) {
    const isBetter = (one: Option, other: Option) =>
      ((testCounts.get(one.check) ?? 0) - (testCounts.get(other.check) ?? 0) ||
        (one.check === other.check
          ? (uses.get(one.mutant) ?? 0) - (uses.get(other.mutant) ?? 0)
          : 0)) < 0;
    const best = all.reduce((sofar, option) => (isBetter(option, sofar) ? option : sofar));
    chosen.set(test, best);
    testCounts.set(best.check, (testCounts.get(best.check) ?? 0) + 1);
    uses.set(best.mutant, (uses.get(best.mutant) ?? 0) + 1);
    options.set(
      test,
      all.filter((option) => option !== best),
    );
  }
  return chosen;
}

function record(
  code: InstrumentedCode,
  chosen: Map<string, Option>,
  command: string,
  run: RunResult,
  hits: Hits,
): void {
  const failures = new Map<Option, RunResult["failed"]>();
  for (const failure of run.failed) {
    const [test, another] = hits.testsNamed(failure.name);
    const option = test === undefined || another !== undefined ? undefined : chosen.get(test);
    const probe = option && code.probeOf(option.check.fn);
    if (!option || !probe || !hits.testsAt(probe).has(test as string)) continue;
    failures.set(option, [...(failures.get(option) ?? []), failure]);
  }
  for (const [{ check, mutant }, failed] of failures) {
    const assertion = failed.find(({ cause }) => cause === "assertion");
    if (assertion) check.killed ??= { test: assertion.name };
    else check.crashed.add(mutant);
    check.attempts.push({ mutant, command, run: { ...run, outcome: "failed", failed } });
  }
  const hung = run.outcome === "timed-out" ? chosen.get(hits.lastTest ?? NO_TEST) : undefined;
  hung?.check.crashed.add(hung.mutant);
}
