import { UsageError } from "../errors.ts";
import { withoutSecrets } from "./environment.ts";
import type { Facts } from "./facts.ts";
import { judge, type Observations, type Verdict } from "./judge.ts";
import { planRuns, type RunPlan, type Scope, type Shard } from "./plan.ts";
import { checkRoborev, type RoborevSource } from "./roborev-check.ts";
import { approvalDemand, type Pull } from "./rules/pull.ts";

const MAX_SHARDS = 256;

/** Where the gate gets what git cannot tell it. */
export interface Sources extends Scope, Pick<Observations, "commandsOnly"> {
  /** Runs the plan, or collects what other jobs saw when they ran it. */
  run: (plan: RunPlan) => Promise<Pick<Observations, "results" | "lost">>;
  roborev: RoborevSource;
  /**
   * `isNeeded` says that the verdict depends on an approval, so that it is worth waiting for
   * GitHub.
   */
  readPull?: (isNeeded: boolean) => Promise<Pull>;
}

/** Runs the gate. Both `sp gate` and the Action call this. */
export async function runGate(facts: Facts, sources: Sources): Promise<Verdict> {
  const { shard, queue, commandsOnly } = sources;
  const isWhole = !queue && !commandsOnly;
  const plan = planRuns(facts, { shard, queue });
  const ran = await sources.run(plan);
  // Reviews are read last, so that one given or withdrawn while the tests ran is seen.
  const roborev = isWhole && facts.isInScope ? await checkRoborev(facts, sources.roborev) : null;
  const observed = { shard, queue, commandsOnly, plan, ...ran, roborev };
  const withoutPull = judge(facts, observed);
  if (!isWhole || !sources.readPull) return withoutSecrets(withoutPull, process.env);
  const isStale = withoutPull.findings.some(
    ({ rule, level }) => rule === "stale-review" && level === "block",
  );
  const pull = await sources.readPull(isStale || approvalDemand(facts) !== null);
  return withoutSecrets(judge(facts, { ...observed, pull }), process.env);
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] =
    /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count || count > MAX_SHARDS) {
    throw new UsageError(
      "bad-shard",
      `"${text}" is not a shard`,
      `write it as i/n, such as 2/3, with i from 1 to n and n up to ${MAX_SHARDS}`,
    );
  }
  return { index, count };
}
