// The gate's side of `roborev.ci: review`.
import type { Finding } from "../model/finding.ts";
import type { RoborevFinding } from "../model/roborev.ts";
import { combineReviews } from "../roborev/ci/combine.ts";
import { type CiReview, type ReviewRequest, reviewRange } from "../roborev/ci/review.ts";
import { needsReview } from "../roborev/content.ts";
import { readBranch } from "../roborev/coverage/branch.ts";
import type { CheckpointHistory } from "../roborev/records/history.ts";
import { judgeReviews } from "../roborev/verdict.ts";
import { listOf } from "../text.ts";
import { commandEnvironment, withoutSecrets } from "./environment.ts";
import type { Facts } from "./facts.ts";
import type { RoborevVerdict } from "./roborev-check.ts";
import { maintainersWay, reviewNeed, showingRules } from "./roborev-need.ts";

/** What the Action knows about the review in CI. `sp gate` on a developer's machine has none. */
export interface CiSource {
  /** Undefined if no job handed one over. */
  review: CiReview | undefined;
  /** Reads the blocking findings of earlier runs. */
  readEarlier: () => Promise<RoborevFinding[]>;
}

export function needsCiReview({ config: { roborev }, head, isInScope }: Facts): boolean {
  const hasChanges = isInScope && head.changes.some(({ path }) => needsReview(path));
  return roborev.enabled && roborev.ci === "review" && hasChanges;
}

export async function runCiReview(
  facts: Facts,
  options: Pick<ReviewRequest, "temp" | "log">,
): Promise<CiReview> {
  const { root, repo, head, config } = facts;
  const review = await reviewRange({
    ...options,
    root,
    branch: readBranch(repo, head.mergeBase, head.commit),
    showing: showingRules(facts),
    timeoutSeconds: config.roborev.timeoutSeconds,
    env: commandEnvironment(process.env),
  });
  return withoutSecrets(review, process.env);
}

export async function checkCiReview(
  facts: Facts,
  history: CheckpointHistory,
  ci: CiSource | undefined,
): Promise<RoborevVerdict> {
  const { repo, head, config } = facts;
  const review = ci?.review?.commit === head.commit ? ci.review : undefined;
  const branch = readBranch(repo, head.mergeBase, head.commit);
  const earlier = (await ci?.readEarlier()) ?? [];
  const reviews = combineReviews(branch, history, { review, earlier }, config.roborev);
  // CI reviews the whole change, so a checkpoint that the author skipped leaves no gap.
  const answered = { origins: history.origins, skips: [] };
  const otherwise = maintainersWay(facts, "");
  const judged = judgeReviews(reviews, answered, config.roborev, repo.prefix, otherwise);
  if (review && !review.failure) {
    const [path] = review.hidden;
    if (!path) {
      const summary = `CI had the whole change reviewed: ${judged.summary}.`;
      return { ...judged, standing: "verified", summary };
    }
    const message = `roborev's reviewer was not shown ${listOf(review.hidden)}`;
    const fix = `Move it to a folder that roborev does not leave out${otherwise}`;
    judged.findings.unshift({ rule: "roborev-uncovered", level: "block", message, fix, path });
    return {
      ...judged,
      standing: "not-checked",
      summary: "CI had only part of the change reviewed.",
    };
  }
  if (reviewNeed(facts).paths.length > 0) judged.findings.unshift(noReview(facts, ci, review));
  const summary = ci ? "CI has no review of this commit." : "Only CI reviews the change.";
  return { ...judged, standing: "not-checked", summary };
}

function noReview(facts: Facts, ci: CiSource | undefined, review: CiReview | undefined): Finding {
  if (!ci) {
    const message = "roborev reviews the change in CI, and that review was not run here";
    return { rule: "not-checked", level: "warn", message, fix: "See the pull request's check" };
  }
  const why = review?.failure ?? "no `review` job handed over a review of this commit";
  const first = review
    ? "Read the log of the `review` job, and re-run it. From a fork, that job gets no secrets"
    : "Read the log of the `review` job and re-run it, or add it with `sp init --github`";
  return {
    rule: "roborev-unavailable",
    level: reviewNeed(facts).level,
    message: `roborev could not review the change: ${why}`,
    fix: first + maintainersWay(facts, "push these commits to a branch of this repository"),
  };
}
