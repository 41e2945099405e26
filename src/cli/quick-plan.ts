import type { Plan, PlannedTask } from "../model/plan.ts";
import { redactorFor } from "../redaction/redactor.ts";
import type { Project } from "../workspace/project.ts";
import type { Flags } from "./call.ts";
import { portableCommand } from "./command-line.ts";

/** The plan of a quick task, with what the flags change in it. */
export function quickPlan(
  { root }: Project,
  task: PlannedTask,
  { testCmd, risk, tdd }: Flags,
): Plan {
  const changed = {
    ...task,
    ...(testCmd !== undefined && { verify: portableCommand(testCmd, root) }),
    ...(risk !== undefined && { risk }),
    ...(tdd !== undefined && { testFirst: false, testFirstReason: redactorFor(root).prose(tdd) }),
  };
  return { path: null, title: task.title, testCommand: null, spec: null, tasks: [changed] };
}
