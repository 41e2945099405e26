import type { Config } from "../../model/config.ts";
import type { RecordedReview, ReviewFinding } from "../../model/roborev.ts";

export type Policy = Pick<Config["roborev"], "blocking" | "requireResponseForWaive">;

export function isBlocking(
  { severity }: Pick<ReviewFinding, "severity">,
  { blocking }: Policy,
): boolean {
  return severity === "unknown" || blocking.includes(severity);
}

export function isUnresolved(
  { state }: ReviewFinding,
  { requireResponseForWaive }: Policy,
): boolean {
  return state === "open" || (state === "closed" && requireResponseForWaive);
}

export type Listed = ReviewFinding & { job: number; blocking: boolean; fix?: string };

/** Every finding of these reviews, by what it means for the work. */
export function sortFindings(reviews: RecordedReview[], policy: Policy) {
  const all = reviews.flatMap(({ job, findings }) =>
    findings.map((finding): Listed => ({ ...finding, job, blocking: isBlocking(finding, policy) })),
  );
  const unresolved = all.filter((finding) => isUnresolved(finding, policy));
  const resolved = all.filter((finding) => !isUnresolved(finding, policy));
  return {
    unresolved,
    resolved,
    blockers: unresolved.filter(({ blocking }) => blocking),
    notes: unresolved.filter(({ blocking }) => !blocking),
    /** Blocking, and let through with no fix. */
    waived: resolved.filter(
      ({ blocking, state }) => blocking && (state === "waived" || state === "closed"),
    ),
  };
}

/** The file and line in a location such as "src/fee.js:12-20, in lateFee". */
export function placeOf(location: string | undefined): { path?: string; line?: number } {
  const [, path, line] =
    /^(?:\.\/)?([^:,(]+?\.\w+|[\w./-]+(?=:\d))(?::(\d+)|(?![\w./-]))/.exec(location ?? "") ?? [];
  return { path, line: line ? Number(line) : undefined };
}
