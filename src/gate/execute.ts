import { runCommand } from "../runner/run.ts";
import type { Facts } from "./facts.ts";
import type { RunPlan } from "./plan.ts";
import type { CommandResult } from "./results.ts";

export interface Execution {
  /** Swap files in the checkout itself, and not in a copy. */
  inPlace: boolean;
  /** The whole environment of the commands. */
  env: NodeJS.ProcessEnv;
  /** Gets a line before each step: which task, which step. */
  onProgress: (line: string) => void;
  /** Gets the commands' output as it comes. */
  onOutput?: (chunk: Buffer) => void;
}

export async function execute(
  facts: Facts,
  plan: RunPlan,
  { env, onProgress, onOutput }: Execution,
): Promise<CommandResult[]> {
  const results = [];
  for (const command of plan.commands) {
    onProgress(command);
    const { ms, reading } = await runCommand({ command, cwd: facts.root, env, onOutput });
    results.push({ command, control: { ms, outcome: reading.outcome, counts: reading.counts, why: reading.why } });
  }
  return results;
}
