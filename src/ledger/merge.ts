import type { Rules } from "../model/events.ts";
import type { Plan } from "../model/plan.ts";

export interface Terms {
  plan: Plan;
  rules: Rules;
}

/**
 * Two worktrees may each sync without seeing the other's sync. The later one then brings in only what it changed from
 * the terms that it `saw`, as git does with the plan's file, and so undoes nothing of the `current` ones.
 */
export function mergeTerms(saw: Terms, current: Terms, next: Terms): Terms {
  const [before, ours, theirs] = [saw.plan.tasks, current.plan.tasks, next.plan.tasks];
  const tasks = Array.from({ length: Math.max(ours.length, theirs.length) }, (_, index) => {
    const [was, is, willBe] = [before[index], ours[index], theirs[index]];
    return was && is && willBe ? mergeFields(was, is, willBe) : pick(was, is, willBe);
  });
  const kept = tasks
    .filter((task) => task !== undefined)
    .map((task, index) => ({ ...task, id: index + 1 }));
  return {
    plan: { ...mergeFields(saw.plan, current.plan, next.plan), tasks: kept },
    rules: mergeFields(saw.rules, current.rules, next.rules),
  };
}

function pick<Value>(was: Value, is: Value, willBe: Value): Value {
  return JSON.stringify(was) === JSON.stringify(willBe) ? is : willBe;
}

function mergeFields<Fields extends object>(was: Fields, is: Fields, willBe: Fields): Fields {
  const keys = Object.keys(willBe) as (keyof Fields)[];
  return Object.fromEntries(
    keys.map((key) => [key, pick(was[key], is[key], willBe[key])]),
  ) as Fields;
}
