import type { Config } from "../../model/config.ts";
import type { Rules } from "../../model/events.ts";
import type { Plan, PlannedTask } from "../../model/plan.ts";
import { findTask, type PlanChange, type Task, type Work } from "../work.ts";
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
  const hasProgress = task.tally.runs > 0 || task.tally.reviews > 0 || task.ruling !== null;
  return hasProgress && task.title !== planned.title;
}

const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);
const code = (command: string | null): string => `\`${command ?? "none"}\``;
const changeIf = (when: boolean, text: string, easier = false): PlanChange[] =>
  when ? [{ text, easier }] : [];

/** Every difference between the plan in the ledger and this one. None means no drift. */
export function comparePlans(work: Work, plan: Plan): PlanChange[] {
  const { title, testCommand, spec, path } = work.plan;
  const dropped =
    spec?.requirements.filter(
      ({ id }) => !plan.spec?.requirements.some((kept) => kept.id === id),
    ) ?? [];
  return [
    ...changeIf(path !== plan.path, `the plan moved to ${plan.path}`),
    ...changeIf(title !== plan.title, `the plan was retitled "${plan.title}"`),
    ...changeIf(
      testCommand !== plan.testCommand,
      `Test command changed from ${code(testCommand)} to ${code(plan.testCommand)}`,
      testCommand !== null,
    ),
    ...changeIf(spec?.path !== plan.spec?.path, `the spec is now ${plan.spec?.path ?? "none"}`),
    ...changeIf(
      spec?.path === plan.spec?.path && !isSame(specText(spec), specText(plan.spec)),
      "the spec was edited",
    ),
    ...dropped.flatMap(({ id }) => changeIf(true, `requirement ${id} is no longer in the spec`)),
    ...plan.tasks.flatMap((planned) => compareTasks(findTask(work, planned.id), planned)),
    ...work.tasks
      .slice(plan.tasks.length)
      .flatMap(({ id, title }) => changeIf(true, `Task ${id} "${title}" removed`, true)),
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
  if (!task) return changeIf(true, `${name} "${next.title}" added`);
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
    ...changeIf(
      task.title !== next.title,
      `${name} retitled "${next.title}"${replaced ? "; its evidence no longer counts" : ""}`,
      replaced,
    ),
    ...changeIf(
      task.risk !== next.risk,
      `${name}: risk changed from ${task.risk} to ${next.risk}`,
      isLower(next.risk, task.risk),
    ),
    ...changeIf(
      task.testFirst !== next.testFirst,
      `${name}: test-first turned ${testFirst}`,
      !next.testFirst,
    ),
    ...changeIf(
      task.verify !== next.verify,
      `${name}: Verify changed from ${code(task.verify)} to ${code(next.verify)}`,
      true,
    ),
    ...changeIf(dropped.length > 0, `${name}: no longer depends on ${dropped.join(", ")}`, true),
    ...changeIf(added.length > 0, `${name}: now depends on ${added.join(", ")}`),
    ...changeIf(
      !isSame(task.covers, next.covers),
      `${name}: now covers ${next.covers.join(", ") || "none"}`,
    ),
    ...changeIf(
      task.testFirst === next.testFirst && !isSame(prose(task), prose(next)),
      `${name}: its text was edited`,
    ),
  ];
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
    ...keys.flatMap((key) =>
      changeIf(
        !isSame(work.rules[key], rules[key]),
        `${key} is now ${JSON.stringify(rules[key])}`,
        looser,
      ),
    ),
  ];
}
