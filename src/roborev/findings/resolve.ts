import type { ReviewFinding } from "../../model/roborev.ts";
import type { Comment } from "../daemon/schemas.ts";
import type { Reported } from "../reviews/parse.ts";
import { placeOf } from "./policy.ts";

// roborev has one `closed` flag for a whole review, and asks no reason for it. What became of each finding is read
// from that flag and the comments, so that it needs no ledger and a gate can ask the daemon for it.

export interface Answer {
  id: string;
  how: "fixed" | "waived";
  /** A waiver's reason, or the files that a fix changed. */
  text: string;
  /** The review was closed with it. */
  isLast: boolean;
}

/** All that bears on whether a review's findings are resolved. */
export interface Circumstances {
  findings: Reported[];
  closed: boolean;
  /** When the review finished. */
  at: string | undefined;
  /** Oldest first. They outlive a rerun of the review. */
  comments: Comment[];
  /** The `compact` review that took this one in. */
  compact: { job: number; blocks: boolean } | undefined;
  /** The files that differ from what was reviewed; undefined where that commit is gone. Asking may cost a git call. */
  changedSince: () => string[] | undefined;
  /** Every file that the branch changes, from the repository's root. */
  files: string[];
  /** Whether every commit of the branch has a review. */
  isCovered: boolean;
  /** The findings that the last checkpoint saw fixed. */
  wereFixed: string[];
}

export const COMMENTER = "sp";
const LAST = ", which closes the review";
const ANSWER = new RegExp(
  `^Finding (f-[0-9a-f]+) is (fixed|waived)(${LAST})? \\([^)]*\\): (\\S[^]*)`,
);

export function formatAnswer(
  { id, how, text, isLast }: Answer,
  task: number | undefined,
  commit: string,
): string {
  return `Finding ${id} is ${how}${isLast ? LAST : ""} (${task ? `Task ${task}, ` : ""}commit ${commit}): ${text}`;
}

function parseAnswer({ response }: Comment): Answer | undefined {
  const [, id, how, last, text] = ANSWER.exec(response) ?? [];
  return id && text
    ? { id, how: how as Answer["how"], text, isLast: last !== undefined }
    : undefined;
}

export type Resolved = ReviewFinding & Reported;

/** What became of each finding. */
export function resolve(review: Circumstances): Resolved[] {
  const all = review.comments.flatMap((comment) => parseAnswer(comment) ?? []);
  const own = all.filter(({ id }) => review.findings.some((finding) => finding.id === id));
  // Whoever reopens a review rejects the answers that closed it.
  const answers = review.closed ? own : own.slice(own.findLastIndex(({ isLast }) => isLast) + 1);
  return review.findings.map((finding) => {
    const answer = answers.findLast(({ id }) => id === finding.id);
    return {
      ...finding,
      ...(answer ? answered(finding, answer, review) : unanswered(finding, review)),
    };
  });
}

type Outcome = Pick<ReviewFinding, "state" | "reason">;
export const UNDONE = "its fix is no longer on the branch";

function answered(finding: Reported, { how, text }: Answer, review: Circumstances): Outcome {
  if (how === "waived") return { state: "waived", reason: text };
  const changed = review.changedSince();
  const file = fileOf(finding, review.files.concat(text.split(", ")));
  const isUndone =
    changed && (changed.length === 0 || (file && text.includes(file) && !changed.includes(file)));
  return isUndone ? { state: "open", reason: UNDONE } : { state: "fixed" };
}

function unanswered(finding: Reported, review: Circumstances): Outcome {
  const { closed, compact, at } = review;
  if (!closed) return { state: "open" };
  if (compact?.blocks) return { state: "moved", reason: `into compact job ${compact.job}` };
  const remark = review.comments.findLast(
    (comment) =>
      !parseAnswer(comment) &&
      comment.response.trim() &&
      !(Date.parse(comment.created_at ?? "") < Date.parse(at ?? "")),
  );
  const waiver: Outcome | undefined = remark && {
    state: "waived",
    reason: `${remark.responder}: ${remark.response}`,
  };
  // `roborev fix` and `roborev refine` sign their comments so. A person's comment says more than a later commit does.
  if (waiver && !remark?.responder.startsWith("roborev-")) return waiver;
  if (hasLaterFix(finding, review)) return { state: "fixed" };
  if (compact)
    return { state: "waived", reason: `roborev's compact job ${compact.job} did not confirm it` };
  return (
    waiver ?? { state: "closed", reason: "closed in roborev with no comment and no later fix" }
  );
}

function hasLaterFix(finding: Reported, review: Circumstances): boolean {
  const changed = review.changedSince();
  if (!changed) return review.wereFixed.includes(finding.id);
  const file = fileOf(finding, review.files.concat(changed));
  return review.isCovered && (file ? changed.includes(file) : changed.length > 0);
}

/** The one of these files that a finding is in. A reviewer may give only the end of its path. */
export function fileOf(
  { location }: Pick<Reported, "location">,
  files: string[],
): string | undefined {
  const { path } = placeOf(location);
  return (
    path && (files.find((file) => file === path) ?? files.find((file) => file.endsWith(`/${path}`)))
  );
}
