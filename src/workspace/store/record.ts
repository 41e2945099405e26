import { join } from "node:path";
import { Refusal } from "../../errors.ts";
import { journalPath, ledgerPath } from "../../fs/layout.ts";
import { withLock } from "../../fs/lock.ts";
import { apply, fold } from "../../ledger/fold.ts";
import { isLive, isOpen, type Work } from "../../ledger/work.ts";
import type { Draft, Event } from "../../model/events.ts";
import type { Project } from "../project.ts";
import { bind } from "./bindings.ts";
import type { Found } from "./find.ts";
import { appendToJournal, complete } from "./journal.ts";
import { keepState, loadState, stampsOf } from "./state.ts";

export interface Decision {
  drafts: Draft[];
  /** The branch's other works: the new events are ordered after theirs. */
  after?: Work[];
}

/** Chooses events from the state as it is under the lock. It may throw, and then nothing is recorded. */
export type Decide = (work: Work) => Decision | Promise<Decision>;

function place(drafts: Draft[], works: Work[]): Event[] {
  // Never behind the wall clock, which orders the ledgers that a writer cannot see: those of a branch below this one.
  const clock = Math.max(Date.now(), ...works.map((work) => work.clock));
  return drafts.map((draft, index) => {
    const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 10);
    return { v: 1, id, n: clock + index + 1, ts: new Date().toISOString(), ...draft };
  });
}

/** Records events, and returns the state with them. Once it returns they are on disk. */
export function record(project: Project, found: Found, decide: Decide): Promise<Work> {
  return withLock(project.root, () => recordLocked(project, found, decide));
}

export async function recordLocked(project: Project, found: Found, decide: Decide): Promise<Work> {
  const { root } = project;
  const { id } = found.work;
  let state = await loadState(project, id);
  if (found.home !== root || !state?.journalIsComplete) {
    // The journal takes in the whole work, so that it stands alone when a switch or a reset takes the ledger away.
    const copies = [join(found.home, ledgerPath(id)), join(found.home, journalPath(id))];
    complete(root, journalPath(id), copies);
    state = await loadState(project, id);
  }
  if (!state) throw new Refusal(`the ledger of ${id} has just been removed; run \`sp status\``);
  const { work } = state;
  const { drafts, after = [] } = await decide(work);
  const events = place(drafts, [work, ...after]);
  if (events.length === 0) return work;
  bind(root, project.branch, id, found.leaves);
  const [wasLive, wereOpen] = [isLive(work), work.tasks.map(isOpen)];
  for (const event of events) apply(work, event);
  // The tree is touched only when a task closes or reopens, or when the work is over and no later close will do it.
  const publish =
    !wasLive ||
    !isLive(work) ||
    work.tasks.some((task, index) => isOpen(task) !== (wereOpen[index] ?? true));
  appendToJournal(root, id, events, { publish });
  const stamps = stampsOf(root, id);
  state.stamps = publish ? stamps : [...stamps.slice(0, 1), ...state.stamps.slice(1)];
  state.recent.push(...events);
  keepState(root, state);
  return work;
}

/** Starts new work on the current branch. Call with the lock held. */
export function createWork(
  project: Project,
  start: Extract<Draft, { type: "start" }>,
  after: Work[],
): Work {
  const words = start.plan.title
    .normalize("NFKD")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["work"];
  const slug = words.join("-").slice(0, 40).replace(/-$/, "");
  const id = `${new Date().toISOString().slice(0, 10)}-${slug}-${Math.random().toString(36).slice(2, 8)}`;
  const events = place([start], after);
  const work = fold(id, events);
  appendToJournal(project.root, id, events);
  bind(project.root, project.branch, id);
  keepState(project.root, {
    work,
    stamps: stampsOf(project.root, id),
    journalIsComplete: true,
    frozen: null,
    recent: [],
  });
  return work;
}
