import { UsageError } from "../../errors.ts";
import { execute } from "../../gate/execute.ts";
import { gather } from "../../gate/gather.ts";
import { judge } from "../../gate/judge.ts";
import { planRuns, type Shard } from "../../gate/plan.ts";
import { renderTerminal } from "../../report/terminal.ts";
import { checkRoborev } from "../../roborev/gate.ts";
import type { Run } from "../call.ts";
import { say, sayJson, warn } from "../output.ts";

export const run: Run = async ({ cwd, flags }) => {
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const facts = gather({ cwd, base: flags.base });
  const plan = planRuns(facts, { shard });
  const roborev = await checkRoborev(facts, {});
  const results = await execute(facts, plan, { inPlace: flags.inPlace ?? false, env: process.env, onProgress: warn });
  const verdict = judge(facts, { plan, results, roborev, shard });
  if (flags.json) sayJson(verdict);
  else say(renderTerminal(verdict));
  return verdict.verdict === "pass" ? 0 : 1;
};

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new UsageError(`a shard is written i/n, such as 2/3, not "${text}"`);
  return { index, count };
}
