import { Refusal, UsageError } from "../../errors.ts";
import type { Task } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { reviewableContent } from "../content.ts";
import { FIX_REVERTED } from "../current-reviews.ts";
import { Daemon } from "../daemon/client.ts";
import { fetchReviews } from "../fetch-reviews.ts";
import { describeUncommitted } from "../findings/describe.ts";
import { groupFindings } from "../findings/policy.ts";
import { changesFrom } from "../records/history.ts";
import { localQuery, uncommittedFiles } from "./context.ts";
import { type CheckpointContext, recordReviews, tasksToRecord } from "./record.ts";
import { waitForReviews, whyUnfinished } from "./wait.ts";

/** Gets every commit of the branch reviewed, and records the findings. */
export async function runCheckpoint(context: CheckpointContext, task?: Task, baseFlag?: string) {
  const { checkout, current } = context;
  const daemon = await Daemon.open();
  const query = localQuery(checkout, current, baseFlag);
  const { branch, policy } = query;
  const uncommitted = uncommittedFiles(checkout, current, task);
  const isCommitted = uncommitted.length === 0;
  if (!current && branch.commits.size === 0 && isCommitted) {
    const fix = "commit your work, or pass `--base <ref>`";
    throw new Refusal("no-commits", "this branch has no commit of its own to review", fix);
  }
  // Uncommitted work fails the checkpoint whatever the reviews say, so there is no point waiting.
  const found = await (isCommitted
    ? waitForReviews(daemon, query, checkout)
    : fetchReviews(daemon, query));
  for (const { live, findings } of found.reviews) {
    if (live?.closed && findings.some(({ reason }) => reason === FIX_REVERTED))
      await daemon.setClosed(live.id, false);
  }
  await recordReviews(context, daemon, branch, found, task?.id);

  const unfinished = whyUnfinished(found, checkout.root);
  const problems: string[] = [];
  if (!isCommitted)
    problems.push(`${describeUncommitted(uncommitted)}; commit, then run \`sp checkpoint\` again`);
  else if (unfinished) problems.push(...unfinished.problems, unfinished.fix);
  const findings = groupFindings(found.reviews, policy);
  const jobs = [...found.reviews.map(({ job }) => job), ...found.pending.map(({ id }) => id)];
  return {
    ok: problems.length === 0 && findings.blockers.length === 0,
    commit: branch.head,
    reviewableCount: branch.reviewable.length,
    jobs: [...new Set(jobs)],
    uncovered: found.uncovered.map(({ commit }) => commit.id),
    problems,
    ...findings,
  };
}

/** Lets the work continue without a checkpoint. Returns the reason as it was recorded. */
export async function skipCheckpoint(context: CheckpointContext, text: string, task?: Task) {
  const { checkout, current } = context;
  if (!current) {
    const problem = "a skip is recorded in the ledger, and there is no work here";
    throw new UsageError("no-work", problem, "tell the user instead");
  }
  const reason = redactorFor(checkout.root).prose(text);
  const content = reviewableContent(current.tree.snapshot.changes);
  await current.append((work, { reviewed }) => {
    const tasks = tasksToRecord(work, task?.id);
    return { kind: "skip", tasks, reason, seen: changesFrom(reviewed, content) };
  });
  return reason;
}
