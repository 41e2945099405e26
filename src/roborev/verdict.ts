import type { Finding } from "../model/finding.ts";
import type { RecordedReview } from "../model/roborev.ts";
import { plural } from "../text.ts";
import { describeFinding, describeJobs, howToRespond } from "./findings/describe.ts";
import { type Listed, type Policy, placeOf, sortFindings } from "./findings/policy.ts";
import type { History } from "./records/history.ts";

export const CHECKPOINT_FIX = "Run `sp checkpoint`, and commit the ledger if that changes it";

export interface Given {
  reviews: RecordedReview[];
  history: History;
  policy: Policy;
  /** From the repository's root, where a reviewer's paths start, to the project's. */
  prefix: string;
}

/** The gate's findings on reviews and skips, whether the daemon or the ledger told of them. */
export function judgeReviews({ reviews, history, policy, prefix }: Given): Finding[] {
  const { blockers, waived } = sortFindings(reviews, policy);
  const where = ({ id, location }: Listed) => {
    const { path, line } = placeOf(location);
    return {
      ...history.origins.get(id),
      ...(path?.startsWith(prefix) && { path: path.slice(prefix.length), line }),
    };
  };
  return [
    ...blockers.map(
      (finding): Finding => ({
        rule: "roborev-open",
        level: "block",
        message: `roborev job ${finding.job} has an open finding${finding.reason ? ` (${finding.reason})` : ""}: ${describeFinding(finding)}`,
        fix: `Either ${howToRespond(finding.id)}; then commit the ledger`,
        ...where(finding),
      }),
    ),
    ...history.skips.map(
      ({ reason, work, tasks }): Finding => ({
        rule: "roborev-uncovered",
        level: "block",
        message: `A roborev checkpoint was skipped, and none has finished since: ${reason}`,
        fix: CHECKPOINT_FIX,
        work,
        task: tasks.at(-1),
      }),
    ),
    ...waived.map(
      (finding): Finding => ({
        rule: "exception",
        level: "warn",
        message: `A finding of roborev job ${finding.job} was waived: ${finding.reason} (${describeFinding(finding)})`,
        fix: "Decide whether the reason holds",
        ...where(finding),
      }),
    ),
  ];
}

export function tally({ reviews, policy }: Given): string {
  const { blockers, waived } = sortFindings(reviews, policy);
  const jobs =
    reviews.length > 0
      ? describeJobs(reviews.map(({ job }) => job).sort((a, b) => a - b))
      : "no job";
  return `${jobs}; ${plural(blockers.length, "blocking finding")} open, ${waived.length} waived`;
}
