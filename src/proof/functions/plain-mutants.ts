// Mutants as plain edits of the source. They need no probes, so they serve where switching does not
// work, and they confirm a survivor before anyone is blamed for it.

import {
  combinable,
  combined,
  type Mutant,
  mutate,
  withoutOverlaps,
} from "../../languages/mutants.ts";
import { inLanes } from "../lanes.ts";
import { hasPassed, type RunResult } from "../results.ts";
import type { TestRunner } from "../test-runner.ts";
import type { Budget } from "./budget.ts";
import { type FunctionCheck, isOpen, isWorthTrying, noteFailures } from "./function-check.ts";
import { REASONS } from "./function-result.ts";
import type { Coverage, InstrumentedCode } from "./instrumented-code.ts";
import { NO_TEST } from "./probes.ts";
import type { SwitchedMutants } from "./switched-mutants.ts";

/** Halving a group this small would take more runs than trying each of its functions. */
const FEW = 5;
const MAX_SINGLE_RUNS = 3;
const PLAIN_STEP = "trying mutants as plain edits";

export interface PlainRuns {
  runner: TestRunner;
  code: InstrumentedCode;
  budget: Budget;
  command: string;
  /** How long the command takes on altered code, if that is known. */
  usualMs: number | undefined;
  coverage: Coverage | undefined;
  switched: SwitchedMutants | undefined;
  /** The commands that have passed when they were run as a mutant is. */
  passing: Set<string>;
}

/** The command fails even with no mutant, so its failures say nothing about any. */
export class FailsWithoutMutants extends Error {}

/**
 * Breaks all of these functions at once. If the tests pass, that settles all of them. If not, the
 * tests that failed are asked which function they noticed, or else the group is split.
 */
export async function runPlain(runs: PlainRuns, all: FunctionCheck[]): Promise<void> {
  const { code, budget, command, switched } = runs;
  const wanted = new Map(all.filter(isWorthTrying).map((check) => [check, usableOf(check, code)]));
  const mutants = new Set(withoutOverlaps([...wanted.values()].flat()));
  // Where two functions share a line, only one of them is broken.
  const broken = new Map<FunctionCheck, Mutant[]>();
  for (const [check, own] of wanted) {
    const applied = own.filter((mutant) => mutants.has(mutant));
    if (applied.length > 0) broken.set(check, applied);
  }
  const run = broken.size > 0 && !budget.isSpent ? await runOn(runs, [...mutants]) : undefined;
  if (!run) return;
  const suspects = hasPassed(run) ? [] : suspectsOf(runs, [...broken.keys()], run);
  const isComplete = hasPassed(run) || ranEveryTest(runs, run);
  const cleared = isComplete ? [...broken.keys()].filter((one) => !suspects.includes(one)) : [];
  for (const check of cleared) survive(check, broken.get(check) as Mutant[], command, run);
  const rest = [...wanted.keys()].filter((check) => !cleared.includes(check));
  const others = rest.filter((check) => !suspects.includes(check));
  if (suspects.length === 0) return runPlain(runs, others);

  const hasKills = creditByCoverage(runs, suspects, broken, run);
  const [only, another] = suspects;
  const mutantsOfOnly = only && !another ? (broken.get(only) as Mutant[]) : undefined;
  if (only && mutantsOfOnly && isOpen(only) && (run.asserts || mutantsOfOnly.length === 1)) {
    noteFailures(only, { mutant: combined(mutantsOfOnly), command, run });
  }
  const hasLearned = suspects.some(isOpen) && (await switched?.followUp(run));
  if (hasKills || hasLearned) return runPlain(runs, rest);
  const open = suspects.filter(isOpen);
  const [earlier, last] =
    others.length > 0 && open.length <= FEW ? [open.slice(0, -1), open.slice(-1)] : [open, []];
  await split(runs, earlier, mutantsOfOnly !== undefined);
  // Once the failure is explained, the last suspect may share a run with the others.
  const isExplained = earlier.some(({ killed }) => killed);
  if (!isExplained) await split(runs, last, mutantsOfOnly !== undefined);
  await runPlain(runs, isExplained ? [...last, ...others] : others);
}

/** Whether the tests pass with all of these functions broken, which then needs no probes. */
export async function allSurvive(runs: PlainRuns, checks: FunctionCheck[]): Promise<boolean> {
  const { runner, code, budget, command, usualMs } = runs;
  const groups = checks.map((check) => usableOf(check, code));
  const mutants = withoutOverlaps(groups.flat());
  if (mutants.length < groups.flat().length || groups.some(({ length }) => length === 0))
    return false;
  const job = budget.job(PLAIN_STEP, command, usualMs);
  const run = await runner.run({ swap: mutate(mutants), isMutant: true }, job);
  if (!hasPassed(run)) return false;
  runs.passing.add(command);
  for (const [index, check] of checks.entries())
    survive(check, groups[index] as Mutant[], command, run);
  return true;
}

/** `hasFailed` says that the one function's mutants have already failed together. */
export async function split(
  runs: PlainRuns,
  checks: FunctionCheck[],
  hasFailed = false,
): Promise<void> {
  const { jobs } = runs.runner.pool;
  if (checks.length <= FEW)
    return inLanes(checks, jobs, (check) => tryAlone(runs, check, hasFailed));
  const half = Math.ceil(checks.length / 2);
  const halves = [checks.slice(0, half), checks.slice(half)];
  await inLanes(halves, jobs, (part) => runPlain({ ...runs, switched: undefined }, part));
}

/** A second run for functions that survived, with the mutants that the first had no room for. */
export async function tryOverlapped(runs: PlainRuns, checks: FunctionCheck[]): Promise<void> {
  const { code, budget, command, switched } = runs;
  const broken = new Map<FunctionCheck, Mutant[]>();
  for (const check of checks.filter((one) => isOpen(one) && one.survived?.command === command)) {
    const isLeft = (mutant: Mutant) =>
      !check.survived?.mutants.includes(mutant) &&
      !check.crashed.has(mutant) &&
      !code.failedToCompile(mutant);
    const left = combinable(check.fn.mutants.concat(check.fn.spare ?? []).filter(isLeft));
    if (left.length > 0) broken.set(check, left);
  }
  const mutants = withoutOverlaps([...broken.values()].flat());
  const run = mutants.length > 0 && !budget.isSpent ? await runOn(runs, mutants) : undefined;
  if (run && hasPassed(run)) {
    for (const [check, left] of broken) {
      const applied = left.filter((mutant) => mutants.includes(mutant));
      check.survived?.mutants.push(...applied);
      check.attempts.push(...applied.map((mutant) => ({ mutant, command, run })));
    }
  }
  if (!run || hasPassed(run)) return;
  const suspects = suspectsOf(runs, [...broken.keys()], run);
  if (creditByCoverage(runs, suspects, broken, run)) return;
  if (run.asserts && (await switched?.followUp(run))) return;
  // One mutant's crash may hide the assertion that another fails.
  const groups = suspects.flatMap((check): [FunctionCheck, Mutant[]][] => {
    const own = broken.get(check) as Mutant[];
    const nonConditions = own.filter(({ edit }) => edit.kind !== "condition");
    if (!run.asserts && nonConditions.length > 0 && nonConditions.length < own.length)
      return [[check, nonConditions]];
    return run.asserts || suspects.length > 1 ? [[check, own]] : [];
  });
  for (const [check, own] of groups.slice(0, FEW)) {
    const alone = await runOn(runs, own);
    if (alone?.asserts) noteFailures(check, { mutant: combined(own), command, run: alone });
  }
}

/**
 * Puts functions back as the old code has them, which their tests may notice where mutants miss.
 */
export async function putBack(runs: PlainRuns, checks: FunctionCheck[]): Promise<void> {
  const edits = checks.map(({ fn: { file: parsed, node, line }, oldText = "" }): Mutant => {
    const edit = { from: node.from, to: node.to, text: oldText, kind: "result" } as const;
    return { parsed, edit, node, line, owners: [], isMarginal: false };
  });
  const [only, another] = checks;
  const applied = withoutOverlaps(edits);
  const run = only && !runs.budget.isSpent ? await runOn(runs, applied) : undefined;
  if (!only || !run || (hasPassed(run) && applied.length === edits.length)) return;
  const test = run.failed.find(({ cause }) => cause === "assertion")?.name;
  if (another) for (const check of suspectsOf(runs, checks, run)) await putBack(runs, [check]);
  else if (run.asserts) only.killed = { test };
}

/** Undefined if the time ran out. */
export async function runOn(runs: PlainRuns, mutants: Mutant[]): Promise<RunResult | undefined> {
  const { runner, budget, command, usualMs, coverage, passing } = runs;
  const job = budget.job(PLAIN_STEP, command, usualMs);
  const run = await runner.run({ swap: mutate(mutants), isMutant: true }, job);
  if (hasPassed(run) || coverage?.isComplete) passing.add(command);
  if (!passing.has(command) && !budget.isSpent) {
    const check = budget.job("checking that the tests pass with no mutant", command);
    const unchanged = await runner.run({ swap: new Map(), isMutant: true }, check);
    if (!hasPassed(unchanged) && !budget.isSpent) throw new FailsWithoutMutants();
  }
  return budget.isSpent && !hasPassed(run) ? undefined : run;
}

/** The mutants of a function that are still worth applying together. */
export function usableOf({ fn, crashed }: FunctionCheck, code: InstrumentedCode): Mutant[] {
  const left = fn.mutants.filter((mutant) => !crashed.has(mutant));
  const compiling = left.filter((mutant) => !code.failedToCompile(mutant));
  return combinable(compiling.length > 0 ? compiling : left.slice(0, 1));
}

function ranEveryTest({ coverage }: PlainRuns, { counts, failed, outcome }: RunResult): boolean {
  const allAreNamed = counts !== null && failed.length >= counts.failed && outcome === "failed";
  return allAreNamed && counts.passed + counts.failed === coverage?.passed;
}

/** Whether any of these tests, or the code around all tests, may run a function. */
export function mayRun(
  { code, coverage }: PlainRuns,
  { fn }: FunctionCheck,
  names: string[],
): boolean {
  const probe = code.probeOf(fn);
  if (!coverage?.isComplete || probe === undefined) return true;
  const reaching = coverage.hits.testsAt(probe);
  const tests = names.map((name) => coverage.hits.testsNamed(name));
  const mayBeAny = reaching.size > 0 && tests.some(({ length }) => length === 0);
  return mayBeAny || [NO_TEST, ...tests.flat()].some((test) => reaching.has(test));
}

/**
 * The broken functions that can have caused a failure. If none can, the probes missed something.
 */
function suspectsOf(runs: PlainRuns, checks: FunctionCheck[], run: RunResult): FunctionCheck[] {
  const names = run.failed.map(({ name }) => name);
  const isExplained = (name: string) => checks.some((check) => mayRun(runs, check, [name]));
  const suspects = checks.filter((check) => mayRun(runs, check, names));
  if (names.length > 0) return names.every(isExplained) ? suspects : checks;
  // In a compiled language, a function that nothing runs can still break the build.
  const mayNotCompile =
    !run.asserts && checks.some(({ fn }) => !fn.file.language.mutation.changedValue);
  const isRun = ({ fn }: FunctionCheck) =>
    runs.coverage?.hits.testsAt(runs.code.probeOf(fn) ?? 0).size;
  const likely =
    run.outcome === "did-not-load"
      ? suspects
      : checks.filter((one) => suspects.includes(one) || isRun(one));
  return likely.length > 0 && !mayNotCompile ? likely : checks;
}

/** A test that fails an assertion, and that runs only one of the broken functions, noticed that. */
function creditByCoverage(
  runs: PlainRuns,
  suspects: FunctionCheck[],
  broken: Map<FunctionCheck, Mutant[]>,
  run: RunResult,
): boolean {
  const failures = new Map<FunctionCheck, RunResult["failed"]>();
  for (const failure of run.failed.filter(({ cause }) => cause === "assertion")) {
    const [only, another] =
      suspects.length === 1
        ? suspects
        : suspects.filter((check) => mayRun(runs, check, [failure.name]));
    if (only && !another) failures.set(only, [...(failures.get(only) ?? []), failure]);
  }
  for (const [check, failed] of failures) {
    const mutant = combined(broken.get(check) as Mutant[]);
    noteFailures(check, { mutant, command: runs.command, run: { ...run, failed } });
  }
  return failures.size > 0;
}

/**
 * A crash, or code that does not compile, may hide an assertion that one mutant alone fails. So the
 * likeliest mutant comes first, and the rest are tried together only if that one survives.
 */
async function tryAlone(runs: PlainRuns, check: FunctionCheck, hasFailed: boolean): Promise<void> {
  const { code, command, budget } = runs;
  const isUntried = (one: Mutant) =>
    !check.attempts.some(({ mutant, run }) => mutant === one && !hasPassed(run));
  const left = check.fn.mutants.filter((one) => isUntried(one) && !code.failedToCompile(one));
  const survivors: Mutant[] = [];
  let [passed, crashes] = [undefined as RunResult | undefined, false];
  for (let count = check.crashingRuns; count < MAX_SINGLE_RUNS && left.length > 0; count++) {
    const together = passed && !hasFailed && !crashes ? combinable(left) : left.slice(0, 1);
    const run = isOpen(check) && !budget.isSpent ? await runOn(runs, together) : undefined;
    if (!run) return;
    if (hasPassed(run)) {
      passed = run;
      survivors.push(...together);
    } else noteFailures(check, { mutant: combined(together), command, run });
    crashes ||= !hasPassed(run);
    if (hasPassed(run) || together.length === 1)
      left.splice(0, left.length, ...left.filter((one) => !together.includes(one)));
  }
  // Among the mutants that were not tried is one that made the tests fail.
  const isUnexplained = left.length > 0 && (hasFailed || crashes);
  if (passed && !isUnexplained) survive(check, survivors, command, passed);
  else if (isOpen(check))
    check.reason =
      check.crashed.size > 0 || passed || check.fn.file.language.mutation.changedValue
        ? REASONS.noAssertion
        : REASONS.doesNotCompile;
}

function survive(check: FunctionCheck, mutants: Mutant[], command: string, run: RunResult): void {
  check.survived = { mutants: [...mutants], command };
  const passed = { ...run, outcome: "passed" as const, failed: [], asserts: false };
  check.attempts.push(...mutants.map((mutant) => ({ mutant, command, run: passed })));
}
