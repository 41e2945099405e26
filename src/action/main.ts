import { setOutput } from "@actions/core";
import { messageOf, UserError } from "../errors.ts";
import { findRoot } from "../fs/root.ts";
import { withoutSecrets } from "../gate/environment.ts";
import type { Facts } from "../gate/facts.ts";
import { runGate, type Sources } from "../gate/gate.ts";
import { findRepo } from "../git/repo.ts";
import { Interrupted } from "../runner/interrupted.ts";
import { gatherEvent } from "./checkout.ts";
import { openConversation } from "./conversation.ts";
import { readEvent, type WorkflowEvent } from "./event.ts";
import { type ActionInputs, readInputs } from "./inputs.ts";
import { log, warn, withStepLogs } from "./log.ts";
import { type Destination, fileUrls, publishFailure, publishVerdict } from "./publish.ts";
import { rerun } from "./rerun.ts";
import { collectResults, saveResults } from "./results.ts";
import { ciSource, memoryOf, reviewJob } from "./review.ts";

/** Runs the step, and returns its exit code. Every error is reported here. */
export async function main(): Promise<0 | 1> {
  const destination: Destination = {};
  try {
    const inputs = readInputs();
    const event = await readEvent(inputs);
    // GitHub also sends "edited" for a merged pull request, whose change is now part of its base.
    if (event.pull_request?.merged) {
      log("The pull request is merged, so there is nothing to check.");
      return 0;
    }
    return inputs.mode === "rerun"
      ? await rerun(inputs, event)
      : await gate(inputs, event, destination);
  } catch (error) {
    const isExpected = error instanceof UserError || error instanceof Interrupted;
    const message = withoutSecrets(
      `${isExpected ? "" : "an unexpected error stopped sp: "}${messageOf(error)}`,
      process.env,
    );
    await publishFailure(message, destination).catch((another) => warn(messageOf(another)));
    return destination.isAdvice ? 0 : 1;
  }
}

async function gate(
  inputs: ActionInputs,
  event: WorkflowEvent,
  destination: Destination,
): Promise<0 | 1> {
  const { mode, cwd, shard, roborev } = inputs;
  const request = mode === "run" || mode === "review" ? undefined : event.pull_request;
  const conversation = request && openConversation(await event.openApi(), request);
  destination.runUrl = event.runUrl;
  destination.project = findRepo(findRoot(cwd) ?? cwd)?.prefix;
  destination.conversation = inputs.comment ? conversation : undefined;
  const facts = await gatherEvent(event, inputs);
  destination.isAdvice = facts.config.gate.mode === "advise";
  if (mode === "review") return event.merge_group ? 0 : reviewJob(facts);
  const isReviewed = mode !== "run" && !event.merge_group;
  const ci = isReviewed ? await ciSource(facts, inputs, destination) : undefined;
  if (event.repositoryUrl) destination.fileUrl = fileUrls(event.repositoryUrl, facts);
  destination.canOverride = conversation !== undefined && facts.config.gate.override !== "nobody";
  const verdict = await runGate(facts, {
    shard,
    queue: event.merge_group !== undefined,
    commandsOnly: mode === "run",
    run:
      mode === "report"
        ? async () => collectResults(inputs.results, facts)
        : commandRunner(facts, inputs),
    roborev: { ...roborev, ci },
    readPull: async (isNeeded) => {
      if (conversation) return conversation.read(facts, isNeeded);
      return (await import("../github/pull-request.ts")).unreadPull(
        "this job is not about a pull request",
      );
    },
  });
  await publishVerdict(verdict, destination, memoryOf(verdict));
  return verdict.verdict === "pass" ? 0 : 1;
}

function commandRunner(
  facts: Facts,
  { mode, shard = { index: 1, count: 1 }, results: folder }: ActionInputs,
): Sources["run"] {
  return async (plan) => {
    const { execute } = await import("../gate/execute.ts");
    // The runner is thrown away after the job, so mutants need no confinement.
    const execution = { inPlace: true, unconfined: true, onNotice: log };
    const results = await withStepLogs((hooks) =>
      execute(facts.checkout, facts.config, plan, { ...execution, ...hooks }),
    );
    if (mode === "run") {
      saveResults(folder, facts, shard, results);
      setOutput("results", folder);
      setOutput("artifact", `sp-results-${shard.index}-of-${shard.count}`);
    }
    return { results };
  };
}
