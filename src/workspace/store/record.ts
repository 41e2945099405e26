import { Refusal } from "../../errors.ts";
import { withLock } from "../../fs/lock.ts";
import { apply, fold } from "../../ledger/fold.ts";
import { isLive, isOpen, type Work } from "../../ledger/work.ts";
import type { Draft, Event } from "../../model/events.ts";
import { Inputs } from "../cache.ts";
import type { Project } from "../project.ts";
import { bind, readBindings } from "./bindings.ts";
import type { Found } from "./find.ts";
import { appendToJournal, completeJournal } from "./journal.ts";
import { cacheState, eventFiles, loadState, type WorkState } from "./state.ts";

export interface Decision {
  drafts: Draft[];
  /** The branch's other works. The new events are ordered after theirs. */
  after?: Work[];
  /** Updates the committed ledger at once, for what must reach anyone who takes over the branch. */
  isUrgent?: boolean;
}

/** Chooses the events to record, given the work as it is under the lock. If it throws, none is. */
export type Decide = (work: Work) => Decision | Promise<Decision>;

/** Records events, and returns the work with them applied. They are on disk when it returns. */
export function record(project: Project, found: Found, decide: Decide): Promise<Work> {
  return withLock(project.root, () => recordLocked(project, found, decide));
}

/** Like `record`, for a caller that already holds the lock. */
export async function recordLocked(project: Project, found: Found, decide: Decide): Promise<Work> {
  const { root } = project;
  const state = await stateForAppend(project, found);
  const { work } = state;
  const { drafts, after = [], isUrgent = false } = await decide(work);
  const events = toEvents(drafts, [work, ...after]);
  if (events.length === 0) return work;
  const [wasLive, wereOpen] = [isLive(work), work.tasks.map(isOpen)];
  for (const event of events) apply(work, event);
  // A late event for finished work must not take the branch away from the work that followed it.
  if (wasLive || isLive(work) || !readBindings(root).has(project.branch)) {
    bind(root, project.branch, work.id, found.formerBranch);
  }
  // The committed ledger otherwise changes only when a task closes or reopens, or when the work is
  // over and no later close will update it. So a test run leaves the working tree clean.
  const publish =
    isUrgent ||
    !wasLive ||
    !isLive(work) ||
    work.tasks.some((task, index) => isOpen(task) !== (wereOpen[index] ?? true));
  appendToJournal(root, work.id, events, { publish });
  const [journal, ledger] = eventFiles(root, work.id);
  state.inputs.watchOwnWrite(journal);
  if (publish) state.inputs.watchOwnWrite(ledger);
  cacheState(root, state);
  return work;
}

/** Starts new work on the current branch. Call it with the lock held. */
export function createWork(
  { root, branch }: Project,
  start: Extract<Draft, { type: "start" }>,
  after: Work[],
): Work {
  const id = newWorkId(start.plan.title);
  const events = toEvents([start], after);
  const work = fold(id, events);
  appendToJournal(root, id, events);
  bind(root, branch, id);
  const inputs = new Inputs();
  for (const file of eventFiles(root, id)) inputs.watchOwnWrite(file);
  cacheState(root, { work, inputs, journalIsComplete: true });
  return work;
}

/**
 * The work's current state. Its journal is first given every event, so that it is enough by itself
 * if `git switch` or `git reset` takes the ledger away.
 */
async function stateForAppend(project: Project, found: Found): Promise<WorkState> {
  const { id } = found.work;
  const isHere = found.home === project.root;
  let state = isHere && found.state?.inputs.areUnchanged() ? found.state : undefined;
  state ??= await loadState(project, id);
  if (!isHere || !state?.journalIsComplete) {
    completeJournal(project.root, id, found.home);
    state = await loadState(project, id);
  }
  if (state) return state;
  throw new Refusal(
    "ledger-removed",
    `the ledger of ${id} has just been removed`,
    "run `sp status`",
  );
}

function toEvents(drafts: Draft[], works: Work[]): Event[] {
  // The counter is never behind the wall clock. That orders these events after those in ledgers
  // that cannot be seen from here, such as on the branch that this one is stacked on.
  const clock = Math.max(Date.now(), ...works.map((work) => work.clock));
  return drafts.map((draft, index) => {
    const id = Date.now().toString(36) + randomLetters(8);
    return { v: 1, id, n: clock + index + 1, ts: new Date().toISOString(), ...draft };
  });
}

function newWorkId(title: string): string {
  const words = title
    .normalize("NFKD")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["work"];
  const slug = words.join("-").slice(0, 40).replace(/-$/, "");
  return `${new Date().toISOString().slice(0, 10)}-${slug}-${randomLetters(6)}`;
}

function randomLetters(count: number): string {
  return Math.random()
    .toString(36)
    .slice(2, 2 + count);
}
