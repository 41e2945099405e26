import type { Config } from "../../model/config.ts";
import type { Rules } from "../../model/events.ts";
import type { Plan, PlannedTask } from "../../model/plan.ts";
import { findTask, type PlanChange, type Task, type Work } from "../work.ts";
import {
  changeIf,
  compareDemands,
  compareSpecs,
  compareSuites,
  isSame,
  pairRetitled,
} from "./changes.ts";
import { isLower } from "./risk.ts";

export function rulesOf({ tdd, maxReviewRounds, docsDir, riskPaths, paths }: Config): Rules {
  // A ledger that lacks one of these keys must compare equal to a config that does not use it.
  const { source, only, ...others } = paths;
  const used = { ...(source.length > 0 && { source }), ...(only.length > 0 && { only }) };
  return { tdd, maxReviewRounds, docsDir, riskPaths, paths: { ...others, ...used } };
}

/** The frozen rules, plus whatever the config has made stricter. File kinds follow the config. */
export function stricterRules(frozen: Rules, config: Rules): Rules {
  const raised = Object.entries(config.riskPaths).filter(([glob, risk]) =>
    isLower(frozen.riskPaths[glob] ?? "low", risk),
  );
  return {
    ...config,
    tdd: frozen.tdd || config.tdd,
    // More rounds are stricter, because an author may accept findings only after the last one.
    maxReviewRounds: Math.max(frozen.maxReviewRounds, config.maxReviewRounds),
    riskPaths: { ...frozen.riskPaths, ...Object.fromEntries(raised) },
  };
}

/** Describes each setting in which `rules` ask for less than `than`. */
export function looserThan(rules: Rules, than: Rules): string[] {
  const looser = [];
  if (than.tdd && !rules.tdd) looser.push("tdd off");
  if (rules.maxReviewRounds < than.maxReviewRounds)
    looser.push(`maxReviewRounds ${rules.maxReviewRounds}`);
  return looser;
}

/** A task with a new title is a different task, so the evidence so far no longer applies. */
export function isReplaced(task: Task, planned: PlannedTask): boolean {
  return hasProgress(task) && task.title !== planned.title;
}

function hasProgress({ tally, ruling }: Task): boolean {
  return tally.runs > 0 || tally.reviews > 0 || ruling !== null;
}

/**
 * For each task of a plan, the work's task that it continues. Evidence is recorded by number. But
 * another tool's plan gets its numbers from sp, so there a task with no evidence yet may move.
 */
function formerTasks({ tasks }: Work, plan: Plan): (Task | undefined)[] {
  const moved = plan.format && pairRetitled(tasks, plan.tasks);
  return moved && tasks.every((task, index) => !hasProgress(task) || moved[index] === task)
    ? moved
    : plan.tasks.map((_, index) => tasks[index]);
}

/** Every difference between the plan in the ledger and this one. None means no drift. */
export function comparePlans(work: Work, plan: Plan): PlanChange[] {
  const { title, spec, path, format } = work.plan;
  const former = formerTasks(work, plan);
  const kept = new Set(former);
  const isDone = ({ id }: PlannedTask) => former[id - 1]?.status === "done";
  const stillToDo = new Set(plan.tasks.flatMap((task) => (isDone(task) ? [] : task.covers)));
  const required = new Set(plan.spec?.requirements.map(({ id }) => id));
  // A requirement that leaves the spec is reported as that.
  const isLost = (id: string) => required.has(id) && !stillToDo.has(id);
  return [
    ...changeIf(path !== plan.path, `the plan moved to ${plan.path}`),
    ...changeIf(format !== plan.format, `the plan is now in the format of ${plan.format ?? "sp"}`),
    ...changeIf(title !== plan.title, `the plan was retitled "${plan.title}"`),
    ...compareSuites(work.plan, plan),
    ...compareSpecs(spec, plan.spec),
    ...plan.tasks.flatMap((planned, index) => compareTasks(former[index], planned, isLost)),
    ...work.tasks
      .filter((task) => !kept.has(task))
      .flatMap(({ id, title }) => changeIf(true, `Task ${id} "${title}" removed`, true)),
  ];
}

/** `isLost` says that no task that is still to be done covers a requirement. */
function compareTasks(
  task: Task | undefined,
  next: PlannedTask,
  isLost: (id: string) => boolean,
): PlanChange[] {
  const name = `Task ${next.id}`;
  if (!task) return changeIf(true, `${name} "${next.title}" added`);
  const replaced = isReplaced(task, next);
  const dropped = task.depends.filter((id) => !next.depends.includes(id));
  const added = next.depends.filter((id) => !task.depends.includes(id));
  // Giving a requirement to a task that is already done would make it done with no work.
  const isDoneForFree =
    task.status === "done" && !replaced && next.covers.some((id) => !task.covers.includes(id));
  const moved = [...task.covers, ...next.covers].filter(
    (id) => task.covers.includes(id) !== next.covers.includes(id),
  );
  return [
    ...changeIf(
      task.title !== next.title,
      `${name} retitled "${next.title}"${replaced ? "; its evidence no longer counts" : ""}`,
      replaced,
    ),
    ...changeIf(task.id !== next.id, `Task ${task.id} "${next.title}" is now ${name}`),
    ...compareDemands(task, next),
    ...changeIf(dropped.length > 0, `${name}: no longer depends on ${dropped.join(", ")}`, true),
    ...changeIf(added.length > 0, `${name}: now depends on ${added.join(", ")}`),
    ...changeIf(
      !isSame(task.covers, next.covers),
      `${name}: now covers ${next.covers.join(", ") || "none"}`,
      isDoneForFree || moved.some(isLost),
    ),
  ];
}

function compareShipped(work: Work, { id, shippedIn }: PlannedTask): PlanChange[] {
  const what = shippedIn
    ? `was done in ${shippedIn}`
    : "is open again: no earlier work has done it as it is now";
  return changeIf(findTask(work, id)?.shippedIn !== shippedIn, `Task ${id} ${what}`);
}

/** A sync that changed nothing can supply the reason that an earlier event lacks. */
export function reasonAfter({ syncs }: Work, index: number): string | undefined {
  return (
    syncs.slice(index + 1).find(({ changes, reason }) => reason && changes.length === 0)?.reason ??
    undefined
  );
}

/** Everything that a sync to these terms would change. */
export function compareTerms(
  work: Work,
  { plan, rules }: { plan: Plan; rules: Rules },
): PlanChange[] {
  const keys = Object.keys(work.rules) as (keyof Rules)[];
  const looser = looserThan(rules, work.rules).length > 0;
  return [
    ...comparePlans(work, plan),
    ...plan.tasks.flatMap((task) => compareShipped(work, task)),
    ...keys.flatMap((key) =>
      changeIf(
        !isSame(work.rules[key], rules[key]),
        `${key} is now ${JSON.stringify(rules[key])}`,
        looser,
      ),
    ),
  ];
}
