import { join } from "node:path";
import { journalPath, ledgerPath } from "../../fs/layout.ts";
import { fold } from "../../ledger/fold.ts";
import { isOpen, type Work } from "../../ledger/work.ts";
import { Inputs, readCache, writeCache } from "../cache.ts";
import type { Project } from "../project.ts";

/** A work as it was read from its journal and ledger. */
export interface WorkState {
  work: Work;
  /** Tells whether either file has changed since. */
  inputs: Inputs;
  /** True if the journal has every event and ends in a whole line, so it can be appended to. */
  journalIsComplete: boolean;
}

export function eventFiles(root: string, id: string): [journal: string, ledger: string] {
  return [join(root, journalPath(id)), join(root, ledgerPath(id))];
}

/** Loads a work. The result is undefined when neither its journal nor its ledger has an event. */
export async function loadState(project: Project, id: string): Promise<WorkState | undefined> {
  const { root, warn, omitClosedEvidence } = project;
  const entry = omitClosedEvidence && readCache<Omit<WorkState, "inputs">>(root, `work-${id}`, "");
  if (entry) return { ...entry.value, inputs: entry.inputs };
  const { readEvents } = await import("./read-events.ts");
  const inputs = new Inputs().watch(...eventFiles(root, id));
  const { lines, journalIsComplete } = readEvents(root, id, warn);
  if (lines.length === 0) return undefined;
  const events = lines.map((line) => line.event);
  const state = { work: fold(id, events), inputs, journalIsComplete };
  if (omitClosedEvidence) cacheState(root, state);
  return state;
}

export function cacheState(root: string, { work, inputs, journalIsComplete }: WorkState): void {
  const tasks = work.tasks.map((task) => (isOpen(task) ? task : { ...task, evidence: undefined }));
  writeCache(root, `work-${work.id}`, "", inputs, { work: { ...work, tasks }, journalIsComplete });
}
