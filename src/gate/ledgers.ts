import { Refusal } from "../errors.ts";
import { workOfPath } from "../fs/layout.ts";
import type { Change } from "../git/changes.ts";
import { findObjects, readObjects } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { fold } from "../ledger/fold.ts";
import { checkSize, isSameEvent, type Line, parseLines, union } from "../ledger/parse.ts";
import type { Close } from "../ledger/work.ts";
import { plural } from "../text.ts";
import type { Facts, Ledger, Range } from "./facts.ts";
import { readPlanFacts } from "./plan-facts.ts";

/** Reads, from commits alone, each ledger that a range changes. Damaged ones are listed apart. */
export function readLedgers(head: Range, baseTip: string): Pick<Facts, "ledgers" | "damaged"> {
  const { repo, changes } = head;
  const ledgers: Ledger[] = [];
  const damaged: Facts["damaged"] = [];
  for (const change of changes) {
    const id = workOfPath(change.path);
    if (id === undefined) continue;
    try {
      const ledger = readLedger(repo, id, change);
      if (ledger.events.length > ledger.merged.size) ledgers.push(ledger);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      damaged.push({ path: change.path, message: error.message, isMerged: change.before !== null });
    }
  }
  ledgers.sort((a, b) => a.work.start.n - b.work.start.n);
  for (const ledger of ledgers.filter(({ work }) => work.plan.path !== null))
    Object.assign(ledger, readPlanFacts(head, baseTip, ledger, ledgers));
  return { ledgers, damaged };
}

/** The gate's finding supplies the fix. */
function damage(problem: string): Refusal {
  return new Refusal("ledger-damaged", problem, "");
}

function readLedger(repo: Repo, id: string, { path, before, after }: Change): Ledger {
  if (!after) throw damage(`${path} is on the base branch, and this change removes it`);
  if (!/^[\w.-]+$/.test(id))
    throw damage(`${path} is in a folder whose name is not a valid work id`);
  const lines = readBlob(repo, after.blob, path);
  const now = new Map(lines.map((line) => [line.event.id, line]));
  const merged = before ? readBlob(repo, before.blob, `${path} on the base branch`) : [];
  const lost = merged.filter((line) => {
    const kept = now.get(line.event.id);
    return !kept || !isSameEvent(kept, line);
  });
  if (lost.length > 0) {
    throw damage(
      `${path} removes or alters ${plural(lost.length, "event")} of the base branch; a ` +
        "ledger only grows",
    );
  }
  const events = lines.map((line) => line.event);
  const ledger = {
    work: fold(id, events),
    events,
    merged: new Set(merged.map((line) => line.event.id)),
    drift: [],
  };
  const isNew = (close: Close) => !ledger.merged.has(close.id);
  for (const task of ledger.work.tasks) task.closes = task.closes.filter(isNew);
  ledger.work.withdrawn = ledger.work.withdrawn.filter(isNew);
  return ledger;
}

function readBlob(repo: Repo, blob: string, where: string): Line[] {
  const [object] = findObjects(repo, [blob]);
  if (object?.type !== "blob") throw damage(`${where} is not a file`);
  checkSize(object.size, where);
  const { lines, torn } = parseLines(readObjects(repo, [blob])[0] as Buffer, where);
  if (torn) throw damage(`${where} is damaged: its last line is only half written`);
  return union(lines, where);
}
