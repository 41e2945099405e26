import type { Facts } from "./facts.ts";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** What the gate will run. It follows from the facts alone, so every job that has the same facts has the same plan. */
export interface RunPlan {
  commands: string[];
}

export interface Scope {
  /** Only this share of the distinct commands. */
  shard?: Shard;
  /** In a merge queue only Verify and the suite run again. */
  queue?: boolean;
}

export function planRuns(facts: Facts, { shard }: Scope): RunPlan {
  const verifies = facts.tasks.flatMap((task) => (task.status === "done" && task.verify) || []);
  const commands = [...new Set([facts.config.testCommand ?? [], verifies].flat())];
  return { commands: commands.filter((_, index) => !shard || index % shard.count === shard.index - 1) };
}
