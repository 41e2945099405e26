import { withSettings } from "../../ledger/rules/settings.ts";
import { defaultTask, type PlannedTask, type TaskSettings } from "../../model/plan.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import type { PlanSource } from "../documents.ts";
import type { Project } from "../project.ts";

export function newQuickTask({ root, config }: Project, description: string): PlannedTask {
  const title = redactorFor(root).prose(description).replace(/\s+/g, " ").trim();
  return { ...defaultTask(1, title), verify: config.testCommand, risk: "low" };
}

/** The one-task plan that the ledger records for a quick task. */
export function quickPlan(task: PlannedTask, settings: TaskSettings): PlanSource {
  const tasks = [withSettings(task, settings)];
  const plan = { path: null, title: task.title, testCommand: null, spec: null, tasks };
  return { plan, sha: null, specSha: null };
}
