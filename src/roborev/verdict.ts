import type { Finding } from "../model/finding.ts";
import type { RecordedReview } from "../model/roborev.ts";
import { plural } from "../text.ts";
import { describeFinding, describeJobs, howToRespond, parenthesize } from "./findings/describe.ts";
import {
  groupFindings,
  type ListedFinding,
  parseLocation,
  type ReviewPolicy,
} from "./findings/policy.ts";
import type { CheckpointHistory } from "./records/history.ts";

export const CHECKPOINT_FIX = "Run `sp checkpoint`, and commit the ledger if that changes it";

/**
 * Turns reviews and skips into the gate's findings, with a summary of the jobs and their findings.
 * `prefix` is the path from the repository's root, where a reviewer's paths start, to the project.
 */
export function judgeReviews(
  reviews: RecordedReview[],
  history: CheckpointHistory,
  policy: ReviewPolicy,
  prefix: string,
): { findings: Finding[]; summary: string } {
  const { blockers, waived } = groupFindings(reviews, policy);
  const locate = ({ id, location }: ListedFinding) => {
    const { path, line } = parseLocation(location);
    const inProject = path?.startsWith(prefix) && { path: path.slice(prefix.length), line };
    return { ...history.origins.get(id), ...inProject };
  };
  const findings: Finding[] = [];
  for (const finding of blockers) {
    const heading = `roborev job ${finding.job} has an open finding${parenthesize(finding.reason)}`;
    const message = `${heading}: ${describeFinding(finding)}`;
    const fix = `Either ${howToRespond(finding.id)}; then commit the ledger`;
    findings.push({ rule: "roborev-open", level: "block", message, fix, ...locate(finding) });
  }
  for (const { reason, work, tasks } of history.skips) {
    const message = `A roborev checkpoint was skipped, and none has finished since: ${reason}`;
    const [fix, task] = [CHECKPOINT_FIX, tasks.at(-1)];
    findings.push({ rule: "roborev-uncovered", level: "block", message, fix, work, task });
  }
  for (const finding of waived) {
    const heading = `A finding of roborev job ${finding.job} was waived`;
    const message = `${heading}: ${finding.reason} (${describeFinding(finding)})`;
    const fix = "Decide whether you accept the reason";
    findings.push({ rule: "exception", level: "warn", message, fix, ...locate(finding) });
  }
  const jobs = reviews.map(({ job }) => job).sort((a, b) => a - b);
  const counts = `${plural(blockers.length, "blocking finding")} open, ${waived.length} waived`;
  return { findings, summary: `${jobs.length > 0 ? describeJobs(jobs) : "no job"}; ${counts}` };
}
