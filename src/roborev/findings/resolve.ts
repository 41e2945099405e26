// roborev has only one `closed` flag for a whole review, and it needs no reason. sp works out each
// finding's state from that flag and the review's comments, so this also works without a ledger.
import type { RoborevFinding } from "../../model/roborev.ts";
import type { JobComment } from "../daemon/schemas.ts";
import { type FindingAnswer, parseAnswer } from "../reviews/answers.ts";
import type { ReportedFinding } from "../reviews/parse.ts";
import { parseLocation } from "./policy.ts";

/** Everything that decides whether a review's findings are resolved. */
interface ReviewContext {
  findings: ReportedFinding[];
  closed: boolean;
  /** When the review finished. */
  at: string | undefined;
  /** Oldest first. roborev keeps them when the review is rerun. */
  comments: JobComment[];
  /** The `roborev compact` review that replaced this one. */
  compact: { job: number; blocks: boolean } | undefined;
  /** The files changed since the review, or undefined if its commit is gone. May run git. */
  changedSince: () => string[] | undefined;
  /** Every file that the branch changes, relative to the repository's root. */
  files: string[];
  /** Whether every commit of the branch has a review. */
  isCovered: boolean;
  /** The ids of the findings that the last checkpoint recorded as fixed. */
  recordedAsFixed: string[];
}

export type ResolvedFinding = RoborevFinding & ReportedFinding;
type Resolution = Pick<RoborevFinding, "state" | "reason">;

export const FIX_REVERTED = "its fix is no longer on the branch";

export function resolveFindings(review: ReviewContext): ResolvedFinding[] {
  const all = review.comments
    .flatMap((comment) => parseAnswer(comment.response) ?? [])
    .filter(({ id }) => review.findings.some((finding) => finding.id === id));
  // Reopening a review rejects the answers that closed it.
  const answers = review.closed ? all : all.slice(all.findLastIndex((one) => one.closesReview) + 1);
  return review.findings.map((finding) => {
    const answer = answers.findLast(({ id }) => id === finding.id);
    const resolution = answer ? answered(finding, answer, review) : unanswered(finding, review);
    return { ...finding, ...resolution };
  });
}

function answered(
  finding: ReportedFinding,
  answer: FindingAnswer,
  review: ReviewContext,
): Resolution {
  const { state, text } = answer;
  if (state === "waived") return { state, reason: text };
  const changed = review.changedSince();
  const file = fileOf(finding, review.files.concat(text.split(", ")));
  const isReverted =
    changed && (changed.length === 0 || (file && text.includes(file) && !changed.includes(file)));
  return isReverted ? { state: "open", reason: FIX_REVERTED } : { state };
}

function unanswered(finding: ReportedFinding, review: ReviewContext): Resolution {
  const { closed, compact, at } = review;
  if (!closed) return { state: "open" };
  if (compact?.blocks) return { state: "moved", reason: `into compact job ${compact.job}` };
  const predatesReview = (time?: string | null) => Date.parse(time ?? "") < Date.parse(at ?? "");
  const comment = review.comments.findLast(
    (one) => !parseAnswer(one.response) && one.response.trim() && !predatesReview(one.created_at),
  );
  const waiver: Resolution | undefined = comment && {
    state: "waived",
    reason: `${comment.responder}: ${comment.response}`,
  };
  // A person's comment explains more than a later commit does. The comments of `roborev fix` and
  // `roborev refine`, whose names have this prefix, do not.
  if (waiver && !comment?.responder.startsWith("roborev-")) return waiver;
  if (hasLaterFix(finding, review)) return { state: "fixed" };
  if (compact)
    return { state: "waived", reason: `roborev's compact job ${compact.job} did not confirm it` };
  if (waiver) return waiver;
  return { state: "closed", reason: "closed in roborev with no comment and no later fix" };
}

function hasLaterFix(finding: ReportedFinding, review: ReviewContext): boolean {
  const changed = review.changedSince();
  if (!changed) return review.recordedAsFixed.includes(finding.id);
  const file = fileOf(finding, review.files.concat(changed));
  return review.isCovered && (file ? changed.includes(file) : changed.length > 0);
}

/** Which of these files a finding is in. A reviewer may give only the end of the path. */
export function fileOf({ location }: ReportedFinding, files: string[]): string | undefined {
  const { path } = parseLocation(location);
  if (!path || files.includes(path)) return path;
  return files.find((file) => file.endsWith(`/${path}`));
}
