import type { Task, Work } from "../../ledger/work.ts";
import type { Config } from "../../model/config.ts";
import type { RecordedReview } from "../../model/roborev.ts";
import { listOf, plural } from "../../text.ts";
import { describeFinding, howToRespond } from "../findings/describe.ts";
import { sortFindings } from "../findings/policy.ts";
import { type History, uncheckedTasks } from "../records/history.ts";

export type Moment = { at: "done"; task: Task } | { at: "next" } | { at: "finish" };

/** The working tree, set against the records. */
export interface Standing {
  history: History;
  uncommitted: string[];
  unreviewed: string[];
  /** The last record is a skip, and nothing has been edited since. */
  isSkipped: boolean;
}

/** Whether the mode asks for a checkpoint before this step, or only that no finding is open, or nothing. */
export function demandAt(
  config: Config["roborev"],
  work: Work,
  { at }: Moment,
): "checkpoint" | "answers" | "nothing" {
  if (at === "finish" || (at === "done" && config.mode === "task")) return "checkpoint";
  if (at === "done" || config.mode !== "batch") return "nothing";
  return uncheckedTasks(work, { orSkip: true }).length >= config.batchSize
    ? "checkpoint"
    : "answers";
}

export function gapsOf(
  config: Config["roborev"],
  work: Work,
  moment: Moment,
  standing: Standing,
): string[] {
  const { history, uncommitted, unreviewed, isSkipped } = standing;
  const demand = demandAt(config, work, moment);
  if (demand === "answers" && history.last?.kind !== "skip")
    return openGaps(history.reviews, config);
  if (demand !== "checkpoint" || isSkipped) return [];
  const command = `\`sp checkpoint${moment.at === "done" ? ` ${moment.task.id}` : ""}\``;
  const batch =
    moment.at === "next" ? `a batch of ${plural(config.batchSize, "task")} is done, and ` : "";
  const lack =
    uncommitted.length > 0
      ? `roborev reviews commits, and ${notCommitted(uncommitted)}; commit, then run ${command}`
      : unreviewed.length > 0 &&
        `no roborev checkpoint has seen this change to ${listOf(unreviewed)}; run ${command}`;
  return [...(lack ? [`${batch}${lack}`] : []), ...openGaps(history.reviews, config)];
}

export function notCommitted(paths: string[]): string {
  return `${listOf(paths)} ${paths.length > 1 ? "are" : "is"} not committed`;
}

export function openGaps(reviews: RecordedReview[], config: Config["roborev"]): string[] {
  return sortFindings(reviews, config).blockers.map(
    (finding) =>
      `roborev has an open finding, ${describeFinding(finding)}; ${howToRespond(finding.id)}`,
  );
}
