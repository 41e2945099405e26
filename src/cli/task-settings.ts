import type { TaskSettings } from "../model/plan.ts";
import { portableCommand } from "../redaction/commands.ts";
import { redactorFor } from "../redaction/redactor.ts";
import type { Flags } from "./call.ts";

/** The flags that set up a quick task, or a task of another tool's plan. */
export function taskSettings(root: string, { testCmd, risk, tdd }: Flags): TaskSettings {
  return {
    ...(testCmd && { verify: portableCommand(testCmd, root) }),
    ...(risk && { risk }),
    ...(tdd && { noTddReason: redactorFor(root).prose(tdd) }),
  };
}
