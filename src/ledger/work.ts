import type { EventOf, Rules } from "../model/events.ts";
import type { Plan, PlannedTask } from "../model/plan.ts";

export type TestRun = EventOf<"run">;
export type Review = EventOf<"review">;
export type Ruling = EventOf<"rule">;
export type Close = EventOf<"done">;

export interface Evidence {
  runs: TestRun[];
  /** The results of `sp prove`. */
  replays: EventOf<"prove">[];
  reviews: Review[];
}

export interface Task extends PlannedTask {
  status: "pending" | "active" | "done" | "deferred";
  startedAt: string | null;
  doneAt: string | null;
  /** Each `done` event, with the files that it claimed. Deferring the task empties the list. */
  closes: Close[];
  /** The counters of all its `done` events, including those whose claims were withdrawn. */
  closedAt: number[];
  /** Dependencies that were still open when it last closed. Only a forged ledger has any. */
  closedBefore: number[];
  /** The counter of the event that gave it its current risk and list of files. */
  plannedAt: number;
  /** The counter of the event that last reopened it, or 0. */
  reopenedAt: number;
  /** The current acceptance of findings, or the deferral. */
  ruling: Ruling | null;
  mutantsAccepted: Ruling | null;
  tally: { runs: number; reviews: number; refusals: number };
  evidence: Evidence;
}

export interface PlanChange {
  text: string;
  /** Whether it lowers what the work must show, in which case it needs a reason. */
  easier: boolean;
}

/** The state of one plan or quick task, as its events add up. */
export interface Work {
  id: string;
  plan: Omit<Plan, "tasks">;
  sha: string | null;
  specSha: string | null;
  rules: Rules;
  start: Pick<EventOf<"start">, "ts" | "n" | "base" | "branch" | "commit" | "reason">;
  tasks: Task[];
  syncs: { id: string; ts: string; changes: PlanChange[]; reason: string | null }[];
  /**
   * `done` events of high-risk tasks that were later deferred, dropped or abandoned. Their files
   * stay high risk.
   */
  withdrawn: Close[];
  roborev: EventOf<"roborev">[];
  finished: EventOf<"finish"> | null;
  abandoned: EventOf<"abandon"> | null;
  /** The highest counter among its events. */
  clock: number;
}

/** Whether the work is in progress. */
export function isLive(work: Work): boolean {
  return !work.finished && !work.abandoned;
}

export function isOpen(task: Task): boolean {
  return task.status === "pending" || task.status === "active";
}

/** Whether the work is finished, and no task is open but those that it left for later. */
export function isComplete({ finished, tasks }: Work): boolean {
  const remaining = new Set(finished?.remaining);
  // A reopened task still claims its files, so it cannot wait.
  const canWait = (task: Task) => remaining.has(task.id) && task.closes.length === 0;
  return finished !== null && tasks.filter(isOpen).every(canWait);
}

export function findTask(work: Work, id: number): Task | undefined {
  const task = work.tasks[id - 1];
  return task?.id === id ? task : undefined;
}

export function openDependencies(work: Work, task: Task): number[] {
  return task.depends.filter((id) => {
    const other = findTask(work, id);
    return other !== undefined && isOpen(other);
  });
}

export function readyTasks(work: Work): Task[] {
  return work.tasks.filter((task) => isOpen(task) && openDependencies(work, task).length === 0);
}

/** The first ready task that is active, else the first that is ready. */
export function nextTask(work: Work): Task | undefined {
  const ready = readyTasks(work);
  return ready.find((task) => task.status === "active") ?? ready[0];
}

/** The fields of a task that come from its plan, without its progress. */
export function plannedOf(task: PlannedTask): PlannedTask {
  const { id, title, covers, verify, doneWhen, risk, testFirst, testFirstReason } = task;
  const { depends, files, notes } = task;
  const fields = { id, title, covers, verify, doneWhen, risk, testFirst, testFirstReason };
  const { label, items, settings, hasDefaultVerify, shippedIn } = task;
  return { ...fields, depends, files, notes, label, items, settings, hasDefaultVerify, shippedIn };
}

/** The plan as the ledger has it. */
export function planOf(work: Work): Plan {
  return { ...work.plan, tasks: work.tasks.map(plannedOf) };
}
