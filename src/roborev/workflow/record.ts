import type { Work } from "../../ledger/work.ts";
import type { Content } from "../../model/fingerprint.ts";
import { RecordedReview, type RoborevRecord } from "../../model/roborev.ts";
import { unreviewedFiles } from "../content.ts";
import { type Branch, contentAt } from "../coverage/branch.ts";
import type { Daemon } from "../daemon/client.ts";
import type { BranchReviews } from "../fetch-reviews.ts";
import { isBlocking, isUnresolved, type ReviewPolicy } from "../findings/policy.ts";
import { type CheckpointHistory, changesFrom, jobKey, uncheckedTasks } from "../records/history.ts";
import { formatSighting } from "../reviews/answers.ts";
import type { CurrentWork, LocalCheckout } from "./context.ts";

/** Where `sp checkpoint` and `sp respond` run. With no work on the branch, there is no ledger. */
export interface CheckpointContext {
  checkout: LocalCheckout;
  current?: CurrentWork & {
    /** Locks the ledger, calls `build` with its latest state, and appends the result. */
    append(
      build: (work: Work, history: CheckpointHistory) => RoborevRecord | undefined,
    ): Promise<unknown>;
  };
}

/** The closed tasks that have had no checkpoint, then the named task or else the active ones. */
export function tasksToRecord(work: Work, named?: number): number[] {
  const active = work.tasks.filter(({ status }) => status === "active").map(({ id }) => id);
  return [...new Set([uncheckedTasks(work), named ?? active].flat())];
}

export async function recordReviews(
  { checkout, current }: CheckpointContext,
  daemon: Daemon,
  branch: Branch,
  found: BranchReviews,
  task: number | undefined,
): Promise<void> {
  if (!current) return commentOnBlockers(daemon, found, checkout.config.roborev);
  const { content } = contentAt(branch, branch.head);
  await current.append((work, history) => {
    const tasks = tasksToRecord(work, task);
    const recorded = work.roborev.flatMap(({ record }) =>
      record.kind === "skip" ? [] : record.tasks,
    );
    const isNew =
      uncheckedTasks(work).length > 0 ||
      tasks.some((id) => !recorded.includes(id)) ||
      unreviewedFiles(branch.repo, branch.base, history.reviewed, content).length > 0;
    const state = { tasks, branch: checkout.branch, commit: branch.head, content, isNew };
    return checkpointRecord(found, history, state);
  });
}

/** A rerun replaces a review but keeps its comments, so these stand in for a ledger. */
async function commentOnBlockers(daemon: Daemon, found: BranchReviews, policy: ReviewPolicy) {
  for (const { live, findings } of found.reviews) {
    const blockers = findings.filter((one) => isBlocking(one, policy) && isUnresolved(one, policy));
    for (const finding of blockers)
      if (live && !live.sighted.includes(finding.id))
        await daemon.comment(live.id, formatSighting(finding));
  }
}

/**
 * The record of what changed since the last checkpoint. It is undefined if nothing did, so that a
 * repeated checkpoint leaves the tree clean. `isNew` means that the content or a task is new.
 */
export function checkpointRecord(
  found: BranchReviews,
  history: CheckpointHistory,
  state: { tasks: number[]; branch: string; commit: string; content: Content; isNew: boolean },
): RoborevRecord | undefined {
  const { tasks, branch, commit, content, isNew } = state;
  const covered = found.uncovered.length === 0 && found.pending.length === 0;
  const before = new Map(history.reviews.map((one) => [jobKey(one), JSON.stringify(one.findings)]));
  const reviews = found.reviews
    .map((review) => RecordedReview.parse(review))
    .filter((review) => before.get(jobKey(review)) !== JSON.stringify(review.findings));
  if (reviews.length === 0 && !(covered && (isNew || history.skips.length > 0))) return undefined;
  const finished = covered ? found.finished.map(({ id }) => id) : [];
  const newJobs = finished.filter((id) => reviews.some(({ job }) => job === id));
  const jobs = newJobs.length > 0 ? newJobs : finished.slice(-1);
  const seen = covered ? changesFrom(history.reviewed, content) : [];
  return { kind: "checkpoint", tasks, branch, commit, covered, jobs, seen, reviews };
}
