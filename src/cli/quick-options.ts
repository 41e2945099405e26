import { portableCommand } from "../redaction/commands.ts";
import type { QuickOptions } from "../workspace/steps/quick-plan.ts";
import type { Flags } from "./call.ts";

/** The flags with which `sp quick` and `sp sync` set up a quick task. */
export function quickOptions(root: string, { testCmd, risk, tdd }: Flags): QuickOptions {
  return { verify: testCmd && portableCommand(testCmd, root), risk, noTddReason: tdd };
}
