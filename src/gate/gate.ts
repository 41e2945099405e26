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
  /** `isNeeded` says that the verdict hangs on an approval, so that it is worth waiting for GitHub. */
  readPull?: (isNeeded: boolean) => Promise<Pull>;
}

/** The one gate, behind both `sp gate` and the Action. */
export async function runGate(facts: Facts, sources: Sources): Promise<Verdict> {
  const { shard, queue, commandsOnly } = sources;
  const isWhole = !queue && !commandsOnly;
  const plan = planRuns(facts, { shard, queue });
  const ran = await sources.run(plan);
  // Reviews are read last, so that one given or withdrawn while the tests ran is seen.
  const roborev = isWhole ? await checkRoborev(facts, sources.roborev) : null;
  const seen = { shard, queue, commandsOnly, plan, ...ran, roborev };
  const alone = judge(facts, seen);
  if (!isWhole || !sources.readPull) return withoutSecrets(alone, process.env);
  const isStale = alone.findings.some(
    ({ rule, level }) => rule === "stale-review" && level === "block",
  );
  const pull = await sources.readPull(isStale || approvalDemand(facts) !== null);
  return withoutSecrets(judge(facts, { ...seen, pull }), process.env);
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] =
    /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count || count > MAX_SHARDS) {
    throw new UsageError(
      `a shard is written i/n, such as 2/3, with i from 1 to n and n up to ${MAX_SHARDS}; not "${text}"`,
    );
  }
  return { index, count };
}
