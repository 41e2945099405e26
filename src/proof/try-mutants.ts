import { totalmem } from "node:os";
import { isInTrackedFile } from "../git/checkout.ts";
import { languageOf } from "../languages/index.ts";
import { inOrder, intoRuns, type Mutant, mutantsOf, mutate } from "../languages/mutants.ts";
import { parse } from "../languages/parse.ts";
import { type Author, statusOf } from "./mutant-status.ts";
import { ownTestsOf, type Target } from "./request.ts";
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
const MAX_LINE_WIDTH = 160;
const MAX_SEARCHES = 5;
/** Folders whose code tests seldom run. */
const SIDE_FOLDER = /(?:^|\/)(?:examples?|bench\w*|fuzz|scripts|demos?)\//;
const MEMORY_MB = Math.min(4096, totalmem() / 2 ** 21);

/** `isShared` says that its line may be another target's. */
type Candidate = Mutant & { isShared: boolean };

/** Breaks the target's new lines until one of its tests notices. */
export async function tryMutants(
  runner: TestRunner,
  versions: Versions,
  target: Target,
  control: RunResult,
  old: RunResult,
): Promise<Pick<TargetResult, "mutants" | "mutantsSkipped">> {
  const { pool, redactor } = runner;
  const { command, label } = target;
  const written = await readWritten(versions, [...target.tests, ...target.source]);
  const groups = intoRuns(await findMutants(versions, target, written), MAX_MUTANTS);
  const authorOf = authorFinder(runner, target, old, written);
  // The control run may have come from a cache, while a mutant is compiled anew like the old code.
  const usualSeconds = Math.max(control.ms, old.outcome === "timed-out" ? 0 : old.ms) / 1000;
  const limits = { command, timeoutSeconds: 4 * usualSeconds + 5, memoryLimitMb: MEMORY_MB };
  const lineOf = (text: string, line: number) =>
    redactor.prose((text.split("\n")[line - 1] as string).trim()).slice(0, MAX_LINE_WIDTH);

  const mutants: MutantResult[] = [];
  let isSuspect = false;
  for (const group of groups) {
    const mode = pool.mutantMode;
    if (mode !== "confined" && mode !== "unconfined") return { mutants: [], mutantsSkipped: mode };
    const [first, ...others] = group;
    const { path, text } = first.parsed;
    const place = { path, line: first.line, more: others.length };
    const run = await runner.run(
      { swap: mutate(group), isMutant: true },
      { ...limits, label: `${label}, mutant ${mutants.length + 1} at ${locationOf(place)}` },
    );
    const isShared = group.some((one) => one.isShared);
    const status = statusOf(target, run, { old, isShared, authorOf });
    const to = lineOf(mutate([first]).get(path) as string, first.line);
    mutants.push({ ...place, from: lineOf(text, first.line), to, status });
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
  return tryMutants(runner, versions, target, control, old);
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
