import { dirname } from "node:path";
import { runsOtherCode } from "../built-copies.ts";
import type { ProjectSettings, ProofRequest, Target } from "../request.ts";
import { type CommandReport, hasPassed, type TargetResult } from "../results.ts";
import { UNCHANGED } from "../sandbox/sandbox.ts";
import type { TestRunner } from "../test-runner.ts";
import type { Versions } from "../versions.ts";
import { Budget } from "./budget.ts";
import { type FunctionCheck, findFunctions, isOpen, isWorthTrying } from "./function-check.ts";
import { isHit, REASONS, resultOf, unreachedLines } from "./function-result.ts";
import { type Coverage, InstrumentedCode } from "./instrumented-code.ts";
import { OwnKills } from "./own-kills.ts";
import {
  allSurvive,
  FailsWithoutMutants,
  mayRun,
  type PlainRuns,
  putBack,
  runPlain,
  split,
  tryOverlapped,
} from "./plain-mutants.ts";
import { NO_TEST } from "./probes.ts";
import { SwitchedMutants } from "./switched-mutants.ts";

const FEW_UNSWITCHED = 4;

type Options = NonNullable<ProofRequest["functions"]> & ProjectSettings;

export interface FunctionsReport
  extends Pick<TargetResult, "functions" | "mutants" | "mutantsSkipped"> {
  /** Whether probes showed that the tests load each file that has one of its functions. */
  loadsSource: boolean;
}

/** Finds out, for each function that these targets changed, whether a test notices it breaking. */
export async function checkFunctions(
  runner: TestRunner,
  versions: Versions,
  reports: Map<Target, CommandReport>,
  options: Options,
): Promise<Map<Target, FunctionsReport>> {
  const targets = [...reports.keys()];
  const { checks, unparsed } = await findFunctions(versions, targets, options);
  const code = await InstrumentedCode.of(
    runner,
    checks.map(({ fn }) => fn),
  );
  const ownKills = await OwnKills.of(runner, versions, reports, checks);
  const search = new Search({ runner, versions, code, checks, reports, options, ownKills });
  try {
    await search.run();
  } catch (error) {
    if (!(error instanceof FailsWithoutMutants)) throw error;
    if (runner.pool.mutantMode === "confined" && (await search.passesUnconfined())) {
      runner.pool.giveUpConfinement();
      return checkFunctions(runner, versions, reports, options);
    }
    for (const check of checks.filter(isOpen)) check.reason = REASONS.suiteFails;
  }
  const mode = runner.pool.mutantMode;
  const reportFor = (target: Target): [Target, FunctionsReport] => {
    const own = checks.filter((check) => check.target === target);
    const functions = [
      ...unparsed.flatMap(([owner, result]) => (owner === target ? result : [])),
      ...own.map((check) => resultOf(check, code, search.evidenceFor(check), runner.redactor)),
    ].sort((a, b) => a.path.localeCompare(b.path, "en") || a.line - b.line);
    const isSkipped = own.some(({ fn }) => fn.mutants.length > 0) && !mayRunMutants(mode);
    const loaded = new Set(
      own.filter((one) => search.hasReported(one)).map(({ fn }) => fn.file.path),
    );
    return [
      target,
      {
        functions,
        mutants: ownKills.resultsOf(target),
        mutantsSkipped: isSkipped ? mode : null,
        loadsSource: target.source.every(({ path }) => loaded.has(path)),
      },
    ];
  };
  return new Map(targets.map(reportFor));
}

const mayRunMutants = (mode: string): mode is "confined" | "unconfined" =>
  mode === "confined" || mode === "unconfined";

interface SearchParts {
  runner: TestRunner;
  versions: Versions;
  code: InstrumentedCode;
  checks: FunctionCheck[];
  reports: Map<Target, CommandReport>;
  options: Options;
  ownKills: OwnKills;
}

/** The order of the runs: each target's own tests first, and the full suite for what they leave. */
class Search {
  private readonly runner: TestRunner;
  private readonly versions: Versions;
  private readonly code: InstrumentedCode;
  private readonly checks: FunctionCheck[];
  private readonly reports: Map<Target, CommandReport>;
  private readonly options: Options;
  private readonly ownKills: OwnKills;
  private readonly budget: Budget;
  private readonly coverages = new Map<string, Coverage | undefined>();
  private readonly switchedBefore = new Set<FunctionCheck>();
  private readonly passing = new Set<string>();
  private currentCommand = "";

  constructor({ runner, versions, code, checks, reports, options, ownKills }: SearchParts) {
    this.ownKills = ownKills;
    this.runner = runner;
    this.versions = versions;
    this.code = code;
    this.checks = checks;
    this.reports = reports;
    this.options = options;
    this.budget = new Budget(options.seconds, checks);
  }

  async run(): Promise<void> {
    const { checks, runner } = this;
    if (checks.length === 0) return;
    const mode = runner.pool.mutantMode;
    for (const check of checks) {
      if (!mayRunMutants(mode)) check.reason = REASONS.leftToCi;
      else if (this.reportOf(check).control.skipped.length > 0) check.reason = REASONS.skipped;
    }
    for (const [command, group] of groupBy(checks.filter(isOpen), (one) => this.ownCommand(one))) {
      await this.tryWith(command, group, command === this.suiteOf(group[0] as FunctionCheck));
    }
    const isUnsettled = (check: FunctionCheck) => {
      if (check.reason || this.ownCommand(check) === this.suiteOf(check)) return false;
      const evidence = this.evidenceFor(check);
      const probe = this.code.probeOf(check.fn);
      const isReached = probe !== undefined && isHit(probe, evidence);
      const mayBeKilled = !check.killed && (check.fn.mutants.length > 0 || !isReached);
      return mayBeKilled || unreachedLines(check, this.code, evidence).length > 0;
    };
    for (const [command, group] of groupBy(checks.filter(isUnsettled), (one) =>
      this.suiteOf(one),
    )) {
      await this.tryWith(command, group, true);
    }
    for (const [target, { control }] of mayRunMutants(mode) ? this.reports : []) {
      if (control.skipped.length === 0)
        await this.ownKills.tryPlainEdits(target, this.runsOf(this.ownCommand({ target })));
    }
    await this.excuseCopies();
  }

  private ownCommand({ target }: Pick<FunctionCheck, "target">): string {
    const { suites, commandFor } = this.options;
    const tests = suites.includes(target.command) ? commandFor?.(target) : undefined;
    return tests ?? target.command;
  }

  evidenceFor(check: FunctionCheck) {
    const suite = this.suiteOf(check);
    const coverages = [this.ownCommand(check), suite].flatMap(
      (one) => this.coverages.get(one) ?? [],
    );
    const isComplete = this.coverages.get(suite)?.isComplete === true;
    return { suite, coverages, isComplete, ranOutOfTime: this.budget.isSpent };
  }

  /** Whether the command that failed as a mutant would, passes as ordinary code does. */
  async passesUnconfined(): Promise<boolean> {
    const job = this.budget.job("on the new code", this.currentCommand);
    return hasPassed(await this.runner.run(UNCHANGED, job));
  }

  /** With `isFinal`, no other command will follow, so what survives is confirmed as plain edits. */
  private async tryWith(command: string, group: FunctionCheck[], isFinal: boolean): Promise<void> {
    const { code, budget, ownKills } = this;
    if (budget.isSpent) return;
    // Probes have nothing to add about functions that an earlier command ran from end to end.
    const isKnown = (check: FunctionCheck) =>
      this.switchedBefore.has(check) &&
      isWorthTrying(check) &&
      unreachedLines(check, code, this.evidenceFor(check)).length === 0;
    const isConfirmed = group.every(isKnown) && (await allSurvive(this.runsOf(command), group));
    if (!isConfirmed && group.some(({ fn }) => code.probeOf(fn) !== undefined)) {
      const { usualMs } = this.runsOf(command);
      const step = "finding the tests that run them";
      const job = budget.job(step, command, usualMs && 2 * usualMs + 10_000);
      this.coverages.set(command, await code.measure(job));
    }
    const coverage = this.coverages.get(command);
    if (coverage) for (const check of group.filter(isOpen)) this.creditOldCode(check, coverage);
    const switched = coverage && new SwitchedMutants({ code, budget, ownKills }, coverage, group);
    const runs = { ...this.runsOf(command), switched };
    const mayBeReached = ({ fn }: FunctionCheck) => {
      const probe = code.probeOf(fn);
      return !coverage || probe === undefined || coverage.hits.testsAt(probe).size > 0;
    };
    // What an earlier command left open is likely to survive, which one plain run can confirm.
    const isFirstTry = (check: FunctionCheck) =>
      !this.switchedBefore.has(check) && mayBeReached(check);
    if (group.some(isFirstTry)) await switched?.explore(group, isFinal);
    for (const check of switched?.tried ?? []) this.switchedBefore.add(check);
    // Where the tests have killed other mutants, a few that cannot be switched will likely die too.
    const unswitched = group.filter(
      (check) => isOpen(check) && isFirstTry(check) && check.fn.mutants.length > 0,
    );
    const areLikelyKilled =
      unswitched.length <= FEW_UNSWITCHED && this.checks.some(({ killed }) => killed);
    if (areLikelyKilled) await split(runs, unswitched);
    const isLeft = (check: FunctionCheck) =>
      (isFinal || isFirstTry(check)) && check.survived?.command !== command;
    await runPlain(runs, group.filter(isLeft));
    if (!isFinal) return;
    await tryOverlapped(runs, group.filter(mayBeReached));
    const mayBeNoticed = (check: FunctionCheck) => {
      const { failed = [], asserts = false } = this.reportOf(check).old ?? {};
      const names = failed.filter(({ cause }) => cause === "assertion").map(({ name }) => name);
      const isRun = names.length === 0 ? mayBeReached(check) : mayRun(runs, check, names);
      return !check.killed && check.oldText !== undefined && asserts && isRun;
    };
    await putBack(runs, group.filter(mayBeNoticed));
  }

  private runsOf(command: string): PlainRuns {
    const { runner, code, budget, passing } = this;
    this.currentCommand = command;
    const known = [...this.reports.values()].find((report) => report.command === command);
    // The control run may have come from a cache, while altered code is compiled like the old code.
    const oldMs = known?.old && known.old.outcome !== "timed-out" ? known.old.ms : 0;
    const knownMs = known && Math.max(known.control.ms, oldMs);
    const coverage = this.coverages.get(command);
    const usualMs = coverage ? Math.max(coverage.ms, knownMs ?? 0) : knownMs;
    return { runner, code, budget, command, usualMs, coverage, passing, switched: undefined };
  }

  /**
   * A test that fails an assertion on the old code, and runs no other changed function, has noticed
   * this one being put back. That needs no mutant, so it also serves where there is none.
   */
  private creditOldCode(check: FunctionCheck, { hits, isComplete }: Coverage): void {
    const probe = this.code.probeOf(check.fn);
    if (check.oldText === undefined || !isComplete || !probe) return;
    const paths = new Set(this.checks.map(({ fn }) => fn.file.path));
    if (this.versions.changes.some(({ kind, path }) => kind === "source" && !paths.has(path)))
      return;
    const mayReach = ({ fn }: FunctionCheck, tests: string[]) => {
      const other = this.code.probeOf(fn);
      return !other || [NO_TEST, ...tests].some((test) => hits.testsAt(other).has(test));
    };
    const noticed = this.reportOf(check).old?.failed.find(({ name, cause }) => {
      const tests = cause === "assertion" ? hits.testsNamed(name) : [];
      const isAlone = () => this.checks.every((one) => one === check || !mayReach(one, tests));
      return tests.some((test) => hits.testsAt(probe).has(test)) && isAlone();
    });
    if (noticed) check.killed = { test: noticed.name };
  }

  hasReported(check: FunctionCheck): boolean {
    const { ids } = this.code;
    const probes = [ids.ofFile(check.fn.file), ids.ofFunction(check.fn)];
    const isHitIn = ({ hits }: Coverage) => probes.some((id) => hits.testsAt(id).size > 0);
    return check.killed !== undefined || this.evidenceFor(check).coverages.some(isHitIn);
  }

  /** Tests that run a built or installed copy reach no probe, and notice no mutant. */
  private async excuseCopies(): Promise<void> {
    const { checks } = this;
    const folderOf = ({ fn }: FunctionCheck) => dirname(fn.file.path);
    const loaded = new Set(checks.filter((one) => this.hasReported(one)).map(folderOf));
    const silent = checks.filter((check) => isOpen(check) && !loaded.has(folderOf(check)));
    for (const [command, group] of groupBy(silent, (check) => this.ownCommand(check))) {
      const paths = new Set(group.map(({ fn }) => fn.file.path));
      const { target } = group[0] as FunctionCheck;
      const source = [...new Set(group.flatMap((one) => one.target.source))].filter(({ path }) =>
        paths.has(path),
      );
      if (this.budget.isSpent) return;
      if (!(await runsOtherCode(this.runner, this.versions, { ...target, command, source })))
        continue;
      for (const check of group) check.reason = REASONS.runsCopy;
    }
  }

  private suiteOf({ target }: FunctionCheck): string {
    return this.options.suites[0] ?? target.command;
  }

  private reportOf({ target }: FunctionCheck): CommandReport {
    return this.reports.get(target) as CommandReport;
  }
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}
