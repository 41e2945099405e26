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
import { parseLines, union } from "../../ledger/parse.ts";
import { shippedTasks } from "../../ledger/rules/earlier-work.ts";
import { isOpen, planOf, type Task, type Work } from "../../ledger/work.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";

export interface Search {
  /** Without this, every ledger is read. */
  mentions?: string[];
  /** Told about each ledger that cannot be read. It is left out either way. */
  warn?: (message: string) => void;
}

/** Bounds how much of git's output is held at once. */
const BATCH = 250;

export function worksOnDisk(root: string, search: Search): Work[] {
  return listFolder(join(root, LEDGERS)).flatMap((id) =>
    foldIfWanted(
      id,
      () => readBytes(join(root, ledgerPath(id)), ledgerPath(id), MAX_LEDGER_MB),
      search,
    ),
  );
}

/** The paths of the plans that still have tasks to come, the most recently started first. */
export function partlyShippedPlans(root: string): string[] {
  // A work that completed such a plan has `shippedIn`, or else left tasks itself.
  const works = worksOnDisk(root, { mentions: ['"remaining":', '"shippedIn":'] });
  const latest = new Map(
    works.sort((a, b) => a.start.n - b.start.n).map((work) => [work.plan.path, work]),
  );
  const hasTasksToCome = (work: Work) =>
    shippedTasks(planOf(work), works).some((id, index) => !id && isOpen(work.tasks[index] as Task));
  return [...latest]
    .flatMap(([path, work]) => (path && work.finished && hasTasksToCome(work) ? path : []))
    .reverse();
}

export function worksInCommit(repo: Repo, commit: string, search: Search): Work[] {
  const files = filesAt(repo, commit, LEDGERS).filter(({ path }) => workOfPath(path));
  const works: Work[] = [];
  for (let from = 0; from < files.length; from += BATCH) {
    const batch = files.slice(from, from + BATCH);
    const contents = readObjects(
      repo,
      batch.map(({ blob }) => blob),
    );
    works.push(
      ...batch.flatMap(({ path }, at) =>
        foldIfWanted(workOfPath(path) as string, () => contents[at], search),
      ),
    );
  }
  return works;
}

function foldIfWanted(
  id: string,
  read: () => Buffer | undefined,
  { mentions, warn }: Search,
): Work[] {
  try {
    const bytes = read();
    if (!bytes || mentions?.every((text) => !bytes.includes(text))) return [];
    const lines = union(parseLines(bytes, ledgerPath(id)).lines, ledgerPath(id));
    return [
      fold(
        id,
        lines.map(({ event }) => event),
      ),
    ];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn?.(`${id} is left out: ${error.problem}`);
    return [];
  }
}
