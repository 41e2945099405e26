import { Refusal, UsageError } from "../../errors.ts";
import { findTask } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { listOf } from "../../text.ts";
import { Daemon } from "../daemon/client.ts";
import { type BranchReviews, fetchReviews, type ReviewQuery } from "../fetch-reviews.ts";
import { describeUncommitted, parenthesize } from "../findings/describe.ts";
import { groupFindings, isBlocking, isUnresolved } from "../findings/policy.ts";
import { fileOf } from "../findings/resolve.ts";
import { formatAnswer } from "../reviews/answers.ts";
import { type LocalCheckout, localQuery, uncommittedFiles } from "./context.ts";
import { type CheckpointContext, recordReviews, tasksToRecord } from "./record.ts";
import { waitForReviews, whyUnfinished } from "./wait.ts";

const MAX_REASON = 800;

/** Waives a finding if `waive` gives a reason, and otherwise marks it as fixed. */
export async function respondToFinding(
  context: CheckpointContext,
  typedId: string,
  { waive, base }: { waive?: string; base?: string },
) {
  const { checkout, current } = context;
  const reason = waive && redactorFor(checkout.root).prose(waive);
  if (reason && reason.length > MAX_REASON) {
    const problem = `the reason is over ${MAX_REASON} characters long`;
    throw new UsageError("reason-too-long", problem, "shorten it");
  }
  const daemon = await Daemon.open();
  const query = localQuery(checkout, current, base);
  const { branch, history, policy } = query;
  let match = findFinding(await fetchReviews(daemon, query), typedId);
  const { id } = match.finding;
  const origin = history.origins.get(id);
  const task =
    current &&
    ((origin?.work === current.work.id && origin.task) || tasksToRecord(current.work).at(-1));
  if (!reason) {
    const owner = current && task ? findTask(current.work, task) : undefined;
    const uncommitted = uncommittedFiles(checkout, current, owner);
    if (uncommitted.length > 0) throw notFixed(id, describeUncommitted(uncommitted));
    match = await waitForFixReview(daemon, query, checkout, match);
  }

  const { found, review, finding } = match;
  const { live } = review;
  const state = reason ? "waived" : "fixed";
  Object.assign(finding, { state, reason });
  // A review closes with its last blocking finding, or with its last note if none blocks.
  const blocking = review.findings.filter((other) => isBlocking(other, policy));
  const deciding = blocking.length > 0 ? blocking : review.findings;
  const closesReview = !deciding.some((other) => isUnresolved(other, policy));
  if (live) {
    const text =
      reason ||
      (fileOf(finding, live.changedSince() ?? []) ?? "by a later commit, itself reviewed");
    const comment = formatAnswer({ id, state, text, closesReview }, task, branch.head);
    await daemon.comment(live.id, comment);
    if (closesReview) await daemon.setClosed(live.id, true);
  } else
    checkout.warn(`job ${review.job} ran on another machine, so only the ledger has this answer`);
  await recordReviews(context, branch, found, task);
  const closed = live !== undefined && (closesReview || live.closed);
  const findings = groupFindings(found.reviews, policy);
  return { id, state, job: review.job, closed, commit: branch.head, task, ...findings };
}

/** A fix needs a later commit that has been reviewed. Returns the finding as it is after that. */
async function waitForFixReview(
  daemon: Daemon,
  query: ReviewQuery,
  checkout: LocalCheckout,
  { review, finding: { id } }: ReturnType<typeof findFinding>,
) {
  const noChange = notFixed(id, `no commit has changed anything since job ${review.job}`);
  if (review.live?.changedSince()?.length === 0) throw noChange;
  const found = await waitForReviews(daemon, query, checkout);
  const unfinished = whyUnfinished(found, checkout.root);
  if (unfinished) {
    const problem = `${id} cannot be marked fixed yet:`;
    throw new Refusal("fix-not-reviewed", problem, unfinished.fix, unfinished.problems);
  }
  const match = findFinding(found, id);
  const { live, at } = match.review;
  // If this clone lacks the reviewed commit, the only sign of a later one is a later job.
  const hasLaterJob = found.finished.some(
    (job) => job.id !== live?.id && Date.parse(job.enqueued_at ?? "") >= Date.parse(at ?? ""),
  );
  if (!live?.changedSince() && !hasLaterJob) throw noChange;
  return match;
}

function notFixed(id: string, why: string): Refusal {
  const problem = `${id} cannot be marked fixed yet: ${why}`;
  return new Refusal("fix-not-committed", problem, "commit the fix, then run this again");
}

function findFinding(found: BranchReviews, typedId: string) {
  const id = `f-${typedId.trim().toLowerCase().replace(/^f-/, "")}`;
  const fix = "run `sp checkpoint` to list the current findings";
  const rerunning = [...found.pending, ...found.failedReruns];
  for (const review of found.reviews) {
    const finding = review.findings.find((one) => one.id === id);
    if (!finding) continue;
    if (finding.state === "moved")
      throw new Refusal("finding-moved", `${id} was moved ${finding.reason}`, fix);
    if (!review.live && rerunning.some((job) => job.id === review.job)) {
      const problem = `the review with ${id} is being rerun, which replaces its findings`;
      throw new Refusal("review-rerun", problem, fix);
    }
    return { found, review, finding };
  }
  const all = found.reviews.flatMap(({ findings }) => findings);
  const open = all.filter(({ state }) => state === "open").map((one) => one.id);
  const hint = parenthesize(open[0] && `open: ${listOf(open, 6)}`);
  const problem = `no review of this branch has a finding "${typedId}"${hint}`;
  throw new UsageError("unknown-finding", problem, fix);
}
