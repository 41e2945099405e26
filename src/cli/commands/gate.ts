import { execute } from "../../gate/execute.ts";
import { parseShard, runGate } from "../../gate/gate.ts";
import { gather } from "../../gate/gather.ts";
import { recentRuns } from "../../gate/recent-run.ts";
import { readStatus } from "../../git/status.ts";
import { renderTerminal } from "../../report/terminal.ts";
import { listOf } from "../../text.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson, warn } from "../output.ts";

export const run: Run = async ({ cwd, flags }) => {
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const pr =
    flags.pr === undefined
      ? undefined
      : await (await import("../../github/open-pull-request.ts")).openPull(cwd, flags.pr, warn);
  const facts = await gather({
    cwd,
    base: flags.base ?? pr?.base,
    head: pr?.head,
    description: pr?.description,
    testCommand: flags.testCmd,
  });
  const { uncommitted } = readStatus(facts.repo);
  if (uncommitted.length > 0)
    warn(`the gate judges commits, and these changes are uncommitted: ${listOf(uncommitted)}`);
  if (shard)
    warn(
      `this verdict is partial: only shard ${shard.index} of ${shard.count} of the commands runs`,
    );
  const execution = {
    inPlace: flags.inPlace ?? false,
    unconfined: flags.unconfined ?? false,
    onNotice: warn,
    onProgress: warn,
  };
  const known = recentRuns(facts.checkout, facts.config);
  const verdict = await runGate(facts, {
    shard,
    run: async (plan) => ({
      results: await execute(facts.checkout, facts.config, plan, execution, known),
    }),
    roborev: {},
    readPull: pr && ((isNeeded) => pr.read(facts, isNeeded)),
  });
  for (const run of verdict.runs) if (known.has(run.command)) run.reused = true;
  if (flags.json) sayJson(verdict);
  else say(renderTerminal(verdict, paint));
  return verdict.verdict === "pass" ? 0 : 1;
};
