import { belongsToOtherTask } from "../../ledger/rules/claims.ts";
import type { Task, Work } from "../../ledger/work.ts";
import type { Config } from "../../model/config.ts";
import type { RecordedReview } from "../../model/roborev.ts";
import { listOf, plural } from "../../text.ts";
import { type ReviewedContent, reviewableContent, unreviewedFiles } from "../content.ts";
import { describeFinding, describeUncommitted, howToRespond } from "../findings/describe.ts";
import { groupFindings, withoutRepeats } from "../findings/policy.ts";
import {
  type CheckpointHistory,
  historyOf,
  uncheckedTasks,
  withChanges,
} from "../records/history.ts";
import { type CurrentWork, type LocalCheckout, uncommittedFiles } from "./context.ts";

/** On a busy machine or a long branch, the reviews take longer than `sp status` would wait. */
const FINISH_DEADLINE_MS = 20_000;

/** A command that may have to wait for a checkpoint. */
export type GuardedStep = { at: "done"; task: Task } | { at: "next" } | { at: "finish" };

/** How the working tree compares with the recorded checkpoints. */
interface CheckpointState {
  history: CheckpointHistory;
  uncommitted: string[];
  unreviewed: string[];
  /** The last record is a skip, and nothing has been edited since. */
  isSkipped: boolean;
}

/** What roborev still needs before this step. Each message names the command to run. */
export async function checkpointGaps(
  checkout: LocalCheckout,
  work: Work,
  tree: CurrentWork["tree"],
  step: GuardedStep,
): Promise<string[]> {
  const config = checkout.config.roborev;
  if (requirementAt(config, work, step) === "nothing") return [];
  const { base, changes } = tree.snapshot;
  const history = historyOf([...tree.works.filter(({ id }) => id !== work.id), work]);
  const task = step.at === "done" ? step.task : undefined;
  const isOtherTasks = task ? belongsToOtherTask(work, task) : () => false;
  const content = reviewableContent(changes);
  const changedSince = (earlier: ReviewedContent) =>
    unreviewedFiles(checkout.repo, base, earlier, content).filter((path) => !isOtherTasks(path));
  const { last, reviewed } = history;
  const isSkipped =
    last?.kind === "skip" && changedSince(withChanges(reviewed, last.seen)).length === 0;
  const uncommitted = uncommittedFiles(checkout, { work, tree }, task);
  const state = { history, uncommitted, unreviewed: changedSince(reviewed), isSkipped };
  const gaps = gapsOf(config, work, step, state);
  if (gaps.length > 0 || isSkipped || step.at !== "finish") return gaps;
  // To stay fast, the other steps read only the ledger. The last one also asks the daemon, in case
  // a review was reopened.
  const { tryFetchReviews } = await import("./status.ts");
  const { found } = await tryFetchReviews(checkout, { work, tree }, FINISH_DEADLINE_MS);
  return openFindingGaps(found?.reviews ?? [], config);
}

function requirementAt(config: Config["roborev"], work: Work, { at }: GuardedStep) {
  if (at === "finish" || (at === "done" && config.mode === "task")) return "checkpoint";
  if (at === "done" || config.mode !== "batch") return "nothing";
  const isBatchFull = uncheckedTasks(work, { skipCounts: true }).length >= config.batchSize;
  return isBatchFull ? "checkpoint" : "no-open-findings";
}

export function gapsOf(
  config: Config["roborev"],
  work: Work,
  step: GuardedStep,
  { history, uncommitted, unreviewed, isSkipped }: CheckpointState,
): string[] {
  const requirement = requirementAt(config, work, step);
  const open = openFindingGaps(history.reviews, config);
  if (requirement === "no-open-findings" && history.last?.kind !== "skip") return open;
  if (requirement !== "checkpoint" || isSkipped) return [];
  if (uncommitted.length === 0 && unreviewed.length === 0) return open;
  const command = `\`sp checkpoint${step.at === "done" ? ` ${step.task.id}` : ""}\``;
  const batch = `a batch of ${plural(config.batchSize, "task")} is done, and `;
  const gap =
    uncommitted.length > 0
      ? `roborev reviews commits, and ${describeUncommitted(uncommitted)}; commit, then run`
      : `no roborev checkpoint has seen this change to ${listOf(unreviewed)}; run`;
  return [`${step.at === "next" ? batch : ""}${gap} ${command}`, ...open];
}

function openFindingGaps(reviews: RecordedReview[], config: Config["roborev"]): string[] {
  return withoutRepeats(groupFindings(reviews, config).blockers).map(
    (one) => `roborev has an open finding, ${describeFinding(one)}; ${howToRespond(one.id)}`,
  );
}
