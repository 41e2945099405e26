import type { Config } from "../../model/config.ts";
import type { RecordedReview, RoborevFinding } from "../../model/roborev.ts";

export type ReviewPolicy = Pick<Config["roborev"], "blocking" | "requireResponseForWaive">;
export type ListedFinding = RoborevFinding & { job: number; blocking: boolean; fix?: string };

export function isBlocking({ severity }: Pick<RoborevFinding, "severity">, policy: ReviewPolicy) {
  return severity === "unknown" || policy.blocking.includes(severity);
}

export function isUnresolved({ state }: RoborevFinding, policy: ReviewPolicy): boolean {
  return state === "open" || (state === "closed" && policy.requireResponseForWaive);
}

/** Groups the findings of these reviews by what they mean for the work. */
export function groupFindings(reviews: RecordedReview[], policy: ReviewPolicy) {
  const all: ListedFinding[] = reviews.flatMap(({ job, findings }) =>
    findings.map((finding) => ({ ...finding, job, blocking: isBlocking(finding, policy) })),
  );
  const unresolved = all.filter((finding) => isUnresolved(finding, policy));
  const resolved = all.filter((finding) => !isUnresolved(finding, policy));
  return {
    unresolved,
    resolved,
    blockers: unresolved.filter(({ blocking }) => blocking),
    notes: unresolved.filter(({ blocking }) => !blocking),
    /** Blocking findings that were accepted without a fix. */
    waived: resolved.filter((one) => one.blocking && ["waived", "closed"].includes(one.state)),
  };
}

/** The file and line in a location such as "src/fee.js:12-20, in lateFee". */
export function parseLocation(location = ""): { path?: string; line?: number } {
  const [, path, line] =
    /^(?:\.\/)?([^:,(]+?\.\w+|[\w./-]+(?=:\d))(?::(\d+)|(?![\w./-]))/.exec(location) ?? [];
  return { path, line: line ? Number(line) : undefined };
}
