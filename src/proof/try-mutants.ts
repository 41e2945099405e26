import { isInTrackedFile } from "../git/checkout.ts";
import { languageOf } from "../languages/index.ts";
import {
  describeMutant,
  inOrder,
  intoRuns,
  type Mutant,
  mutantsOf,
  mutate,
} from "../languages/mutants.ts";
import { parse } from "../languages/parse.ts";
import { MUTANT_MEMORY_MB } from "./functions/budget.ts";
import type { FunctionsReport } from "./functions/function-check.ts";
import { type Author, statusOf } from "./mutant-status.ts";
import { ownTestsOf, type Target, type TargetFile } from "./request.ts";
import {
  hasPassed,
  locationOf,
  MAX_MUTANTS,
  type MutantResult,
  type RunResult,
  type TargetResult,
} from "./results.ts";
import type { TestRunner } from "./test-runner.ts";
import { isFile, type Versions } from "./versions.ts";
import { mentions, readWritten, titleOf, type Written } from "./written.ts";

/** Enough mutants are found in fewer files than this. */
const MAX_FILES = 30;
const MAX_SEARCHES = 5;
/** Folders whose code tests seldom run. */
const SIDE_FOLDER = /(?:^|\/)(?:examples?|bench\w*|fuzz|scripts|demos?)\//;

/** `isShared` says that its line may be another target's. */
type Candidate = Mutant & { isShared: boolean };

/** Breaks the target's new lines until one of its tests notices. */
export async function tryMutants(
  runner: TestRunner,
  versions: Versions,
  target: Target,
  control: RunResult,
  old: RunResult,
  found: FunctionsReport | undefined,
): Promise<Pick<TargetResult, "mutants" | "mutantsSkipped">> {
  const { pool, redactor } = runner;
  const { command, label } = target;
  const written = await readWritten(versions, [...target.tests, ...target.source]);
  const authorOf = authorFinder(runner, target, old, written);
  const resultOf = (mutant: Mutant, run: RunResult, isShared: boolean, more = 0): MutantResult => ({
    ...{
      path: mutant.parsed.path,
      more,
      ...describeMutant(mutant, (text) => redactor.prose(text)),
    },
    status: statusOf(target, run, { old, isShared, authorOf }),
  });
  const known = knownMutants(found, ({ mutant, run }) => {
    const file = target.source.find(({ path }) => path === mutant.parsed.path) as TargetFile;
    return resultOf(mutant, run, !versions.added(file).exact);
  });
  if (known) return { mutants: known, mutantsSkipped: null };

  const groups = intoRuns(await findMutants(versions, target, written), MAX_MUTANTS);
  // The control run may have come from a cache, while a mutant is compiled anew like the old code.
  const usualSeconds = Math.max(control.ms, old.outcome === "timed-out" ? 0 : old.ms) / 1000;
  const limits = { command, timeoutSeconds: 4 * usualSeconds + 5, memoryLimitMb: MUTANT_MEMORY_MB };

  const mutants: MutantResult[] = [];
  let isSuspect = false;
  for (const group of groups) {
    const mode = pool.mutantMode;
    if (mode !== "confined" && mode !== "unconfined") return { mutants: [], mutantsSkipped: mode };
    const [first, ...others] = group;
    const place = { path: first.parsed.path, line: first.line, more: others.length };
    const run = await runner.run(
      { swap: mutate(group), isMutant: true },
      { ...limits, label: `${label}, mutant ${mutants.length + 1} at ${locationOf(place)}` },
    );
    const result = resultOf(
      first,
      run,
      group.some((one) => one.isShared),
      others.length,
    );
    const { status } = result;
    mutants.push(result);
    const allInvalid = mutants.length === groups.length && mutants.every(isInvalid);
    isSuspect ||= mode === "confined" && !hasPassed(run) && (run.wasDenied || allInvalid);
    if (status === "killed" || status === "killed-by-unknown") break;
  }
  if (!isSuspect) return { mutants, mutantsSkipped: null };

  // The confinement, and not the mutants, may be what made the tests fail.
  const confined = await runner.run(
    { swap: new Map(), isMutant: true },
    { ...limits, label: `${label}, checking that the tests pass when confined` },
  );
  if (hasPassed(confined)) return { mutants, mutantsSkipped: null };
  pool.giveUpConfinement();
  return tryMutants(runner, versions, target, control, old, found);
}

/** What the runs for the target's functions showed, if more mutants could add nothing to that. */
function knownMutants(
  found: FunctionsReport | undefined,
  resultOf: (attempt: FunctionsReport["attempts"][number]) => MutantResult,
): MutantResult[] | undefined {
  const results = found?.attempts.map(resultOf) ?? [];
  const killed = results.find(({ status }) => status === "killed");
  if (killed) return [killed];
  const isSettled =
    found?.functions.every(({ status }) => /^un/.test(status)) && results.length > 0;
  const distinct = new Map(results.map((one) => [`${locationOf(one)} ${one.to}`, one]));
  return isSettled ? [...distinct.values()].slice(0, MAX_MUTANTS) : undefined;
}

const isInvalid = ({ status }: MutantResult): boolean => status === "invalid";

async function findMutants(
  versions: Versions,
  target: Target,
  written: Written,
): Promise<Candidate[]> {
  const wordsOf = (text: string) => new Set(text.match(/[\w$]+/g));
  const inNewTests = wordsOf(`${written.added} ${ownTestsOf(target).names.join(" ")}`);
  const inTestFiles = wordsOf(written.around);
  const isNamed = (path: string) => inTestFiles.has(/([^/.]*)[^/]*$/.exec(path)?.[1] as string);
  const files = target.source
    .flatMap((file) => {
      const change = versions.get(file.path);
      return change && isFile(change.after) && languageOf(file.path) && !versions.isTest(change)
        ? { ...file, version: change.after }
        : [];
    })
    .sort((a, b) => Number(isNamed(b.path)) - Number(isNamed(a.path)))
    .slice(0, MAX_FILES);
  versions.load(files.map(({ version }) => version));
  const byFile: Candidate[][] = [];
  for (const file of files) {
    const text = versions.text(file.version);
    // Bytes that are not UTF-8 would not survive being written back.
    const parsed = text.includes("\uFFFD") ? undefined : await parse(file.path, text);
    if (!parsed) continue;
    const { lines, exact } = versions.added(file);
    byFile.push(mutantsOf(parsed, new Set(lines)).map((one) => ({ ...one, isShared: !exact })));
  }
  /** How far a mutant is from what the tests name. */
  const distance = ({ parsed, owners: [name = "", ...outer] }: Mutant) => {
    if (SIDE_FOLDER.test(parsed.path) && !isNamed(parsed.path)) return MAX_MUTANTS;
    if (inNewTests.has(name)) return 0;
    return inTestFiles.has(name) || outer.some((one) => inNewTests.has(one)) ? 1 : 2;
  };
  const mutants = byFile.flat();
  // Of the lines that may be another target's, those that the new tests name are likely this one's.
  const hasNamed = mutants.some((mutant) => mutant.isShared && distance(mutant) === 0);
  return inOrder(
    mutants.filter((mutant) => !mutant.isShared || !hasNamed || distance(mutant) === 0),
    distance,
  );
}

function authorFinder(
  runner: TestRunner,
  target: Target,
  old: RunResult,
  { added, exact }: Written,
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
    if (!mentions(added, title) && !isGenerated()) return "other";
    return exact || !sharesCommand ? "target" : "unknown";
  };
}
