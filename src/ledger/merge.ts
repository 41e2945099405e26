import type { Rules } from "../model/events.ts";
import type { Plan } from "../model/plan.ts";

/** What a work must meet: its plan, and the rules that were frozen for it. */
export interface Terms {
  plan: Plan;
  rules: Rules;
}

/**
 * A three-way merge, for two worktrees that each ran `sp sync` without seeing the other's. The
 * later sync (`theirs`) brings in only the fields that it changed from their common `base`.
 */
export function mergeTerms(base: Terms, ours: Terms, theirs: Terms): Terms {
  const length = Math.max(ours.plan.tasks.length, theirs.plan.tasks.length);
  const tasks = Array.from({ length }, (_, index) => {
    const [old, our, their] = [base, ours, theirs].map(({ plan }) => plan.tasks[index]);
    return old && our && their ? mergeFields(old, our, their) : mergeValue(old, our, their);
  })
    .filter((task) => task !== undefined)
    .map((task, index) => ({ ...task, id: index + 1 }));
  return {
    plan: { ...mergeFields(base.plan, ours.plan, theirs.plan), tasks },
    rules: mergeFields(base.rules, ours.rules, theirs.rules),
  };
}

function mergeValue<Value>(base: Value, ours: Value, theirs: Value): Value {
  return JSON.stringify(base) === JSON.stringify(theirs) ? ours : theirs;
}

function mergeFields<Fields extends object>(base: Fields, ours: Fields, theirs: Fields): Fields {
  const keys = Object.keys({ ...ours, ...theirs }) as (keyof Fields)[];
  return Object.fromEntries(
    keys.map((key) => [key, mergeValue(base[key], ours[key], theirs[key])]),
  ) as Fields;
}
