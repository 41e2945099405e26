import type { Facts } from "./facts.ts";
import { checksOf, type TaskCheck, unrecordedCheck } from "./task-checks.ts";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface Scope {
  /** Run only this share of the distinct commands. */
  shard?: Shard;
  /** In a merge queue, only the Verify commands and the suite run again. */
  queue?: boolean;
}

/** What the gate will run. It follows from the facts alone, so every CI job gets the same plan. */
export interface RunPlan {
  /** Each command once, with the suites first. */
  commands: string[];
  /** The full suites of all shards, with the base's first. */
  suites: string[];
  checks: TaskCheck[];
  /** Whether to run the commands only on the code as it is. */
  controlOnly: boolean;
  /** Whether only one task is being proved, so that the suite itself is not checked. */
  isOneTask?: boolean;
  /** An exact revert takes its tests with it, so they are not compared with the base's. */
  isRevert?: boolean;
}

export function planRuns(
  facts: Pick<
    Facts,
    "config" | "proposed" | "tree" | "tasks" | "checkout" | "unrecorded" | "isInScope" | "reverted"
  >,
  { shard, queue = false }: Scope,
): RunPlan {
  if (!facts.isInScope) return { commands: [], suites: [], checks: [], controlOnly: queue };
  const works = facts.tree.works.filter((work) => !work.abandoned);
  const finishes = works.flatMap((work) => work.finished ?? []);
  const named = [
    facts.config.testCommand,
    proposedSuite(facts),
    ...works.map((work) => work.plan.testCommand),
  ];
  const suites = distinct(named.some(Boolean) ? named : finishes.map(({ cmd }) => cmd));
  // If a finish gave no counts, only running its command again shows whether it runs any test.
  const uncounted = queue ? [] : finishes.filter(({ counts }) => counts === null);
  const { tasks, tree, checkout, unrecorded } = facts;
  const recorded = checksOf(tasks, tree, checkout.changes);
  const checks = recorded.concat(
    unrecordedCheck(unrecorded, tree, checkout.changes, recorded) ?? [],
  );
  const commands = distinct([
    ...suites,
    ...checks.map(({ target }) => target.command),
    ...uncounted.map(({ cmd }) => cmd),
  ]).filter((_, index) => !shard || index % shard.count === shard.index - 1);
  return {
    commands,
    suites,
    checks: checks.filter(({ target }) => commands.includes(target.command)),
    controlOnly: queue,
    ...(facts.reverted && { isRevert: true }),
  };
}

/** The suite that the change's own config names. */
export function proposedSuite({ proposed }: Pick<Facts, "proposed">): string | null {
  return proposed && "testCommand" in proposed ? proposed.testCommand : null;
}

function distinct(commands: (string | null)[]): string[] {
  return [...new Set(commands.filter((command) => command !== null))];
}
