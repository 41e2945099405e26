// The committed ledgers of a project, of which there may be thousands. A caller names texts that
// the ones it wants must contain, so that the rest are never parsed.

import { join } from "node:path";
import { UserError } from "../../errors.ts";
import { LEDGERS, ledgerPath, workOfPath } from "../../fs/layout.ts";
import { listFolder, readBytes } from "../../fs/read.ts";
import { readObjects } from "../../git/objects.ts";
import type { Repo } from "../../git/repo.ts";
import { filesAt } from "../../git/trees.ts";
import { fold } from "../../ledger/fold.ts";
import { type Line, parseLines, union } from "../../ledger/parse.ts";
import { shippedTasks } from "../../ledger/rules/earlier-work.ts";
import { isOpen, planOf, type Task, type Work } from "../../ledger/work.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";

export interface Search {
  /** Without this, every ledger is read. */
  wants?: (bytes: Buffer) => boolean;
  /** Told about each ledger that cannot be read. It is left out either way. */
  warn?: (message: string) => void;
  /**
   * Skips the check against the schema, which takes most of the time, unless something goes wrong
   * without it. It is for showing what a ledger says, never for judging.
   */
  isForDisplay?: boolean;
}

/** Bounds how much of git's output is held at once. */
const BATCH = 500;

function mentioning(texts: string[]): Search {
  return { wants: (bytes) => texts.some((text) => bytes.includes(text)) };
}

/** What `use` makes of each wanted work in the working tree. */
export function readWorksOnDisk<Result>(
  root: string,
  search: Search,
  use: (work: Work) => Result,
): Result[] {
  return listFolder(join(root, LEDGERS)).flatMap((id) => {
    const read = () => readBytes(join(root, ledgerPath(id)), ledgerPath(id), MAX_LEDGER_MB);
    return readWork(id, read, search, use);
  });
}

/** What `use` makes of each wanted work in a commit. */
export function readWorksInCommit<Result>(
  repo: Repo,
  commit: string,
  search: Search,
  use: (work: Work) => Result,
): Result[] {
  const files = filesAt(repo, commit, LEDGERS).filter(({ path }) => workOfPath(path));
  const results: Result[] = [];
  for (let from = 0; from < files.length; from += BATCH) {
    const batch = files.slice(from, from + BATCH);
    const contents = readObjects(
      repo,
      batch.map(({ blob }) => blob),
    );
    for (const [at, { path }] of batch.entries())
      results.push(...readWork(workOfPath(path) as string, () => contents[at], search, use));
  }
  return results;
}

export function worksOnDisk(root: string, texts: string[]): Work[] {
  return readWorksOnDisk(root, mentioning(texts), (work) => work);
}

export function worksInCommit(repo: Repo, commit: string, texts: string[]): Work[] {
  return readWorksInCommit(repo, commit, mentioning(texts), (work) => work);
}

/** The paths of the plans that still have tasks to come, the most recently started first. */
export function partlyShippedPlans(root: string): string[] {
  // A work that completed such a plan has `shippedIn`, or else left tasks itself.
  const works = worksOnDisk(root, ['"remaining":', '"shippedIn":']);
  const latest = new Map(
    works.sort((a, b) => a.start.n - b.start.n).map((work) => [work.plan.path, work]),
  );
  const hasTasksToCome = (work: Work) =>
    shippedTasks(planOf(work), works).some((id, index) => !id && isOpen(work.tasks[index] as Task));
  return [...latest]
    .flatMap(([path, work]) => (path && work.finished && hasTasksToCome(work) ? path : []))
    .reverse();
}

function readWork<Result>(
  id: string,
  read: () => Buffer | undefined,
  { wants, warn, isForDisplay }: Search,
  use: (work: Work) => Result,
): Result[] {
  const path = ledgerPath(id);
  const useLines = (lines: Line[]) => [
    use(
      fold(
        id,
        union(lines, path).map(({ event }) => event),
      ),
    ),
  ];
  try {
    const bytes = read();
    if (!bytes || wants?.(bytes) === false) return [];
    try {
      if (isForDisplay) return useLines(uncheckedLines(bytes));
    } catch {
      // The check says what is wrong.
    }
    return useLines(parseLines(bytes, path).lines);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn?.(`${id} is left out: ${error.problem}`);
    return [];
  }
}

function uncheckedLines(bytes: Buffer): Line[] {
  const lines = bytes
    .toString()
    .trimEnd()
    .split("\n")
    .map((text): Line => ({ text, event: JSON.parse(text) }));
  if (lines.some(({ event }) => event.v !== 1)) throw new Error("another format");
  return lines;
}
