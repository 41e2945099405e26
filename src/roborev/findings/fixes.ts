// A finding is fixed when its file has really changed, and a later review that was shown the faulty
// lines does not raise it again. The review of the fix alone may never have seen those lines.
import { PROSE } from "../../fs/layout.ts";
import { changedFiles } from "../../git/changes.ts";
import type { Anchor, RoborevFinding } from "../../model/roborev.ts";
import { needsReview } from "../content.ts";
import { ancestry, type Branch, rangeOver } from "../coverage/branch.ts";
import type { ReviewedFiles } from "./files.ts";
import { firstId } from "./policy.ts";

/** A finished, general review of some of the branch's commits. */
export interface LaterReview {
  job: number;
  /** Oldest first. */
  commits: string[];
  findings: RoborevFinding[];
}

export interface FixContext {
  branch: Branch;
  files: ReviewedFiles;
  /** Oldest first. */
  reviews: LaterReview[];
  /** Whether every commit of the branch has a review. */
  isCovered: boolean;
}

/** A finding that is said to be fixed. With a `reason`, the fix may be in any file. */
export interface FixClaim {
  finding: RoborevFinding;
  /** The commit whose review raised it, if this clone has that. */
  reviewed: string | undefined;
  /** The files that the branch has changed since, from the repository's root, if that is known. */
  changedSince: string[] | undefined;
  /** It was confirmed before, by a review that can no longer be matched with the branch. */
  wasConfirmed: boolean;
}

export type FixOutcome =
  | { kind: "confirmed"; commit: string | undefined }
  | { kind: "unchanged" }
  | { kind: "raised-again"; job: number }
  /** `ref` is the range that still needs a review. */
  | { kind: "unreviewed"; ref: string | undefined };

export function checkFix(claim: FixClaim, context: FixContext): FixOutcome {
  const { branch, files, reviews } = context;
  const { finding, changedSince } = claim;
  const anchor = finding.reason ? undefined : finding.anchor;
  const differsAt = (commit: string) =>
    anchor ? fileDiffers(anchor, commit, files) : anythingDiffers(claim, commit, context);
  const isTouched = anchor ? changedSince?.includes(anchor.path) : changedSince?.length !== 0;
  if (isTouched === false || !differsAt(branch.head) || isBack(finding, context))
    return { kind: "unchanged" };
  if (claim.wasConfirmed) return { kind: "confirmed", commit: finding.commit };

  const paths = anchor && [anchor.path, files.follow(anchor, branch.head).path];
  const relevant = branch.reviewable.filter(
    (commit) =>
      !paths || commit.files.some(({ path }) => paths.includes(branch.repo.prefix + path)),
  );
  const versionAt = (commit: string) =>
    paths?.map((path) => files.at(commit, path)?.content).join();
  // If the branch no longer changes the file, there are no faulty lines left to show a reviewer.
  if (!relevant[0] || (paths && versionAt(branch.base) === versionAt(branch.head))) {
    const commit = relevant.at(-1)?.id;
    return context.isCovered
      ? { kind: "confirmed", commit }
      : { kind: "unreviewed", ref: undefined };
  }
  for (const { job, commits, findings } of reviews.toReversed()) {
    if (!commits.includes(relevant[0].id) || findings.includes(finding)) continue;
    const earlier = ancestry(branch, commits.at(-1) ?? "");
    const shown = relevant.filter(({ id }) => earlier.has(id)).map(({ id }) => id);
    const commit = shown.at(-1);
    // A version from before the fault also differs from the faulty one.
    const isLater = earlier.has(claim.reviewed ?? "") || shown.length === relevant.length;
    if (!commit || !isLater || !shown.every((id) => commits.includes(id))) continue;
    if (!differsAt(commit)) continue;
    const isRaised = findings.some((other) => firstId(other) === firstId(finding));
    if (!isRaised) return { kind: "confirmed", commit };
    if (shown.length === relevant.length) return { kind: "raised-again", job };
    break;
  }
  return { kind: "unreviewed", ref: rangeOver(branch, relevant) };
}

/** Whether a finding's file has really changed: in more than comments and spacing. */
export function fileDiffers(anchor: Anchor, commit: string, files: ReviewedFiles): boolean {
  const file = files.follow(anchor, commit);
  // The faulty lines may themselves be a comment.
  return file.content !== anchor.content || (anchor.hasComment === true && !file.has(anchor));
}

function anythingDiffers(claim: FixClaim, commit: string, { branch, files }: FixContext): boolean {
  const { reviewed, changedSince, finding } = claim;
  if (!reviewed) return true;
  const paths = changedFiles(branch.repo, reviewed, commit)
    .flatMap(({ path }) => (needsReview(path) ? branch.repo.prefix + path : []))
    .filter((path) => changedSince?.includes(path) ?? true);
  // With no reason given, a finding in no file needs a change to what was reviewed, or to code.
  const counts = (path: string) =>
    finding.reason ||
    !PROSE.test(path) ||
    files.at(branch.base, path)?.content !== files.at(reviewed, path)?.content;
  return paths.some(
    (path) => counts(path) && files.at(reviewed, path)?.content !== files.at(commit, path)?.content,
  );
}

/** Whether a fix had removed the faulty lines, and a later commit has put them back. */
function isBack({ anchor, commit }: RoborevFinding, { branch, files }: FixContext): boolean {
  if (!anchor || !commit || !branch.commits.has(commit)) return false;
  return !files.follow(anchor, commit).has(anchor) && files.follow(anchor, branch.head).has(anchor);
}
