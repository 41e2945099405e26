import type { Config } from "../../model/config.ts";
import type { Rules } from "../../model/events.ts";
import type { Plan, PlannedTask } from "../../model/plan.ts";
import { findTask, type PlanChange, type Task, type Work } from "../work.ts";
import { isLower } from "./risk.ts";

export function rulesOf({ tdd, maxReviewRounds, docsDir, riskPaths, paths }: Config): Rules {
  return { tdd, maxReviewRounds, docsDir, riskPaths, paths };
}

/** Frozen rules with whatever the config has made stricter. What counts as a test or as docs follows the config. */
export function tightened(frozen: Rules, config: Rules): Rules {
  const raised = Object.entries(config.riskPaths).filter(([glob, risk]) =>
    isLower(frozen.riskPaths[glob] ?? "low", risk),
  );
  return {
    ...config,
    tdd: frozen.tdd || config.tdd,
    // More rounds are stricter: an author may accept open findings only once they are used up.
    maxReviewRounds: Math.max(frozen.maxReviewRounds, config.maxReviewRounds),
    riskPaths: { ...frozen.riskPaths, ...Object.fromEntries(raised) },
  };
}

/** The settings in which `rules` ask for less than `than`, in words. */
export function looserThan(rules: Rules, than: Rules): string[] {
  const looser = [];
  if (than.tdd && !rules.tdd) looser.push("tdd off");
  if (rules.maxReviewRounds < than.maxReviewRounds)
    looser.push(`maxReviewRounds ${rules.maxReviewRounds}`);
  return looser;
}

/** A task with a new title is another task, and evidence for the old one is none for it. */
export function isReplaced(task: Task, planned: PlannedTask): boolean {
  const hasProgress = task.tally.runs > 0 || task.tally.reviews > 0 || task.ruling !== null;
  return hasProgress && task.title !== planned.title;
}

const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);
const changed = (when: boolean, text: string, easier = false): PlanChange[] =>
  when ? [{ text, easier }] : [];

/** Every difference between the plan in the ledger and this one. None means that there is no drift. */
export function comparePlans(work: Work, plan: Plan): PlanChange[] {
  const { title, testCommand, spec, path } = work.plan;
  const dropped =
    spec?.requirements.filter(
      ({ id }) => !plan.spec?.requirements.some((kept) => kept.id === id),
    ) ?? [];
  return [
    ...changed(path !== plan.path, `the plan moved to ${plan.path}`),
    ...changed(title !== plan.title, `the plan was retitled "${plan.title}"`),
    ...changed(
      testCommand !== plan.testCommand,
      `Test command changed from \`${testCommand ?? "none"}\` to \`${plan.testCommand ?? "none"}\``,
      testCommand !== null,
    ),
    ...changed(spec?.path !== plan.spec?.path, `the spec is now ${plan.spec?.path ?? "none"}`),
    ...changed(
      spec?.path === plan.spec?.path && !isSame(specText(spec), specText(plan.spec)),
      "the spec was edited",
    ),
    ...dropped.flatMap(({ id }) => changed(true, `requirement ${id} is no longer in the spec`)),
    ...plan.tasks.flatMap((planned) => compareTasks(findTask(work, planned.id), planned)),
    ...work.tasks
      .slice(plan.tasks.length)
      .flatMap(({ id, title }) => changed(true, `Task ${id} "${title}" removed`, true)),
  ];
}

function specText(spec: Plan["spec"]): unknown {
  const requirements = spec?.requirements.map(({ id, text }) => [id, text]);
  return [
    spec?.title,
    spec?.goal,
    requirements,
    spec?.checks.map(({ id, covers, text }) => [id, covers, text]),
  ];
}

function compareTasks(task: Task | undefined, next: PlannedTask): PlanChange[] {
  const name = `Task ${next.id}`;
  if (!task) return changed(true, `${name} "${next.title}" added`);
  const replaced = isReplaced(task, next);
  const dropped = task.depends.filter((id) => !next.depends.includes(id));
  const added = next.depends.filter((id) => !task.depends.includes(id));
  const prose = ({ doneWhen, files, notes, testFirstReason }: PlannedTask) => [
    doneWhen,
    files,
    notes,
    testFirstReason,
  ];
  const testFirst = next.testFirst ? "on" : `off (${next.testFirstReason})`;
  return [
    ...changed(
      task.title !== next.title,
      `${name} retitled "${next.title}"${replaced ? "; its evidence no longer counts" : ""}`,
      replaced,
    ),
    ...changed(
      task.risk !== next.risk,
      `${name}: risk changed from ${task.risk} to ${next.risk}`,
      isLower(next.risk, task.risk),
    ),
    ...changed(
      task.testFirst !== next.testFirst,
      `${name}: test-first turned ${testFirst}`,
      !next.testFirst,
    ),
    ...changed(
      task.verify !== next.verify,
      `${name}: Verify changed from \`${task.verify ?? "none"}\` to \`${next.verify}\``,
      true,
    ),
    ...changed(dropped.length > 0, `${name}: no longer depends on ${dropped.join(", ")}`, true),
    ...changed(added.length > 0, `${name}: now depends on ${added.join(", ")}`),
    ...changed(
      !isSame(task.covers, next.covers),
      `${name}: now covers ${next.covers.join(", ") || "none"}`,
    ),
    ...changed(
      task.testFirst === next.testFirst && !isSame(prose(task), prose(next)),
      `${name}: its text was edited`,
    ),
  ];
}

/** All that a sync to these terms would change. */
export function compareTerms(
  work: Work,
  { plan, rules }: { plan: Plan; rules: Rules },
): PlanChange[] {
  const keys = Object.keys(work.rules) as (keyof Rules)[];
  const looser = looserThan(rules, work.rules).length > 0;
  return [
    ...comparePlans(work, plan),
    ...keys.flatMap((key) =>
      changed(
        !isSame(work.rules[key], rules[key]),
        `${key} is now ${JSON.stringify(rules[key])}`,
        looser,
      ),
    ),
  ];
}
