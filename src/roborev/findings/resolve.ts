// roborev has only one `closed` flag for a whole review, and it needs no reason. sp works out what
// was said about each finding from that flag and the review's comments, so this also works without
// a ledger. "fixed" is only a claim here, which fixes.ts then checks.
import type { RoborevFinding } from "../../model/roborev.ts";
import type { JobComment } from "../daemon/schemas.ts";
import { type FindingAnswer, isReason, parseAnswer } from "../reviews/answers.ts";
import type { ReportedFinding } from "../reviews/parse.ts";
import { parseLocation } from "./policy.ts";

/** Everything that decides what was said about a review's findings. */
interface ReviewContext {
  /** What the review says now. */
  findings: ReportedFinding[];
  /** What checkpoints recorded of it. A rerun replaces the review, but closes none of these. */
  recorded: RoborevFinding[];
  closed: boolean;
  /** When the review finished. */
  at: string | undefined;
  /** Oldest first. roborev keeps them when the review is rerun. */
  comments: JobComment[];
  /** The `roborev compact` review that replaced this one, with its blocking findings. */
  compact: { job: number; blockers: ReportedFinding[] } | undefined;
  isBlocking: (finding: Pick<RoborevFinding, "severity">) => boolean;
}

export interface ResolvedFinding extends RoborevFinding, ReportedFinding {
  /** A rerun has replaced the review that raised it. */
  isReplaced?: boolean;
  /** What it becomes if its fix is not confirmed, where that is not simply open. */
  otherwise?: Resolution;
}
type Resolution = Pick<ResolvedFinding, "state" | "reason" | "commit" | "otherwise">;

export function resolveFindings(review: ReviewContext): ResolvedFinding[] {
  const { findings, recorded, closed } = review;
  const isCurrent = ({ id }: { id: string }) => findings.some((finding) => finding.id === id);
  const all = review.comments.flatMap((comment) => parseAnswer(comment.response) ?? []);
  const current = all.filter(isCurrent);
  // Reopening a review rejects the answers that closed it.
  const standing = closed
    ? current
    : current.slice(current.findLastIndex((a) => a.closesReview) + 1);
  const replaced = recorded
    .filter((finding) => !isCurrent(finding) && review.isBlocking(finding))
    .map((finding): ResolvedFinding => {
      const answer = all.findLast(({ id }) => id === finding.id);
      return { ...finding, ...(answer && answered(answer)), isReplaced: true };
    });
  return replaced.concat(
    findings.map((finding) => {
      const isOwn = ({ id }: { id: string }) => id === finding.id;
      const [answer, record] = [standing.findLast(isOwn), recorded.find(isOwn)];
      const identity = { ...finding, anchor: record?.anchor, repeats: record?.repeats };
      if (answer) return { ...identity, ...answered(answer) };
      // An answer from a machine that lacks this review is only in the ledger.
      if (record?.commit && !closed && !all.some(isOwn)) return { ...identity, ...record };
      return { ...identity, ...unanswered(finding, review) };
    }),
  );
}

function answered({ state, reason, commit }: FindingAnswer) {
  return { state, reason, commit, waivedWith: undefined };
}

function unanswered(finding: ReportedFinding, review: ReviewContext): Resolution {
  const { closed, compact, at } = review;
  if (!closed) return { state: "open" };
  if (compact && isInCompact(finding, review))
    return { state: "moved", reason: `into compact job ${compact.job}` };
  const predatesReview = (time?: string | null) => Date.parse(time ?? "") < Date.parse(at ?? "");
  const comments = review.comments.filter(
    ({ responder, created_at }) => responder !== "sp" && !predatesReview(created_at),
  );
  // `roborev fix` and `roborev refine` close a review with a comment even if they changed nothing.
  const tool = comments.findLast(({ responder }) => responder.startsWith("roborev-"));
  const person = comments.findLast(
    ({ responder, response }) => !responder.startsWith("roborev-") && isReason(response),
  );
  if (person) return { state: "waived", reason: `${person.responder}: ${person.response}` };
  const closer = tool?.responder ?? (compact && `compact job ${compact.job}`);
  const otherwise: Resolution = closer
    ? { state: "open", reason: `${closer} closed its review, but no fix is confirmed` }
    : { state: "closed", reason: "closed in roborev with no reason and no confirmed fix" };
  return { state: "fixed", otherwise };
}

/** A compact review rewords findings and may drop some, so they are counted file by file. */
function isInCompact(finding: ReportedFinding, review: ReviewContext): boolean {
  const blockers = review.compact?.blockers ?? [];
  if (!review.isBlocking(finding)) return true;
  const fileOf = ({ location }: ReportedFinding) => parseLocation(location).path?.split("/").at(-1);
  const inFile = (other: ReportedFinding) => fileOf(other) === fileOf(finding);
  const own = review.findings.filter((other) => review.isBlocking(other) && inFile(other));
  return blockers.filter(inFile).length >= own.length;
}
