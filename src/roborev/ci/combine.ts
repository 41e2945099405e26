import { changedFiles } from "../../git/changes.ts";
import type { RecordedReview, RoborevFinding } from "../../model/roborev.ts";
import { reviewableContent } from "../content.ts";
import type { Branch } from "../coverage/branch.ts";
import { contentHash } from "../findings/anchor.ts";
import { ReviewedFiles } from "../findings/files.ts";
import { fileDiffers } from "../findings/fixes.ts";
import type { ReviewPolicy } from "../findings/policy.ts";
import { applyWaivers, isAtLeastAsSevere, linkRepeats } from "../findings/repeats.ts";
import type { CheckpointHistory } from "../records/history.ts";
import type { CiReview } from "./review.ts";

/** The number that stands for the review in CI, where the ledger's reviews have their jobs'. */
export const CI_JOB = 0;

/**
 * The ledger's reviews and then CI's, with the ledger's waivers applied. `earlier` has the blocking
 * findings of CI's earlier runs, since running the job again must not close them.
 */
export function combineReviews(
  { repo, base, head }: Branch,
  history: CheckpointHistory,
  { review, earlier }: { review: CiReview | undefined; earlier: RoborevFinding[] },
  policy: ReviewPolicy,
): RecordedReview[] {
  const changes = changedFiles(repo, base, head);
  const files = new ReviewedFiles(
    repo,
    changes.map(({ path }) => repo.prefix + path),
  );
  // A finding in no file is about the whole change.
  const whole = { path: "", content: contentHash("", JSON.stringify(reviewableContent(changes))) };
  const current = (review?.findings ?? []).map((one) => ({ ...one, anchor: one.anchor ?? whole }));
  const isRewritten = ({ anchor }: RoborevFinding) =>
    !!anchor?.lines && !files.follow(anchor, head).has(anchor);
  const isComplete = review !== undefined && !review.failure && review.hidden.length === 0;
  const before = earlier.map(({ id, severity, problem, location, anchor, commit }) => {
    const finding: RoborevFinding = { id, severity, problem, location, anchor, state: "open" };
    const hasChanged = anchor?.path
      ? fileDiffers(anchor, head, files)
      : anchor?.content !== whole.content;
    if (hasChanged && isComplete)
      return { ...finding, state: "fixed" as const, commit: commit ?? head };
    return { ...finding, reason: "an earlier run raised it, and no fix is confirmed" };
  });
  linkRepeats([{ findings: before }, { findings: current, isRewritten }], policy);
  const kept = before.filter(
    (old) =>
      !current.some((one) => [one.id, one.repeats].includes(old.id) && isAtLeastAsSevere(one, old)),
  );
  for (const finding of current) finding.repeats = undefined;

  const recorded = structuredClone(history.reviews);
  const rounds = [...recorded, { findings: kept }, { findings: current, isRewritten }];
  linkRepeats(rounds, policy);
  applyWaivers([{ findings: history.waivers }, ...rounds], policy);
  return [...recorded, { job: CI_JOB, ref: head, findings: [...kept, ...current] }];
}
