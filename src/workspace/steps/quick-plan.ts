import { defaultTask, type PlannedTask, type Risk } from "../../model/plan.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import type { PlanSource } from "../documents.ts";
import type { Project } from "../project.ts";

/** What a user can set on a quick task, which has no plan document to edit. */
export interface QuickOptions {
  verify?: string;
  risk?: Risk;
  /** Turns test-first off, for this reason. */
  noTddReason?: string;
}

export function newQuickTask({ root, config }: Project, description: string): PlannedTask {
  const title = redactorFor(root).prose(description).replace(/\s+/g, " ").trim();
  return { ...defaultTask(1, title), verify: config.testCommand, risk: "low" };
}

/** The one-task plan that the ledger records for a quick task. */
export function quickPlan({ root }: Project, task: PlannedTask, options: QuickOptions): PlanSource {
  const { verify = task.verify, risk = task.risk, noTddReason } = options;
  const testFirst =
    noTddReason === undefined
      ? {}
      : { testFirst: false, testFirstReason: redactorFor(root).prose(noTddReason) };
  const tasks = [{ ...task, verify, risk, ...testFirst }];
  const plan = { path: null, title: task.title, testCommand: null, spec: null, tasks };
  return { plan, sha: null, specSha: null };
}
