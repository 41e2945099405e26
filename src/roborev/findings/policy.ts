import type { Config } from "../../model/config.ts";
import type { RecordedReview, RoborevFinding, RoborevRecord } from "../../model/roborev.ts";
import type { ResolvedFinding } from "./resolve.ts";

export type ReviewPolicy = Pick<Config["roborev"], "blocking" | "requireResponseForWaive">;
export type ListedFinding = RoborevFinding & { job: number; blocking: boolean; fix?: string };

export function isBlocking({ severity }: Pick<RoborevFinding, "severity">, policy: ReviewPolicy) {
  return severity === "unknown" || policy.blocking.includes(severity);
}

export function isUnresolved({ state }: RoborevFinding, policy: ReviewPolicy): boolean {
  return state === "open" || (state === "closed" && policy.requireResponseForWaive);
}

/** Whether a record has a blocking finding, or an answer to one. */
export function hasBlocker(record: RoborevRecord, policy: ReviewPolicy): boolean {
  if (record.kind === "skip") return false;
  const findings = record.reviews.flatMap((review) => review.findings);
  return record.waivers !== undefined || findings.some((one) => isBlocking(one, policy));
}

/** The id of the first finding that this one repeats, or else its own. */
export function firstId({ id, repeats }: RoborevFinding): string {
  return repeats ?? id;
}

/**
 * Keeps the latest of the findings that are the same, since its answer settles the earlier ones.
 */
export function withoutRepeats<One extends RoborevFinding>(findings: One[]): One[] {
  return [...new Map(findings.map((one) => [`${firstId(one)} ${one.severity}`, one])).values()];
}

/** Groups the findings of these reviews by what they mean for the work. */
export function groupFindings(reviews: RecordedReview[], policy: ReviewPolicy) {
  const all: ListedFinding[] = reviews.flatMap(({ job, findings }) =>
    findings.map((finding) => {
      // The rest of what the workflow keeps on a finding is not for users.
      const { isReplaced, otherwise, ...shown } = finding as ResolvedFinding;
      return { ...shown, job, blocking: isBlocking(finding, policy) };
    }),
  );
  const unresolved = all.filter((finding) => isUnresolved(finding, policy));
  const resolved = all.filter((finding) => !isUnresolved(finding, policy));
  return {
    all,
    unresolved,
    resolved,
    blockers: unresolved.filter(({ blocking }) => blocking),
    notes: unresolved.filter(({ blocking }) => !blocking),
    fixedElsewhere: resolved.filter((one) => one.blocking && one.state === "fixed" && one.reason),
    /** Blocking findings that were accepted without a fix. */
    waived: resolved.filter((one) => one.blocking && ["waived", "closed"].includes(one.state)),
  };
}

const FILE = /^(?:\.\/)?([^:,(#]+?\.\w+|[\w./-]+(?=:\d|$))(?![\w./-])/;
const LINES = /^(?::~?L?|#L|,? \(?(?:at |around )?(?:lines? |L))(\d+)(?: ?[-–] ?L?(\d+))?/i;

/** The file and lines in a location such as "src/fee.js:12-20, in lateFee". */
export function parseLocation(location = ""): { path?: string; line?: number; endLine?: number } {
  // A location may be a Markdown link.
  const text = location.replace(/^\[([^\]]+)\]\(.*?\)/, "$1");
  const file = FILE.exec(text);
  const [, line, endLine] = (file && LINES.exec(text.slice(file[0].length))) ?? [];
  const numberOf = (digits?: string) => (digits ? Number(digits) : undefined);
  return { path: file?.[1], line: numberOf(line), endLine: numberOf(endLine) };
}
