// Mutants as plain edits of the source. They need no probes, so they serve where switching does not
// work, and they confirm a survivor before anyone is blamed for it.

import { type Mutant, mutate } from "../../languages/mutants.ts";
import { hasPassed, type RunResult } from "../results.ts";
import type { TestRunner } from "../test-runner.ts";
import type { Budget } from "./budget.ts";
import { type FunctionCheck, isOpen } from "./function-check.ts";
import { REASONS } from "./function-result.ts";
import type { Coverage, InstrumentedCode } from "./instrumented-code.ts";
import { NO_TEST } from "./probes.ts";

/** Halving a group this small would take more runs than trying each of its functions. */
const FEW = 3;
const MAX_SINGLE_RUNS = 3;

export interface PlainRuns {
  runner: TestRunner;
  code: InstrumentedCode;
  budget: Budget;
  command: string;
  /** How long the command takes on altered code, if that is known. */
  usualMs: number | undefined;
  coverage: Coverage | undefined;
}

/** The command fails even with no mutant, so its failures say nothing about any. */
export class FailsWithoutMutants extends Error {}

/**
 * Breaks all of these functions at once. If the tests pass, that settles all of them. If not, the
 * group is split until it is known which functions the tests notice.
 */
export async function runPlain(runs: PlainRuns, all: FunctionCheck[]): Promise<void> {
  const { code, budget, command } = runs;
  const groups = new Map(all.filter(isOpen).map((check) => [check, combinable(check, code)]));
  const checks = [...groups.keys()].filter((check) => groups.get(check)?.length);
  const [first, second] = checks;
  if (!first || budget.isSpent) return;
  const mutants = withoutOverlaps(checks.flatMap((check) => groups.get(check) ?? []));
  const run = await runOn(runs, mutants);
  if (!run) return;
  if (hasPassed(run)) {
    // Where two functions share a line, only one of them was broken.
    const applied = new Set(mutants);
    const appliedOf = (check: FunctionCheck) =>
      groups.get(check)?.filter((one) => applied.has(one)) ?? [];
    const leftOut = checks.filter((check) => appliedOf(check).length === 0);
    for (const check of checks)
      if (!leftOut.includes(check)) survive(check, appliedOf(check), command, run);
    await runPlain(runs, leftOut);
  } else if (!second) {
    await afterFailure(runs, first, mutants, run);
  } else {
    creditByCoverage(runs, groups, run);
    const rest = checks.filter(isOpen);
    if (rest.length < checks.length) return runPlain(runs, rest);
    const size = rest.length <= FEW ? 1 : Math.ceil(rest.length / 2);
    for (let from = 0; from < rest.length; from += size) {
      await runPlain(runs, rest.slice(from, from + size));
    }
  }
}

/** Puts a function back as the old code has it, which its tests may notice where mutants miss. */
export async function putBack(runs: PlainRuns, check: FunctionCheck, text: string): Promise<void> {
  const { file: parsed, node, line } = check.fn;
  const edit = { from: node.from, to: node.to, text, kind: "result" } as const;
  const run = await runOn(runs, [{ parsed, edit, node, line, owners: [], isMarginal: false }]);
  if (run?.asserts)
    check.killed = { test: run.failed.find(({ cause }) => cause === "assertion")?.name };
}

/** Undefined if the time ran out. */
async function runOn(runs: PlainRuns, mutants: Mutant[]): Promise<RunResult | undefined> {
  const { runner, budget, command, usualMs, coverage } = runs;
  const job = budget.job("trying mutants as plain edits", command, usualMs);
  const run = await runner.run({ swap: mutate(mutants), isMutant: true }, job);
  if (!hasPassed(run) && !coverage?.isComplete && !budget.isSpent) {
    const check = budget.job("checking that the tests pass with no mutant", command);
    const unchanged = await runner.run({ swap: new Map(), isMutant: true }, check);
    if (!hasPassed(unchanged) && !budget.isSpent) throw new FailsWithoutMutants();
  }
  return budget.isSpent && !hasPassed(run) ? undefined : run;
}

/** A crash, or code that does not compile, may hide an assertion that one mutant alone fails. */
async function afterFailure(
  runs: PlainRuns,
  check: FunctionCheck,
  mutants: Mutant[],
  run: RunResult,
): Promise<void> {
  const { command, budget } = runs;
  const note = (mutant: Mutant, result: RunResult) => {
    check.attempts.push({ mutant, command, run: result });
    const test = result.failed.find(({ cause }) => cause === "assertion")?.name;
    const compiled = !result.inBuild && result.outcome !== "did-not-load";
    if (result.asserts && compiled) check.killed = { test };
    else if (compiled) check.crashed.add(mutant);
  };
  const [best, another] = mutants;
  if (best && (run.asserts || !another)) note(best, run);
  const untried = check.fn.mutants.filter(
    (mutant) => !check.crashed.has(mutant) && (another || mutant !== best),
  );
  const survivors: [Mutant, RunResult][] = [];
  for (const mutant of untried.slice(0, MAX_SINGLE_RUNS)) {
    const single = isOpen(check) && !budget.isSpent ? await runOn(runs, [mutant]) : undefined;
    if (!single) return;
    if (hasPassed(single)) survivors.push([mutant, single]);
    else note(mutant, single);
  }
  const [[, passed] = []] = survivors;
  if (passed)
    survive(
      check,
      survivors.map(([mutant]) => mutant),
      command,
      passed,
    );
  if (!isOpen(check)) return;
  if (check.crashed.size > 0) check.reason = REASONS.noAssertion;
  else if (!passed) check.reason = REASONS.doesNotCompile;
}

function survive(check: FunctionCheck, mutants: Mutant[], command: string, run: RunResult): void {
  check.survived = { mutants, command };
  check.attempts.push(...mutants.map((mutant) => ({ mutant, command, run })));
}

/** A test that fails an assertion, and that runs only one of the broken functions, noticed that. */
function creditByCoverage(
  { code, coverage, command }: PlainRuns,
  groups: Map<FunctionCheck, Mutant[]>,
  run: RunResult,
): void {
  if (!coverage?.isComplete) return;
  const broken = [...groups].filter(([, mutants]) => mutants.length > 0);
  const reaches = (check: FunctionCheck, tests: string[]) => {
    const probe = code.probeOf(check.fn);
    const reaching = probe === undefined ? undefined : coverage.hits.testsAt(probe);
    return !reaching || [NO_TEST, ...tests].some((test) => reaching.has(test));
  };
  for (const failure of run.failed.filter(({ cause }) => cause === "assertion")) {
    const tests = coverage.hits.testsNamed(failure.name);
    const [only, another] = broken.filter(([check]) => reaches(check, tests));
    if (!only || another) continue;
    const [check, [mutant]] = only;
    check.killed ??= { test: failure.name };
    check.attempts.push({ mutant: mutant as Mutant, command, run: { ...run, failed: [failure] } });
  }
}

/** The mutants of a function that can be applied together, and cannot cancel each other out. */
function combinable({ fn, crashed }: FunctionCheck, code: InstrumentedCode): Mutant[] {
  const left = fn.mutants.filter((mutant) => !crashed.has(mutant));
  const compiling = left.filter((mutant) => !code.failedToCompile(mutant));
  const usable = compiling.length > 0 ? compiling : left.slice(0, 1);
  // `if (!a) return false; return true` is the same as `if (a) return true; return false`.
  const negates = usable.some(({ edit }) => edit.kind === "condition");
  const flipsBoolean = ({ edit }: Mutant) => /^(?:true|false)$/i.test(edit.text);
  return withoutOverlaps(usable.filter((mutant) => !(negates && flipsBoolean(mutant))));
}

function withoutOverlaps(mutants: Mutant[]): Mutant[] {
  const byPath = new Map<string, Mutant[]>();
  return mutants.filter((mutant) => {
    const { parsed, edit, line } = mutant;
    const kept = byPath.get(parsed.path) ?? [];
    const clashes = kept.some(
      (other) => other.line === line || (edit.from <= other.edit.to && other.edit.from <= edit.to),
    );
    if (!clashes) kept.push(mutant);
    byPath.set(parsed.path, kept);
    return !clashes;
  });
}
