import { setOutput } from "@actions/core";
import { messageOf, Refusal, UsageError, UserError } from "../errors.ts";
import { findRoot } from "../fs/root.ts";
import { commandEnvironment, withoutSecrets } from "../gate/environment.ts";
import type { Facts } from "../gate/facts.ts";
import { runGate, type Sources } from "../gate/gate.ts";
import { findRepo } from "../git/repo.ts";
import { Interrupted } from "../runner/interrupted.ts";
import { gatherEvent } from "./checkout.ts";
import { type Event, readEvent } from "./event.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import { log, showingSteps, warn } from "./log.ts";
import { type Audience, publishFailure, publishVerdict } from "./publish.ts";
import { collectResults, saveResults } from "./results.ts";

/** Runs the step, and returns its exit code. Every error is reported here. */
export async function main(): Promise<0 | 1> {
  const audience: Audience = {};
  try {
    const inputs = readInputs();
    const event = await readEvent(inputs);
    return inputs.mode === "rerun"
      ? await rerun(inputs, event)
      : await gate(inputs, event, audience);
  } catch (error) {
    const isExplained = error instanceof UserError || error instanceof Interrupted;
    const message = withoutSecrets(
      `${isExplained ? "" : "an unexpected error stopped sp: "}${messageOf(error)}`,
      process.env,
    );
    await publishFailure(message, audience).catch((another) => warn(messageOf(another)));
    return 1;
  }
}

async function gate(inputs: Inputs, event: Event, audience: Audience): Promise<0 | 1> {
  const { mode, cwd, shard, roborev } = inputs;
  const request = mode === "run" ? undefined : event.pull_request;
  const thread =
    request && (await import("./conversation.ts")).openThread(await event.openApi(), request);
  audience.runUrl = event.runUrl;
  audience.project = findRepo(findRoot(cwd) ?? cwd)?.prefix;
  audience.thread = inputs.comment ? thread : undefined;
  const facts = gatherEvent(event, inputs);
  audience.canOverride = thread !== undefined && facts.config.gate.override !== "nobody";
  const verdict = await runGate(facts, {
    shard,
    queue: event.merge_group !== undefined,
    commandsOnly: mode === "run",
    run:
      mode === "report" ? async () => collectResults(inputs.results, facts) : runner(facts, inputs),
    roborev,
    readPull: async (isNeeded) => {
      if (thread) return thread.read(facts, isNeeded);
      return (await import("../github/pull-request.ts")).unreadPull(
        "this job is not about a pull request",
      );
    },
  });
  await publishVerdict(verdict, audience);
  return verdict.verdict === "pass" ? 0 : 1;
}

function runner(
  facts: Facts,
  { mode, shard = { index: 1, count: 1 }, results: folder }: Inputs,
): Sources["run"] {
  return async (plan) => {
    const { execute } = await import("../gate/execute.ts");
    const env = commandEnvironment(process.env);
    const results = await showingSteps((hooks) =>
      execute(facts, plan, { inPlace: true, env, ...hooks }),
    );
    if (mode === "run") {
      saveResults(folder, facts, shard, results);
      setOutput("results", folder);
      setOutput("artifact", `sp-results-${shard.index}-of-${shard.count}`);
    }
    return { results };
  };
}

async function rerun({ check }: Inputs, event: Event): Promise<0> {
  const number = (event.pull_request ?? event.issue)?.number;
  if (number === undefined)
    throw new UsageError(
      "`mode: rerun` goes with a `pull_request_review` or `issue_comment` event",
    );
  const api = await event.openApi();
  if (!api) throw new UsageError("`mode: rerun` needs the input `github-token`");
  const [{ rerunCheck }, { ApiError, isDenial }] = await Promise.all([
    import("../github/rerun.ts"),
    import("../github/api.ts"),
  ]);
  api.patient = true;
  try {
    log(await rerunCheck(api, number, check));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const remedy = isDenial(error)
      ? `; check that ${check.workflow} exists, and that this job has \`actions: write\``
      : "";
    const message = `"${check.job}" was not started again: ${error.message}${remedy}`;
    // A review of a fork's pull request gets a read-only token; a comment does not.
    if (error.status !== 403 || !event.pull_request) throw new Refusal(message);
    warn(`${message}. On a fork's pull request, comment \`/sp recheck\`.`);
  }
  return 0;
}
