// Tests that do not load on the old code, or that crash there, have shown nothing yet: an empty
// test does the same. One of the target's own tests then has to fail an assertion on a mutant.

import { isInTrackedFile } from "../../git/checkout.ts";
import { declaredTests } from "../../languages/declared-tests.ts";
import { combined, describeMutant, type Mutant, withoutOverlaps } from "../../languages/mutants.ts";
import { type Author, statusOf } from "../mutant-status.ts";
import { readOldCode } from "../old-code.ts";
import { ownTestsOf, type Target, type TargetFile } from "../request.ts";
import {
  type CommandReport,
  hasPassed,
  locationOf,
  MAX_MUTANTS,
  type MutantResult,
  type RunResult,
} from "../results.ts";
import type { TestRunner } from "../test-runner.ts";
import type { Versions } from "../versions.ts";
import { mentions, readWritten, titleOf, type Written } from "../written.ts";
import type { Attempt, FunctionCheck } from "./function-check.ts";
import { type PlainRuns, runOn, usableOf } from "./plain-mutants.ts";
import type { Hits } from "./probes.ts";

const MAX_SEARCHES = 5;
/** After all mutants together have crashed the tests, this many are tried in smaller groups. */
const MAX_SMALLER_RUNS = 3;

interface TargetState {
  old: RunResult;
  isUndecided: boolean;
  /** The titles of the tests that it wrote. */
  titles: string[];
  /** Its functions, and those of other targets in files whose lines cannot be told apart. */
  checks: FunctionCheck[];
  attempts: Attempt[];
  results: Map<Attempt, MutantResult>;
  authorOf: (test: string) => Author;
  tests: Map<Hits, (test: string) => boolean>;
}

export class OwnKills {
  private readonly runner: TestRunner;
  private readonly versions: Versions;
  private readonly states = new Map<Target, TargetState>();

  private constructor(runner: TestRunner, versions: Versions) {
    this.runner = runner;
    this.versions = versions;
  }

  static async of(
    runner: TestRunner,
    versions: Versions,
    reports: Map<Target, CommandReport>,
    all: FunctionCheck[],
  ) {
    const kills = new OwnKills(runner, versions);
    for (const [target, { control, old }] of reports) {
      if (!old) continue;
      const files = [...target.tests, ...target.source];
      const written = await readWritten(versions, files);
      const shared = target.source.filter((file) => file.isShared && !versions.added(file).exact);
      const oneOfEachLanguage = new Map(files.map(({ path }) => [path.replace(/.*\./, ""), path]));
      const titles = [...oneOfEachLanguage.values()].flatMap((path) =>
        declaredTests(path, written.added).map(({ title }) => title),
      );
      kills.states.set(target, {
        ...{ old, titles, attempts: [], results: new Map(), tests: new Map() },
        isUndecided: readOldCode(target, control, old).shows === "nothing",
        checks: all.filter(
          (one) => one.target === target || shared.some(({ path }) => path === one.fn.file.path),
        ),
        authorOf: authorFinder(runner, target, old, { ...written, titles }),
      });
    }
    return kills;
  }

  isNeeded(target: Target): boolean {
    const state = this.states.get(target);
    return state?.isUndecided === true && !this.resultsOf(target).some(isKill);
  }

  /** Whether a test, by the name that probes give it, is likely to be one of a target's own. */
  isOwnTest(target: Target, test: string, hits: Hits): boolean {
    const state = this.states.get(target);
    if (!state) return false;
    if (!state.tests.has(hits)) {
      const { names } = ownTestsOf(target);
      const known = names.length > 0 ? names : state.old.failed.map(({ name }) => name);
      const named = new Set(known.flatMap((name) => hits.testsNamed(name)));
      const answers = new Map<string, boolean>();
      state.tests.set(hits, (name) => {
        if (!answers.has(name))
          answers.set(
            name,
            named.has(name) ||
              state.titles.some((title) => name.includes(title) && mentions(name, title)),
          );
        return answers.get(name) as boolean;
      });
    }
    return state.tests.get(hits)?.(test) ?? false;
  }

  /** Breaks all that the target changed at once, for its own tests to notice. */
  async tryPlainEdits(target: Target, runs: PlainRuns): Promise<void> {
    const state = this.states.get(target);
    if (!state || !this.isNeeded(target)) return;
    const { code, coverage, command, budget } = runs;
    const isRunByOwnTest = ({ fn }: FunctionCheck) => {
      const tests = coverage?.hits.testsAt(code.probeOf(fn) ?? 0) ?? [];
      return [...tests].some((test) => this.isOwnTest(target, test, coverage?.hits as Hits));
    };
    // A function that survived on its own tests and the suite has nothing more to show.
    const hasSurvived = (check: FunctionCheck) =>
      [command, target.command].includes(check.survived?.command ?? "");
    const left = state.checks.filter((check) => !hasSurvived(check) || check.target !== target);
    const likely = left.filter(isRunByOwnTest);
    const isSuspect = (check: FunctionCheck) =>
      !coverage ||
      !code.probeOf(check.fn) ||
      coverage.hits.testsAt(code.probeOf(check.fn) as number).has("");
    const checks =
      likely.length > 0
        ? [...likely, ...left.filter((one) => !likely.includes(one) && isSuspect(one))]
        : left;
    const groups = checks.map((check) => usableOf(check, code)).filter((group) => group.length > 0);
    const smaller = groups.length > 1 ? groups : (groups[0] ?? []).map((mutant) => [mutant]);
    for (const mutants of [withoutOverlaps(groups.flat()), ...smaller.slice(0, MAX_SMALLER_RUNS)]) {
      const run = mutants.length > 0 && !budget.isSpent ? await runOn(runs, mutants) : undefined;
      if (!run) return;
      const sameFile = mutants.filter(({ parsed }) => parsed === mutants[0]?.parsed);
      const shown = hasPassed(run) ? mutants : [combined(sameFile)];
      const attempts = shown.map((mutant) => ({ mutant, command, run }));
      state.attempts.push(...attempts);
      const { status } = this.resultOf(target, attempts[0] as Attempt);
      const ownTestCrashed = run.failed.some(
        ({ name, cause }) => cause !== "assertion" && state.authorOf(name) === "target",
      );
      const isConclusive =
        status !== "invalid" && !(status === "killed-by-older" && ownTestCrashed);
      if (
        status === "killed" ||
        (isConclusive && mutants.length === withoutOverlaps(groups.flat()).length)
      )
        return;
    }
  }

  /** A mutant that the target's own tests killed, or else each one that was tried. */
  resultsOf(target: Target): MutantResult[] {
    const state = this.states.get(target);
    const own = state?.checks.flatMap((check) => (check.target === target ? check.attempts : []));
    // What another command shows counts only if it passed, or if it names the test that failed.
    const attempts = [...(own ?? []), ...(state?.attempts ?? [])].filter(
      ({ command, run }) => command === target.command || hasPassed(run) || run.failed.length > 0,
    );
    const results = attempts.map((attempt) => this.resultOf(target, attempt));
    const killed = results.find(({ status }) => status === "killed");
    const distinct = new Map(results.map((one) => [`${locationOf(one)} ${one.to}`, one]));
    const rank = ({ status }: MutantResult) =>
      Number(status === "invalid") - Number(status.startsWith("killed"));
    return killed
      ? [killed]
      : [...distinct.values()].sort((a, b) => rank(a) - rank(b)).slice(0, MAX_MUTANTS);
  }

  private resultOf(target: Target, attempt: Attempt): MutantResult {
    const { results, old, authorOf } = this.states.get(target) as TargetState;
    const known = results.get(attempt);
    if (known) return known;
    const [first, ...others] = (attempt.mutant.parts ?? [attempt.mutant]) as [Mutant, ...Mutant[]];
    const { path } = first.parsed;
    const file = target.source.find((one) => one.path === path) as TargetFile;
    const isShared = file.isShared && !this.versions.added(file).exact;
    const result = {
      ...{ path, more: others.length },
      ...describeMutant(first, (text) => this.runner.redactor.prose(text)),
      status: statusOf(target, attempt.run, { old, isShared, authorOf }),
    };
    results.set(attempt, result);
    return result;
  }
}

const isKill = ({ status }: MutantResult) => status === "killed" || status === "killed-by-unknown";

function authorFinder(
  runner: TestRunner,
  target: Target,
  old: RunResult,
  { added, exact, titles }: Written & { titles: string[] },
): (test: string) => Author {
  const { names, sharesCommand } = ownTestsOf(target);
  const hasNoNames = names.length === 0 && old.failed.length === 0;
  let searches = 0;
  return (test) => {
    if (added.trim() === "") return "unknown";
    const title = titleOf(test);
    // Parametrized tests build their names at run time, so the name may not appear in any file.
    const isGenerated = () =>
      hasNoNames && searches++ < MAX_SEARCHES && !isInTrackedFile(runner.pool.first.repo, title);
    // A title of one plain word, such as "test", may stand in the code for other reasons.
    const isCommonWord = /^[a-z]+$/.test(title) && titles.length > 0 && !titles.includes(title);
    const isWritten = isCommonWord
      ? new RegExp(`["'\`]${title}["'\`]`).test(added)
      : mentions(added, title);
    if (!isWritten && !isGenerated()) return "other";
    return exact || !sharesCommand ? "target" : "unknown";
  };
}
