import { listOf } from "../words.ts";
import type { RunPlan } from "./plan.ts";
import { AS_IT_IS, Lab, type Subject } from "./proof/lab.ts";
import type { CommandResult, Seen } from "./results.ts";

export interface Execution {
  /** Swap files in the checkout itself, and not in a copy. */
  inPlace: boolean;
  /** Copy the working tree as it is, and not the commit. */
  uncommitted?: boolean;
  /** The whole environment of the commands. */
  env: NodeJS.ProcessEnv;
  /** Gets a line before each step: which task, which step. */
  onProgress: (line: string) => void;
  /** Gets the commands' output as it comes. */
  onOutput?: (chunk: Buffer) => void;
}

export async function execute(facts: Subject, plan: RunPlan, execution: Execution): Promise<CommandResult[]> {
  if (plan.commands.length === 0) return [];
  return Lab.with(facts, plan, execution, async (lab) => {
    const jobs = plan.commands.map((command) => ({ command, label: `${whose(plan, command)}, as it is` }));
    const controls = await lab.runAll(AS_IT_IS, jobs);
    return plan.commands.map(
      (command, index): CommandResult => ({ command, control: controls[index] as Seen, trials: [] }),
    );
  });
}

function whose({ trials }: RunPlan, command: string): string {
  const ids = trials.filter((trial) => trial.command === command).map(({ id }) => id);
  return ids.length > 0 ? `Task ${listOf(ids)}` : "the suite";
}
