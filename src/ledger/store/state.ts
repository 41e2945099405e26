import { join } from "node:path";
import { isCurrent, keep, recall, type Stamps, stampOf } from "../../project/cache.ts";
import { journalPath, ledgerPath } from "../../project/layout.ts";
import type { Project } from "../../project/project.ts";
import { fold } from "../fold.ts";
import type { Evidence, Task, Work } from "../work.ts";

// A work's folded state is cached, so that a command does not read thousands of events to add one. Each task's
// evidence is kept as bytes behind the state, and is parsed only if something asks for it.

export interface State {
  work: Work;
  stamps: Stamps;
  /** Whether the journal ends in a whole line and has every event of the ledger, so that it can just be added to. */
  journalIsComplete: boolean;
}

interface Kept {
  work: Work;
  lengths: number[];
  journalIsComplete: boolean;
}

const unparsed = new WeakMap<Task, Buffer>();
const loaded = new Map<string, State>();

export function stampsOf(root: string, id: string): Stamps {
  return [journalPath(id), ledgerPath(id)].map((path) => [join(root, path), stampOf(join(root, path))]);
}

/** A work's state, or undefined when neither copy has any event of it. */
export async function loadState(
  { root, warn }: Pick<Project, "root" | "warn">,
  id: string,
): Promise<State | undefined> {
  const known = loaded.get(join(root, id));
  if (known && isCurrent(known.stamps)) return known;
  let state = recallState(root, id);
  if (!state) {
    const stamps = stampsOf(root, id);
    const { lines, journalIsComplete } = (await import("./copies.ts")).readEvents(root, id, warn);
    if (lines.length === 0) return undefined;
    const events = lines.map((line) => line.event);
    state = { work: fold(id, events), stamps, journalIsComplete };
    keepState(root, state);
  }
  loaded.set(join(root, id), state);
  return state;
}

export function keepState(root: string, { work, stamps, journalIsComplete }: State): void {
  const evidence = work.tasks.map((task) => unparsed.get(task) ?? Buffer.from(JSON.stringify(task.evidence)));
  const tasks = work.tasks.map((task) => (unparsed.has(task) ? task : { ...task, evidence: undefined }));
  const lengths = evidence.map((bytes) => bytes.length);
  keep(root, `work-${work.id}`, "", stamps, { work: { ...work, tasks }, lengths, journalIsComplete }, evidence);
}

function recallState(root: string, id: string): State | undefined {
  const entry = recall<Kept>(root, `work-${id}`, "");
  if (!entry) return undefined;
  const { work, lengths, journalIsComplete } = entry.value;
  let offset = 0;
  for (const [index, task] of work.tasks.entries()) {
    const end = offset + (lengths[index] ?? 0);
    unparsed.set(task, entry.extra.subarray(offset, end));
    Object.defineProperty(task, "evidence", ON_DEMAND);
    offset = end;
  }
  return offset === entry.extra.length ? { work, stamps: entry.stamps, journalIsComplete } : undefined;
}

const ON_DEMAND = {
  configurable: true,
  get(this: Task): Evidence {
    const value: Evidence = JSON.parse(String(unparsed.get(this)));
    unparsed.delete(this);
    Object.defineProperty(this, "evidence", { value, enumerable: true });
    return value;
  },
};
