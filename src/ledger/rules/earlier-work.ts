// A plan can be shipped in several pull requests. Each is a work with a ledger of its own, so that
// two can be open at once, and a later work learns from the earlier ones' ledgers what is done.

import type { Plan, PlannedTask } from "../../model/plan.ts";
import { unarchivedPath } from "../../model/plan-queries.ts";
import { isOpen, planOf, type Work } from "../work.ts";
import {
  changeIf,
  compareDemands,
  compareSpecs,
  compareSuites,
  pairRetitled,
  pairTasks,
} from "./changes.ts";
import { compareItems } from "./items.ts";
import { completePlan } from "./settings.ts";

export function isSameFile(one: Pick<Plan, "path">, other: Pick<Plan, "path">): boolean {
  return (
    one.path !== null &&
    other.path !== null &&
    unarchivedPath(one.path) === unarchivedPath(other.path)
  );
}

/** Texts, one of which is in the ledger of every work on this plan or its spec. */
export function mentionsOf({ path, spec }: Pick<Plan, "path" | "spec">): string[] {
  // Only the end of an OpenSpec path survives the move to the archive.
  const paths = [path && unarchivedPath(path).replace(/^(?:.*\/)?changes\//, ""), spec?.path];
  return paths.flatMap((one) => (one ? JSON.stringify(one).slice(1) : []));
}

/** The finished works on this plan, oldest first. A file may be reused for an unrelated plan. */
export function finishedWorksOn(plan: Plan, works: Work[]): Work[] {
  return works
    .filter((work) => work.finished && !work.abandoned && isSameFile(work.plan, plan))
    .filter((work) => work.plan.title === plan.title || countSameTasks(work.tasks, plan) > 0)
    .sort((a, b) => a.start.n - b.start.n);
}

/** How many of a plan's tasks have the title and text of one of the `old` ones. */
export function countSameTasks(old: PlannedTask[], { tasks }: Plan): number {
  const textOf = ({ doneWhen, notes, files }: PlannedTask) =>
    JSON.stringify([doneWhen, notes, files]);
  return pairTasks(old, tasks).filter(
    (task, index) => task && textOf(task) === textOf(tasks[index] as PlannedTask),
  ).length;
}

/**
 * For each task, the id of the work that did it, unless it has gained items or requirements since.
 */
export function shippedTasks(plan: Plan, works: Work[]): (string | undefined)[] {
  const shipped: (string | undefined)[] = plan.tasks.map(() => undefined);
  for (const work of finishedWorksOn(plan, works)) {
    for (const [index, old] of pairTasks(work.tasks, plan.tasks).entries()) {
      const task = plan.tasks[index] as PlannedTask;
      if (old?.status !== "done" || old.shippedIn) continue;
      const hasGrown =
        compareItems(old, task).added.length > 0 ||
        task.covers.some((id) => !old.covers.includes(id));
      if (!hasGrown) shipped[index] = work.id;
    }
  }
  return shipped;
}

/** Marks the tasks that other works did. One that `current` has itself worked on stays its own. */
export function withShipped(plan: Plan, others: Work[], current?: Work): Plan {
  const shipped = shippedTasks(plan, others);
  const tasks = plan.tasks.map((task, index) => {
    const own = current?.tasks[index];
    const isOwn =
      own && (own.closedAt.length > 0 || own.reopenedAt > 0 || own.tally.runs > 0 || own.ruling);
    return { ...task, shippedIn: isOwn ? undefined : shipped[index] };
  });
  return { ...plan, tasks };
}

/** What a plan that is being started could be compared with. */
export interface History {
  /** Other works that mention the plan or its spec. */
  works: Work[];
  /** The ids of those that the base branch does not have yet. */
  unmerged: Set<string>;
  /** The plan as the base branch has it, or failing that its spec. Each only if approved. */
  basePlan?: Plan;
  baseSpec?: Plan["spec"];
}

/** Each way in which a plan asks for less than a version that was approved and is not yet done. */
export function cutsIn(plan: Plan, { works, unmerged, basePlan, baseSpec }: History): string[] {
  const against = (old: Plan) => cutsFrom(old, plan, works);
  // An earlier work on this branch has already answered for how its plan differs from the base's.
  const previous = works
    .filter((work) => unmerged.has(work.id) && isSameFile(work.plan, plan) && work.finished)
    .sort((a, b) => a.start.n - b.start.n)
    .at(-1);
  if (previous) return against(planOf(previous));
  // A cut that one of the merged works already has was explained in that pull request.
  const [first = [], ...others] = finishedWorksOn(plan, works).map((work) => against(planOf(work)));
  const sinceWorks = first.filter((cut) => others.every((cuts) => cuts.includes(cut)));
  const isSpecDone = works.some(
    (work) => work.plan.spec?.path === baseSpec?.path && work.finished && !work.tasks.some(isOpen),
  );
  const sinceBase = basePlan
    ? against(completePlan(basePlan, plan))
    : baseSpec && !isSpecDone
      ? easier(compareSpecs(baseSpec, plan.spec))
      : [];
  return [...new Set([...sinceBase, ...sinceWorks])];
}

function cutsFrom(old: Plan, next: Plan, works: Work[]): string[] {
  const shipped = shippedTasks(old, works);
  const toDo = new Set(old.tasks.filter((_, index) => !shipped[index]));
  if (toDo.size === 0) return [];
  const pairs = pairRetitled(old.tasks, next.tasks);
  const kept = new Set(pairs);
  const covered = new Set(next.tasks.flatMap((task) => task.covers));
  const linked = new Set([...toDo].flatMap((task) => task.covers));
  const unlinked = (next.spec?.requirements ?? []).filter(
    ({ id }) => linked.has(id) && !covered.has(id),
  );
  return easier([
    ...compareSuites(old, next),
    ...compareSpecs(old.spec, next.spec),
    ...unlinked.flatMap(({ id }) => changeIf(true, `no task covers ${id} any more`, true)),
    ...[...toDo].flatMap((task) =>
      changeIf(!kept.has(task), `Task ${task.id} "${task.title}" removed`, true),
    ),
    ...pairs.flatMap((task, index) =>
      task && toDo.has(task) ? compareDemands(task, next.tasks[index] as PlannedTask) : [],
    ),
  ]);
}

function easier(changes: ReturnType<typeof changeIf>): string[] {
  return changes.filter((change) => change.easier).map(({ text }) => text);
}
