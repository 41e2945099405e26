// How two versions of a spec or a task differ, and which differences ask for less than before.

import type { Plan, PlannedTask, Spec } from "../../model/plan.ts";
import { listOf } from "../../text.ts";
import type { PlanChange } from "../work.ts";
import { compareItems } from "./items.ts";
import { isLower } from "./risk.ts";

export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);
export const changeIf = (when: boolean, text: string, easier = false): PlanChange[] =>
  when ? [{ text, easier }] : [];
const code = (command: string | null): string => `\`${command ?? "none"}\``;

export function compareSuites(old: Pick<Plan, "testCommand">, next: Plan): PlanChange[] {
  return changeIf(
    old.testCommand !== next.testCommand,
    `Test command changed from ${code(old.testCommand)} to ${code(next.testCommand)}`,
    old.testCommand !== null,
  );
}

/** Only a person can tell whether new words ask for less, so any rewording counts as easier. */
export function compareSpecs(old: Spec | null, next: Spec | null): PlanChange[] {
  return [
    ...changeIf(old?.path !== next?.path, `the spec is now ${next?.path ?? "none"}`),
    ...changeIf(
      old?.path === next?.path && !isSame(textOf(old), textOf(next)),
      "the spec was edited",
    ),
    ...lostEntries("requirement", old?.requirements ?? [], next?.requirements ?? []),
    ...lostEntries("check", checksOfKept(old, next), next?.checks ?? []),
  ];
}

function textOf(spec: Spec | null): unknown {
  const requirements = spec?.requirements.map(({ id, text }) => [id, text]);
  const checks = spec?.checks.map(({ id, covers, text }) => [id, covers, text]);
  return [spec?.title, spec?.goal, requirements, checks];
}

/** The checks of a dropped requirement go with it, which needs no second mention. */
function checksOfKept(old: Spec | null, next: Spec | null): Spec["checks"] {
  const kept = new Set(next?.requirements.map(({ id }) => id));
  return (old?.checks ?? []).filter(
    ({ covers }) => covers.length === 0 || covers.some((id) => kept.has(id)),
  );
}

/** An entry whose words are still there under another id was only renumbered. */
function lostEntries(
  noun: string,
  old: Spec["requirements"],
  next: Spec["requirements"],
): PlanChange[] {
  const now = new Map(next.map(({ id, text }) => [id, text]));
  const before = new Map(old.map(({ id, text }) => [id, text]));
  const moved = new Set(
    next.filter(({ id, text }) => before.get(id) !== text).map(({ text }) => text),
  );
  return old.flatMap(({ id, text }) => {
    const current = now.get(id);
    if (current === text || moved.has(text)) return [];
    const what =
      current === undefined
        ? `${excerpt(text)} is no longer in the spec`
        : `was reworded from ${excerpt(text, current)} to ${excerpt(current, text)}`;
    return { text: `${noun} ${id} ${what}`, easier: true };
  });
}

/** A text in quotes. If it is long, only the part where it starts to differ from `other`. */
function excerpt(text: string, other = ""): string {
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const from = same > 60 ? text.lastIndexOf(" ", same - 20) + 1 : 0;
  const part = [...text.slice(from)];
  const shown = part.length > 120 ? `${part.slice(0, 120).join("")}...` : part.join("");
  return from > 0 ? `"...${shown}"` : `"${shown}"`;
}

/** Compares what a task must show. Its title, dependencies and requirements are the caller's. */
export function compareDemands(old: PlannedTask, next: PlannedTask): PlanChange[] {
  const name = `Task ${next.id}`;
  const testFirst = next.testFirst ? "on" : `off (${next.testFirstReason})`;
  const lostItems = compareItems(old, next).lost.map(({ id, text }) =>
    excerpt(text ? `${id} ${text}` : id),
  );
  const lostFiles =
    old.risk === "high" ? old.files.filter((path) => !next.files.includes(path)) : [];
  const prose = ({ doneWhen, files, notes, testFirstReason, label }: PlannedTask) => [
    doneWhen,
    files,
    notes,
    testFirstReason,
    label,
  ];
  return [
    ...changeIf(
      old.risk !== next.risk,
      `${name}: risk changed from ${old.risk} to ${next.risk}`,
      isLower(next.risk, old.risk),
    ),
    ...changeIf(
      old.testFirst !== next.testFirst,
      `${name}: test-first turned ${testFirst}`,
      !next.testFirst,
    ),
    // The full suite still runs at the end, so a task loses nothing by getting its own command.
    ...changeIf(
      old.verify !== next.verify,
      `${name}: Verify changed from ${code(old.verify)} to ${code(next.verify)}`,
      !old.hasDefaultVerify,
    ),
    ...changeIf(lostItems.length > 0, `${name}: no longer requires ${listOf(lostItems, 6)}`, true),
    ...changeIf(
      lostFiles.length > 0,
      `${name} is high risk, and no longer lists ${listOf(lostFiles)}`,
      true,
    ),
    ...changeIf(
      old.testFirst === next.testFirst && !isSame(prose(old), prose(next)),
      `${name}: its text was edited`,
    ),
  ];
}

/**
 * For each task of `next`, the same task in an older version of the plan. Tasks may have moved, so
 * this goes by title. Tasks that share a title, as "Checkpoint" does, go by their order, or if
 * there are now more or fewer of them, by label or number.
 */
export function pairTasks<Old extends PlannedTask>(
  old: Old[],
  next: PlannedTask[],
): (Old | undefined)[] {
  const [unpaired, waiting] = [byTitle(old), byTitle(next)];
  const nameOf = ({ label, id }: PlannedTask) => label ?? id;
  return next.map((task) => {
    const [olds = [], nexts = []] = [unpaired.get(task.title), waiting.get(task.title)];
    const index =
      olds.length === nexts.length ? 0 : olds.findIndex((one) => nameOf(one) === nameOf(task));
    nexts.shift();
    return index < 0 ? undefined : olds.splice(index, 1)[0];
  });
}

function byTitle<One extends PlannedTask>(tasks: One[]): Map<string, One[]> {
  const groups = new Map<string, One[]>();
  for (const task of tasks) groups.set(task.title, [...(groups.get(task.title) ?? []), task]);
  return groups;
}

/** Like `pairTasks`, but a task that kept its place and lost its title is paired too. */
export function pairRetitled<Old extends PlannedTask>(
  old: Old[],
  next: PlannedTask[],
): (Old | undefined)[] {
  const pairs = pairTasks(old, next);
  const taken = new Set(pairs);
  return pairs.map((task, index) => task ?? (taken.has(old[index]) ? undefined : old[index]));
}
