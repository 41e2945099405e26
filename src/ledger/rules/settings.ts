import type { Plan, PlannedTask, TaskSettings } from "../../model/plan.ts";
import { pairRetitled } from "./changes.ts";

export function withSettings(task: PlannedTask, settings: TaskSettings): PlannedTask {
  const { verify = task.verify, risk = task.risk, noTddReason } = settings;
  const testFirst =
    noTddReason === undefined ? {} : { testFirst: false, testFirstReason: noTddReason };
  return { ...task, verify, risk, ...testFirst };
}

/**
 * Completes another tool's plan with what it has no place for: the Test command and each task's
 * settings, as `chosen` has them. `suite` is the Verify of a task that has none. Without it, such a
 * task keeps the one that it has in `chosen`.
 */
export function completePlan(
  plan: Plan,
  chosen: Pick<Plan, "testCommand" | "tasks">,
  suite?: string | null,
): Plan {
  if (!plan.format) return plan;
  const pairs = pairRetitled(chosen.tasks, plan.tasks);
  const frozen = chosen.tasks.find((task) => task.hasDefaultVerify)?.verify ?? null;
  const fallback = chosen.testCommand ?? (suite === undefined ? frozen : suite);
  const tasks = plan.tasks.map((read, index) => {
    const settings = pairs[index]?.settings;
    const task = settings ? { ...withSettings(read, settings), settings } : read;
    return task.verify === null ? { ...task, verify: fallback, hasDefaultVerify: true } : task;
  });
  return { ...plan, testCommand: chosen.testCommand, tasks };
}
