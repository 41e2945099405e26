import type { Finding } from "../model/finding.ts";
import type { RecordedReview } from "../model/roborev.ts";
import { plural } from "../text.ts";
import { CI_JOB } from "./ci/combine.ts";
import { describeFinding, describeJobs, howToRespond, parenthesize } from "./findings/describe.ts";
import {
  groupFindings,
  type ListedFinding,
  parseLocation,
  type ReviewPolicy,
  withoutRepeats,
} from "./findings/policy.ts";
import type { CheckpointHistory } from "./records/history.ts";

export const CHECKPOINT_FIX = "Run `sp checkpoint`, and commit the ledger if that changes it";

export interface JudgedReviews {
  findings: Finding[];
  /** The jobs, and how many of their findings are open and waived. */
  summary: string;
  /** Every finding of the reviews. */
  reviewed: ListedFinding[];
}

/**
 * Turns reviews and skips into the gate's findings. `prefix` is the path from the repository's
 * root, where a reviewer's paths start, to the project. `otherwise` says what a maintainer can do.
 */
export function judgeReviews(
  reviews: RecordedReview[],
  history: Pick<CheckpointHistory, "origins" | "skips">,
  policy: ReviewPolicy,
  prefix: string,
  otherwise = "",
): JudgedReviews {
  const groups = groupFindings(reviews, policy);
  const blockers = withoutRepeats(groups.blockers);
  const waived = groups.waived.filter(({ waivedWith }) =>
    groups.waived.every(({ id }) => id !== waivedWith),
  );
  const locate = ({ id, location, anchor }: ListedFinding) => {
    const { line, ...named } = parseLocation(location);
    const path = anchor?.path || named.path;
    const inProject = path?.startsWith(prefix) && { path: path.slice(prefix.length), line };
    return { ...history.origins.get(id), ...inProject };
  };
  const sourceOf = ({ job }: ListedFinding) =>
    job === CI_JOB ? "roborev's review in CI" : `roborev job ${job}`;
  const findings: Finding[] = [];
  for (const finding of blockers) {
    const heading = `${sourceOf(finding)} has an open finding${parenthesize(finding.reason)}`;
    const message = `${heading}: ${describeFinding(finding)}`;
    const fix =
      finding.job === CI_JOB
        ? howToAnswerInCi(finding) + otherwise
        : `Either ${howToRespond(finding.id)}; then commit the ledger`;
    findings.push({ rule: "roborev-open", level: "block", message, fix, ...locate(finding) });
  }
  for (const { reason, work, tasks } of history.skips) {
    const message = `A roborev checkpoint was skipped, and none has finished since: ${reason}`;
    const [fix, task] = [CHECKPOINT_FIX + otherwise, tasks.at(-1)];
    findings.push({ rule: "roborev-uncovered", level: "block", message, fix, work, task });
  }
  for (const finding of [...withoutRepeats(waived), ...withoutRepeats(groups.fixedElsewhere)]) {
    const what = finding.state === "fixed" ? "is said to be fixed elsewhere" : "was waived";
    const heading = `A finding of ${sourceOf(finding)} ${what}`;
    const message = `${heading}: ${finding.reason} (${describeFinding(finding)})`;
    const fix = "Decide whether you accept the reason";
    findings.push({ rule: "exception", level: "warn", message, fix, ...locate(finding) });
  }
  const jobs = reviews.flatMap(({ job }) => (job === CI_JOB ? [] : job)).sort((a, b) => a - b);
  const counts =
    `${plural(blockers.length, "blocking finding")} open, ` +
    `${withoutRepeats(waived).length} waived`;
  const isInCi = reviews.some(({ job }) => job === CI_JOB);
  const summary = isInCi ? counts : `${jobs.length > 0 ? describeJobs(jobs) : "no job"}; ${counts}`;
  return { findings, summary, reviewed: groups.all };
}

function howToAnswerInCi({ anchor, location, severity }: ListedFinding): string {
  if (!anchor?.path) return "Push a fix";
  const { line, endLine } = parseLocation(location);
  const lines = anchor.lines ? `:${[line, endLine].filter(Boolean).join("-")}` : "";
  const place = anchor.path + lines;
  const quoted = /^[\w./:@-]+$/.test(place) ? place : `'${place.replaceAll("'", "'\\''")}'`;
  const flag = severity === "critical" || severity === "unknown" ? " --severity critical" : "";
  return `Push a fix, or run \`sp respond ${quoted}${flag} --waive "<why>"\` and commit the ledger`;
}
