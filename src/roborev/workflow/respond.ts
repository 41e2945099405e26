import { Refusal, UsageError } from "../../errors.ts";
import { findTask } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { listOf } from "../../text.ts";
import { Daemon } from "../daemon/client.ts";
import { type BranchReviews, fetchReviews, type ReviewQuery } from "../fetch-reviews.ts";
import {
  describeFinding,
  describeUncommitted,
  howToRespond,
  parenthesize,
} from "../findings/describe.ts";
import {
  firstId,
  groupFindings,
  isBlocking,
  isUnresolved,
  type ReviewPolicy,
} from "../findings/policy.ts";
import type { ResolvedFinding } from "../findings/resolve.ts";
import { formatAnswer, isReason } from "../reviews/answers.ts";
import { type LocalCheckout, localQuery, uncommittedFiles } from "./context.ts";
import { type CheckpointContext, recordReviews, tasksToRecord } from "./record.ts";
import { waitForReviews, whyUnfinished } from "./wait.ts";

const MAX_REASON = 800;

export interface Response {
  state: "fixed" | "waived";
  /** A waiver needs one, and so does a fix that is not in the finding's file. */
  reason: string | undefined;
  base: string | undefined;
}

/** Answers a finding, and with it the other reviews' findings that are the same. */
export async function respondToFinding(
  context: CheckpointContext,
  typedId: string,
  { state, reason: typed, base }: Response,
) {
  const { checkout, current } = context;
  const reason = typed === undefined ? undefined : checkedReason(typed, checkout.root);
  const daemon = await Daemon.open();
  const query = localQuery(checkout, current, base);
  const { branch, history, policy } = query;
  let found = await fetchReviews(daemon, query);
  const { id } = findFinding(found, typedId).finding;
  const origin = history.origins.get(id);
  const task =
    current &&
    ((origin?.work === current.work.id && origin.task) || tasksToRecord(current.work).at(-1));
  const before = groupFindings(found.reviews, policy).unresolved.map((one) => one.id);
  if (state === "fixed") {
    const owner = current && task ? findTask(current.work, task) : undefined;
    const uncommitted = uncommittedFiles(checkout, current, owner);
    if (uncommitted.length > 0) throw notFixed(id, describeUncommitted(uncommitted));
    const attempt = await confirmFix(daemon, { ...query, newFix: { id, reason } }, found, checkout);
    if (attempt.refusal) {
      // The review that refused the fix has findings of its own, which must not get lost.
      await recordReviews(context, daemon, branch, await fetchReviews(daemon, query), task);
      throw attempt.refusal;
    }
    found = attempt.found;
  } else {
    const { finding } = findFinding(found, id);
    Object.assign(finding, { state, reason, commit: branch.head, waivedWith: undefined });
    found.spreadWaivers();
  }

  const isAnswered = (one: ResolvedFinding) =>
    one.id === id || (before.includes(one.id) && !isUnresolved(one, policy));
  for (const review of found.reviews) {
    const answered = review.findings.filter(isAnswered);
    if (answered[0])
      await postAnswers(daemon, review, answered, { task, policy, head: branch.head });
  }
  const { review, finding } = findFinding(found, id);
  if (!review.live)
    checkout.warn(`job ${review.job} ran on another machine, so only the ledger has this answer`);
  await recordReviews(context, daemon, branch, found, task);
  const [closed, commit] = [review.live?.closed ?? false, finding.commit ?? branch.head];
  const findings = groupFindings(found.reviews, policy);
  return { id, state, job: review.job, closed, commit, task, ...findings };
}

/** Returns a reason as it may be stored and shown. */
export function checkedReason(typed: string, root: string): string {
  const reason = redactorFor(root).prose(typed);
  if (reason.length > MAX_REASON) {
    const problem = `the reason is over ${MAX_REASON} characters long`;
    throw new UsageError("reason-too-long", problem, "shorten it");
  }
  if (isReason(reason)) return reason;
  const fix = "say in a few words why, for whoever reviews the pull request";
  throw new UsageError("reason-not-words", `"${reason}" is not a reason`, fix);
}

async function postAnswers(
  daemon: Daemon,
  { live, findings }: BranchReviews["reviews"][number],
  answered: ResolvedFinding[],
  { task, policy, head }: { task: number | undefined; policy: ReviewPolicy; head: string },
): Promise<void> {
  if (!live) return;
  // A review closes with its last blocking finding, or with its last note if none blocks.
  const listed = findings.filter(({ isReplaced }) => !isReplaced);
  const blocking = listed.filter((one) => isBlocking(one, policy));
  const deciding = blocking.length > 0 ? blocking : listed;
  const closes = live.closed !== undefined && !deciding.some((one) => isUnresolved(one, policy));
  // A waiver is stated once, where it was given, so that it can be taken back there.
  const stated = answered.filter(({ waivedWith }) => !waivedWith);
  for (const [index, { id, state, reason, commit = head }] of stated.entries()) {
    const closesReview = closes && index === stated.length - 1;
    const answer = { id, reason, commit, closesReview };
    await daemon.comment(
      live.id,
      formatAnswer({ ...answer, state: state === "fixed" ? state : "waived" }, task),
    );
  }
  if (!closes || stated.length === 0) return;
  await daemon.setClosed(live.id, true);
  live.closed = true;
}

/** Waits for the review that a fix needs, and says why the fix does not count if it does not. */
async function confirmFix(
  daemon: Daemon,
  query: ReviewQuery & Required<Pick<ReviewQuery, "newFix">>,
  before: BranchReviews,
  checkout: LocalCheckout,
): Promise<{ found: BranchReviews; refusal?: Refusal }> {
  const { id, reason } = query.newFix;
  const { finding, review } = findFinding(before, id);
  const isUnchanged = ({ unconfirmed }: BranchReviews) => unconfirmed.get(id)?.kind === "unchanged";
  const unchanged = (job: number) => {
    const path = reason ? undefined : finding.anchor?.path;
    const why = `no commit has changed ${path ?? "anything"} since job ${job}`;
    return notFixed(id, `${why}, apart from comments and spacing`, reason === undefined);
  };
  if (isUnchanged(await fetchReviews(daemon, query))) throw unchanged(review.job);

  const found = await waitForReviews(daemon, query, checkout);
  const unfinished = whyUnfinished(found, checkout.root);
  const problem = `${id} cannot be marked fixed yet:`;
  if (unfinished) {
    const refusal = new Refusal("fix-not-reviewed", problem, unfinished.fix, unfinished.problems);
    return { found, refusal };
  }
  const same = groupFindings(found.reviews, query.policy).unresolved.filter(
    (one) => firstId(one) === firstId(finding),
  );
  const last = same.at(-1);
  if (!last && !found.unconfirmed.has(id)) return { found };
  const raised =
    last && last.id !== id ? [`job ${last.job} raised it again: ${describeFinding(last)}`] : [];
  const fix = howToRespond(last?.id ?? id);
  const why = raised[0] ? raised : ["no review that was shown the faulty lines confirms the fix"];
  return { found, refusal: new Refusal("fix-not-confirmed", problem, fix, why) };
}

function notFixed(id: string, why: string, mayBeElsewhere = false): Refusal {
  const elsewhere = mayBeElsewhere ? '; if the fix is in another file, add `--reason "<why>"`' : "";
  const fix = `commit the fix, then run this again${elsewhere}`;
  return new Refusal("fix-not-committed", `${id} cannot be marked fixed yet: ${why}`, fix);
}

function findFinding(found: BranchReviews, typedId: string) {
  const id = `f-${typedId.trim().toLowerCase().replace(/^f-/, "")}`;
  const fix = "run `sp checkpoint` to list the current findings";
  for (const review of found.reviews) {
    const finding = review.findings.find((one) => one.id === id);
    if (!finding) continue;
    if (finding.state === "moved")
      throw new Refusal("finding-moved", `${id} was moved ${finding.reason}`, fix);
    return { review, finding };
  }
  const all = found.reviews.flatMap(({ findings }) => findings);
  const open = all.filter(({ state }) => state === "open").map((one) => one.id);
  const hint = parenthesize(open[0] && `open: ${listOf(open, 6)}`);
  const problem = `no review of this branch has a finding "${typedId}"${hint}`;
  throw new UsageError("unknown-finding", problem, fix);
}
