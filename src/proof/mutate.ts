import { totalmem } from "node:os";
import type { Trial } from "../gate/plan.ts";
import { placeOf } from "../gate/rules/proof.ts";
import { isInTrackedFile } from "../git/checkout.ts";
import { languageOf } from "../languages/index.ts";
import { inOrder, intoRuns, type Mutant, mutantsOf, mutate } from "../languages/mutants.ts";
import { parse } from "../languages/parse.ts";
import { type Author, fateOf } from "./mutant-status.ts";
import { MAX_MUTANTS, type Seen, type TriedMutant } from "./results.ts";
import type { Lab } from "./sandbox/pool.ts";
import { isFile, type Versions } from "./versions.ts";
import { mentions, readWritten, titleOf, type Written } from "./written.ts";

/** Ten mutants are found in fewer files than this. */
const MAX_FILES = 30;
const MAX_WIDTH = 160;
const MAX_SEARCHES = 5;
/** Where code lives that tests seldom run. */
const SIDE_FOLDER = /(?:^|\/)(?:examples?|bench\w*|fuzz|scripts|demos?)\//;
const MEMORY_MB = Math.min(4096, totalmem() / 2 ** 21);

/** Breaks the task's new lines until one of its tests notices. */
export async function tryMutants(
  lab: Lab,
  versions: Versions,
  trial: Trial,
  control: Seen,
  old: Seen,
): Promise<TriedMutant[]> {
  const written = await readWritten(versions, [...trial.tests, ...trial.source]);
  const runs = intoRuns(await findMutants(versions, trial, written), MAX_MUTANTS);
  // The control may have come from a cache, and a mutant is compiled anew, as the old code was.
  const usual = Math.max(control.ms, old.outcome === "timed-out" ? 0 : old.ms) / 1000;
  const limits = { timeoutSeconds: 4 * usual + 5, memoryLimitMb: MEMORY_MB };
  const tried: TriedMutant[] = [];
  const lineOf = (text: string, line: number) =>
    lab.redactor.prose((text.split("\n")[line - 1] as string).trim()).slice(0, MAX_WIDTH);
  for (const mutants of runs) {
    const [first, ...others] = mutants;
    const { path, text } = first.parsed;
    const mutant = { path, line: first.line, more: others.length };
    const label = `Task ${trial.id}, mutant ${tried.length + 1} at ${placeOf(mutant)}`;
    const seen = await lab.run(
      { swap: mutate(mutants) },
      { command: trial.command, label, ...limits },
    );
    const isShared = mutants.some((one) => one.isShared);
    const fate = fateOf(trial, seen, {
      old,
      isShared,
      authorOf: authorFinder(lab, trial, old, written),
    });
    const [from, to] = [
      lineOf(text, first.line),
      lineOf(mutate([first]).get(path) as string, first.line),
    ];
    tried.push({ ...mutant, from, to, fate });
    if (fate === "caught" || fate === "noticed") break;
  }
  return tried;
}

async function findMutants(
  versions: Versions,
  trial: Trial,
  written: Written,
): Promise<(Mutant & { isShared: boolean })[]> {
  const wordsOf = (text: string) => new Set(text.match(/[\w$]+/g));
  const [near, far] = [wordsOf(`${written.added} ${trial.own.join(" ")}`), wordsOf(written.around)];
  const isNamed = (path: string) => far.has(/([^/.]*)[^/]*$/.exec(path)?.[1] as string);
  const files = trial.source
    .flatMap((file) => {
      const change = versions.get(file.path);
      return change && isFile(change.after) && languageOf(file.path) && !versions.isTest(change)
        ? { ...file, version: change.after }
        : [];
    })
    .sort((a, b) => Number(isNamed(b.path)) - Number(isNamed(a.path)))
    .slice(0, MAX_FILES);
  versions.load(files.map(({ version }) => version));
  const all = [];
  for (const file of files) {
    const text = versions.text(file.version);
    // Bytes that are not UTF-8 would not survive being written back.
    const parsed = text.includes("\uFFFD") ? undefined : await parse(file.path, text);
    if (!parsed) continue;
    const { lines, exact } = versions.added(file);
    all.push(mutantsOf(parsed, new Set(lines)).map((mutant) => ({ ...mutant, isShared: !exact })));
  }
  const distance = ({ parsed, owners: [name = "", ...outer] }: Mutant) => {
    if (SIDE_FOLDER.test(parsed.path) && !isNamed(parsed.path)) return MAX_MUTANTS;
    return near.has(name) ? 0 : far.has(name) || outer.some((one) => near.has(one)) ? 1 : 2;
  };
  const mutants = all.flat();
  // Of lines that may be another task's, those that this task's tests are about are the likeliest to be its own.
  const isAimed = mutants.some((mutant) => mutant.isShared && distance(mutant) === 0);
  return inOrder(
    mutants.filter((mutant) => !mutant.isShared || !isAimed || distance(mutant) === 0),
    distance,
  );
}

function authorFinder(
  lab: Lab,
  trial: Trial,
  old: Seen,
  { added, exact }: Written,
): (test: string) => Author {
  let searches = 0;
  const isUnnamed = trial.own.length === 0 && old.failed.length === 0;
  return (test) => {
    if (added.trim() === "") return "either";
    const title = titleOf(test);
    // A title that stands nowhere was made as the test ran, and only a name from an earlier run could place it.
    const isMade = () =>
      isUnnamed && searches++ < MAX_SEARCHES && !isInTrackedFile(lab.place.repo, title);
    if (!mentions(added, title) && !isMade()) return "other";
    return exact || !trial.sharesVerify ? "task" : "either";
  };
}
