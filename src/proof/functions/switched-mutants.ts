// Many mutants in one run: each test gets one mutant that it reaches, switched on only while that
// test runs. A test that then fails an assertion has killed its own mutant.

import type { RunResult } from "../results.ts";
import { assign, type Candidate, type Option } from "./assignment.ts";
import type { Budget } from "./budget.ts";
import { type FunctionCheck, isOpen, isWorthTrying, noteFailures } from "./function-check.ts";
import type { Coverage, InstrumentedCode } from "./instrumented-code.ts";
import type { OwnKills } from "./own-kills.ts";
import { type Hits, NO_TEST } from "./probes.ts";

/** A runner that stops at a failure may keep a test from ever running. */
const MAX_ASSIGNMENTS = 4;
const MAX_WASTED_RUNS = 2;

/** How a test picks its mutant in one run. Undefined if it gets none. */
type Approach = (test: string) => "one" | "all at once" | undefined;

/** What a run settled. */
interface Progress {
  kills: number;
  crashes: number;
  /** Most tests never got to their mutants. */
  isWasted?: boolean;
}

export class SwitchedMutants {
  /** The functions that some test has run with a mutant. */
  readonly tried = new Set<FunctionCheck>();
  private readonly code: InstrumentedCode;
  private readonly coverage: Coverage;
  private readonly budget: Budget;
  private readonly ownKills: OwnKills;
  /** For each test, the mutants on the statements that it runs, and that it has not had yet. */
  private readonly options = new Map<string, Option[]>();
  /** Tests whose crash or hang kept other tests from running. */
  private readonly stoppers = new Set<string>();
  private readonly uses = new Map<string, number>();
  private readonly assignments = new Map<FunctionCheck, number>();

  constructor(
    { code, budget, ownKills }: { code: InstrumentedCode; budget: Budget; ownKills: OwnKills },
    coverage: Coverage,
    checks: FunctionCheck[],
  ) {
    this.code = code;
    this.coverage = coverage;
    this.budget = budget;
    this.ownKills = ownKills;
    for (const check of checks) {
      for (const mutant of [...check.fn.mutants, check.fn.allAtOnce ?? []].flat()) {
        const id = code.switchOf(check.fn, mutant);
        const probes = (mutant.parts ?? [mutant]).flatMap(
          ({ node }) => code.probeBefore(check.fn, node) ?? [],
        );
        const tests = new Set(probes.flatMap((probe) => [...coverage.hits.testsAt(probe)]));
        for (const test of id === undefined ? [] : tests) {
          if (test === NO_TEST || coverage.unreliable.has(test)) continue;
          const option = { check, mutant, id: id as number };
          this.options.get(test)?.push(option) ?? this.options.set(test, [option]);
        }
      }
    }
  }

  /**
   * Tries mutants for as long as that settles functions faster than plain edits would. With
   * `plainEditsFollow`, it leaves them what one such run can settle.
   */
  async explore(checks: FunctionCheck[], plainEditsFollow: boolean): Promise<void> {
    const hasUntried = () =>
      [...this.options.values()].some((all) =>
        all.some(({ check }) => isOpen(check) && !this.tried.has(check) && this.mayAssign(check)),
      );
    for (let round = 1; ; round++) {
      const progress = await this.run(() => (round === 1 ? "one" : "all at once"));
      if (!progress) return;
      const { kills, crashes, isWasted } = progress;
      if (isWasted) {
        round--;
        continue;
      }
      const left = checks.filter((check) => isWorthTrying(check) && this.tried.has(check));
      const isCheaper = kills + crashes > 0 && (left.length > 1 || crashes > 0);
      const goesOn =
        round === 1 ? !plainEditsFollow || isCheaper : kills > 1 || (round < 3 && crashes > 0);
      if (!goesOn && !hasUntried()) return;
    }
  }

  /**
   * After several functions were broken together, asks the tests that failed which one they
   * noticed. Returns whether anything was learned.
   */
  async followUp({ failed }: RunResult): Promise<boolean> {
    const causes = new Map(
      failed.flatMap(({ name, cause }) =>
        this.coverage.hits.testsNamed(name).map((test) => [test, cause]),
      ),
    );
    const approach: Approach = (test) =>
      causes.has(test) ? (causes.get(test) === "assertion" ? "all at once" : "one") : undefined;
    const noticesMore = () =>
      [...causes].some(([test, cause]) => {
        const checks = new Set(this.options.get(test)?.map(({ check }) => check));
        const isNew = ({ killed }: FunctionCheck) => killed && !killedBefore.has(killed);
        return cause === "assertion" && [...checks].some(isOpen) && ![...checks].some(isNew);
      });
    const killedBefore = new Set([...this.tried].map(({ killed }) => killed));
    let learned = false;
    for (let misses = 0; misses < 2; misses++) {
      let progress = await this.run(approach);
      learned ||= progress !== undefined && progress.kills + progress.crashes > 0;
      // A test that failed an assertion has a function to name, and may need several runs for that.
      while (progress?.kills && noticesMore()) progress = await this.run(approach);
      if (!progress || learned) break;
    }
    return learned;
  }

  /** Undefined if no test had anything left to try, or the time ran out. */
  private async run(approach: Approach): Promise<Progress | undefined> {
    const { code, budget, coverage } = this;
    const chosen = budget.isSpent ? new Map<string, Option>() : this.choose(approach);
    if (chosen.size === 0) return undefined;
    const job = budget.job("trying a mutant in each test", coverage.command, coverage.ms);
    const { run, hits } = await code.run(
      job,
      new Map([...chosen].map(([test, { id }]) => [test, id])),
    );
    if (budget.isSpent && run.outcome === "timed-out") return undefined;
    for (const check of new Set([...chosen.values()].map((option) => option.check)))
      this.assignments.set(check, (this.assignments.get(check) ?? 0) + 1);
    const assigned = chosen.size;
    for (const [test, option] of chosen) {
      if (!hits.testsAt(code.probeOf(option.check.fn) as number).has(test)) {
        chosen.delete(test);
        continue;
      }
      this.tried.add(option.check);
      this.options.set(test, this.options.get(test)?.filter((other) => other !== option) ?? []);
    }
    const wasCutShort =
      chosen.size < assigned &&
      hits.lastTest !== undefined &&
      (run.outcome === "timed-out" || run.failed.some((one) => !isAssertion(one)));
    const isNewStopper = wasCutShort && !this.stoppers.has(hits.lastTest as string);
    if (isNewStopper) this.stoppers.add(hits.lastTest as string);
    return {
      ...this.record(chosen, run, hits),
      isWasted:
        isNewStopper && this.stoppers.size <= MAX_WASTED_RUNS && 2 * chosen.size <= assigned,
    };
  }

  private mayAssign(check: FunctionCheck): boolean {
    return this.tried.has(check) || (this.assignments.get(check) ?? 0) < MAX_ASSIGNMENTS;
  }

  private choose(approach: Approach): Map<string, Option> {
    const { ownKills, coverage } = this;
    const candidates = [...this.options].flatMap(([test, all]): Candidate[] => {
      const isOwn = ({ check }: Option) => ownKills.isOwnTest(check.target, test, coverage.hits);
      const usable = (approach(test) ? all : []).filter((option) => {
        const { check, mutant } = option;
        const isDue = isOpen(check) || (ownKills.isNeeded(check.target) && isOwn(option));
        const isRuledOut = mutant.parts
          ? check.crashed.size > 0
          : mutant.mayHang && check.crashed.has(mutant);
        return isDue && !isRuledOut && this.mayAssign(check);
      });
      return usable.length > 0 ? [{ test, usable, isOwn, wantsAll: approach(test) !== "one" }] : [];
    });
    const harmless = candidates.filter(({ test }) => !this.stoppers.has(test));
    const chosen = assign(harmless.length > 0 ? harmless : candidates, this.tried, this.uses);
    // What crashed one test may fail an assertion in another, which is worth one more run.
    const isNeeded = ({ check, mutant }: Option) =>
      check.crashed.has(mutant)
        ? isOpen(check) && check.crashingRuns < 2
        : isWorthTrying(check) || !isOpen(check);
    return [...chosen.values()].some(isNeeded) ? chosen : new Map();
  }

  private record(chosen: Map<string, Option>, run: RunResult, hits: Hits): Progress {
    const failures = new Map<Option, RunResult["failed"]>();
    for (const failure of run.failed) {
      const [test, another] = hits.testsNamed(failure.name);
      const option = test === undefined || another !== undefined ? undefined : chosen.get(test);
      if (option) failures.get(option)?.push(failure) ?? failures.set(option, [failure]);
    }
    const hung = run.outcome === "timed-out" ? chosen.get(hits.lastTest ?? NO_TEST) : undefined;
    if (hung && !failures.has(hung)) failures.set(hung, []);
    const open = [...new Set([...failures.keys()].map(({ check }) => check))].filter(isOpen);
    const { command } = this.coverage;
    for (const [{ check, mutant }, failed] of failures) {
      const own =
        failed.length > 0 ? { ...run, outcome: "failed" as const, failed } : { ...run, failed };
      noteFailures(check, { mutant, command, run: { ...own, asserts: failed.some(isAssertion) } });
    }
    const crashed = open.filter(isOpen);
    for (const check of crashed) check.crashingRuns++;
    return { kills: open.length - crashed.length, crashes: crashed.length };
  }
}

const isAssertion = ({ cause }: RunResult["failed"][number]) => cause === "assertion";
