import { Refusal } from "../errors.ts";
import type { Event, EventOf } from "../model/events.ts";
import type { Plan, PlannedTask } from "../model/plan.ts";
import { mergeTerms, type Terms } from "./merge.ts";
import { gapsAtClose } from "./rules/closing.ts";
import { compareItems } from "./rules/items.ts";
import { isPass } from "./rules/runs.ts";
import { compareTerms, isReplaced } from "./rules/sync.ts";
import {
  findTask,
  isComplete,
  isOpen,
  openDependencies,
  plannedOf,
  planOf,
  type Task,
  type Work,
} from "./work.ts";

/** Replays ordered events into the state of a work. It does not judge them; the rules do. */
export function fold(id: string, [start, ...rest]: Event[]): Work {
  if (start?.type !== "start") throw damaged(id, "it does not begin with a start event");
  const { ts, n, base, branch, commit, reason } = start;
  const work: Work = {
    id,
    ...termsOf(start),
    start: { ts, n, base, branch, commit, reason },
    tasks: start.plan.tasks.map((planned) => newTask(planned, n)),
    syncs: [],
    withdrawn: [],
    roborev: [],
    finished: null,
    abandoned: null,
    clock: n,
  };
  // A quick task is active from the start.
  if (start.plan.path === null)
    for (const task of work.tasks) Object.assign(task, { status: "active", startedAt: ts });
  const syncsById = new Map<string | undefined, Terms>();
  for (const event of rest) {
    if (event.type === "sync") syncsById.set(event.id, event);
    const isConcurrent = event.type === "sync" && event.saw.length < work.syncs.length;
    if (isConcurrent) {
      const ancestor = syncsById.get(event.saw.at(-1)) ?? start;
      apply(work, {
        ...event,
        ...mergeTerms(ancestor, { plan: planOf(work), rules: work.rules }, event),
      });
    } else apply(work, event);
  }
  return work;
}

export function apply(work: Work, event: Event): void {
  work.clock = event.n;
  switch (event.type) {
    case "start":
      throw damaged(work.id, "it has a second start event");
    case "sync":
      sync(work, { ...event, plan: keepingOwnVerifies(work, event.plan) });
      break;
    case "finish":
      work.finished = isPass(event) || event.baseFailing ? event : null;
      break;
    case "abandon":
      work.abandoned = event;
      for (const task of work.tasks.filter(isOpen)) withdraw(work, task);
      break;
    case "roborev":
      work.roborev.push(event);
      break;
    default: {
      // Another worktree may have removed the task from the plan in the meantime.
      const task = findTask(work, event.task);
      if (task) applyToTask(work, task, event);
    }
  }
}

function applyToTask(work: Work, task: Task, event: Extract<Event, { task: number }>): void {
  if (event.type === "rule" && event.kind === "accept-mutants") task.mutantsAccepted = event;
  else if (event.type === "reopen") reopen(work, task, event.n);
  // Events that another worktree recorded after the task closed here are not evidence for it.
  else if (isOpen(task)) advance(work, task, event);
}

function advance(work: Work, task: Task, event: Extract<Event, { task: number }>): void {
  if (event.type === "refused") {
    task.tally.refusals++;
    return;
  }
  task.status = "active";
  task.startedAt ??= event.ts;
  if (event.type === "run") task.tally.runs = task.evidence.runs.push(event);
  if (event.type === "run" && event.setsVerify && task.hasDefaultVerify)
    Object.assign(task, withOwnVerify(task, event.cmd));
  if (event.type === "review") task.tally.reviews = task.evidence.reviews.push(event);
  if (event.type === "prove") task.evidence.replays.push(event);
  if (event.type === "rule") task.ruling = event;
  if (event.type === "rule" && event.kind === "defer") {
    task.status = "deferred";
    task.doneAt = event.ts;
    withdraw(work, task);
  }
  if (event.type === "done") {
    task.status = "done";
    task.doneAt = event.ts;
    task.closes.push(event);
    task.closedAt.push(event.n);
    task.closedBefore = openDependencies(work, task);
  }
}

/** Removes the claims of a task that was deferred, dropped or abandoned. */
function withdraw(work: Work, task: Task): void {
  if (task.risk === "high") work.withdrawn.push(...task.closes);
  task.closes = [];
}

function reopen(work: Work, task: Task, n: number): void {
  if (isOpen(task)) return;
  task.status = "active";
  task.doneAt = null;
  task.reopenedAt = n;
  task.shippedIn = undefined;
  if (task.ruling?.kind === "defer") task.ruling = null;
  work.finished = null;
}

function withOwnVerify(task: PlannedTask, verify: string): PlannedTask {
  return { ...task, verify, settings: { ...task.settings, verify }, hasDefaultVerify: undefined };
}

/** A sync from another worktree may not have seen the run that gave a task its command. */
function keepingOwnVerifies(work: Work, plan: Plan): Plan {
  const tasks = plan.tasks.map((planned) => {
    const task = findTask(work, planned.id);
    const own = task?.title === planned.title ? task.settings?.verify : undefined;
    return own && planned.hasDefaultVerify ? withOwnVerify(planned, own) : planned;
  });
  return { ...plan, tasks };
}

function sync(work: Work, event: EventOf<"sync">): void {
  const changes = compareTerms(work, event);
  const rulesChanged = JSON.stringify(work.rules) !== JSON.stringify(event.rules);
  const affected: Task[] = [];
  const grown: Task[] = [];
  if (work.plan.testCommand !== event.plan.testCommand) work.finished = null;
  const previous = work.tasks;
  work.tasks = event.plan.tasks.map((planned) => {
    const task = findTask(work, planned.id);
    if (!task || isReplaced(task, planned)) return newTask(planned, event.n);
    if (task.status === "done" && compareItems(task, planned).added.length > 0) grown.push(task);
    if (task.risk !== planned.risk || task.files.join() !== planned.files.join())
      task.plannedAt = event.n;
    // A task that was closed here stays this work's own, whatever another worktree saw.
    const shippedIn = task.closes.length > 0 ? undefined : planned.shippedIn;
    if (shippedIn !== task.shippedIn) task.status = shippedIn ? "done" : "pending";
    const { verify, risk, testFirst } = planned;
    if (
      rulesChanged ||
      verify !== task.verify ||
      risk !== task.risk ||
      testFirst !== task.testFirst
    )
      affected.push(task);
    return Object.assign(task, plannedOf(planned), { shippedIn });
  });
  for (const task of previous) if (findTask(work, task.id) !== task) withdraw(work, task);
  Object.assign(work, termsOf(event));
  const gapsOf = gapsAtClose([work], work.rules);
  const isDoneHere = (task: Task) => task.status === "done" && task.closes.length > 0;
  const reopenFor = (why: string) => (task: Task) => {
    reopen(work, task, event.n);
    changes.push({ text: `Task ${task.id} reopened: ${why}`, easier: false });
  };
  grown.filter(isDoneHere).forEach(reopenFor("it has new items"));
  affected
    .filter((task) => isDoneHere(task) && gapsOf(task).length > 0)
    .forEach(reopenFor("its evidence does not meet the new terms"));
  if (!isComplete(work)) work.finished = null;
  work.syncs.push({ id: event.id, ts: event.ts, changes, reason: event.reason });
}

function termsOf({ plan: { tasks, ...plan }, rules, sha, specSha }: EventOf<"start" | "sync">) {
  if (tasks.length === 0 || tasks.some((task, index) => task.id !== index + 1)) {
    throw damaged(`"${plan.title}"`, "its tasks are not numbered 1, 2, 3");
  }
  return { plan, rules, sha, specSha };
}

function damaged(name: string, cause: string): Refusal {
  const problem = `the ledger of ${name} is damaged: ${cause}`;
  return new Refusal("ledger-damaged", problem, "restore it from git");
}

function newTask(planned: PlannedTask, plannedAt: number): Task {
  // Node is several times slower to add this many properties after a spread.
  const progress: Omit<Task, keyof PlannedTask> = {
    status: planned.shippedIn ? "done" : "pending",
    plannedAt,
    startedAt: null,
    doneAt: null,
    closes: [],
    closedAt: [],
    closedBefore: [],
    reopenedAt: 0,
    ruling: null,
    mutantsAccepted: null,
    tally: { runs: 0, reviews: 0, refusals: 0 },
    evidence: { runs: [], replays: [], reviews: [] },
  };
  return Object.assign({}, planned, progress);
}
