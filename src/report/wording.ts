import type { Verdict } from "../gate/judge.ts";
import type { Proof } from "../gate/rules/runs.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import type { Reading } from "../model/run.ts";
import { plural } from "../text.ts";

// Plain text that the terminal and the Markdown reports share.

export type VerdictFinding = Verdict["findings"][number];

export const PROOF_LABELS: Record<Proof, string> = {
  proven: "proven",
  partial: "partly proven",
  weak: "weak proof",
  failed: "proof failed",
  exempt: "no proof needed",
  "not-checked": "not checked",
};

export const PROOF_COLOURS = {
  proven: "green",
  partial: "yellow",
  weak: "yellow",
  failed: "red",
  exempt: "dim",
  "not-checked": "yellow",
} as const;

export const REVIEWERS = { self: "the author", agent: "another agent", user: "the user" };

export function describeResult({
  outcome,
  exit,
  counts: tests,
}: Pick<Reading, "outcome" | "counts"> & { exit?: number | null }): string {
  // A run counts as passed if its only failures are not the change's.
  const excused = tests?.failed ? `, and ${tests.failed} failed for another reason` : "";
  const words = {
    passed: tests ? `${plural(tests.passed, "test")} passed${excused}` : "passed",
    failed: tests?.failed ? `${plural(tests.failed, "test")} failed` : "a test failed",
    "did-not-load": tests?.failed
      ? `${plural(tests.failed, "test")} used code that does not exist`
      : "the tests did not load",
    "no-tests": "no test ran",
    "not-runnable": "the command could not be run",
    "timed-out": "timed out",
    unknown: "failed",
  };
  return `${words[outcome]}${exit ? ` (exit ${exit})` : ""}`;
}

export function describeTestFirst({ testFirst }: TaskSummary): string {
  return {
    "test-first": "test-first",
    replayed: "replayed on the old code",
    off: "test-first off",
    "no-source": "no source changed",
    missing: "no failing run recorded",
  }[testFirst];
}

export function describeReview({ review, risk }: TaskSummary): string {
  if (!review) return risk === "low" ? "none needed" : "none";
  const by = REVIEWERS[review.by];
  if (review.approved) return `approved by ${by}`;
  return review.accepted
    ? `${by} found problems, which were accepted`
    : `changes requested by ${by}`;
}

export function formatDuration(ms: number): string {
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function findingsAt(
  { findings }: Verdict,
  level: VerdictFinding["level"],
): VerdictFinding[] {
  return findings.filter((finding) => finding.level === level);
}

/** Moves each rule's first finding to the front, so that many of one kind cannot hide the rest. */
export function oneOfEachRuleFirst<One extends VerdictFinding>(findings: One[]): One[] {
  const firsts = new Set(
    new Map(findings.toReversed().map((finding) => [finding.rule, finding])).values(),
  );
  return [
    ...findings.filter((finding) => firsts.has(finding)),
    ...findings.filter((finding) => !firsts.has(finding)),
  ];
}

/** Groups the findings that have the same fix, so that the fix is printed once. */
export function groupByFix(findings: VerdictFinding[]): [VerdictFinding, ...VerdictFinding[]][] {
  const groups = new Map<string, [VerdictFinding, ...VerdictFinding[]]>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.rule, finding.level, finding.fix]);
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()];
}

/** A finding's file and line, or null if its text already gives them. */
export function locationOf({ path, line, message, details = [] }: VerdictFinding): string | null {
  if (path === undefined) return null;
  const location = line ? `${path}:${line}` : path;
  return [message, ...details].some((words) => words.includes(location)) ? null : location;
}

/** Says what a partial verdict covers. Null for a complete one. */
export function describeScope({ rules, shard }: Verdict): string | null {
  const share = shard && `only shard ${shard.index} of ${shard.count} of the commands ran`;
  if (rules === "commands")
    return `${share ?? "only the commands ran"}; the report job gives the verdict`;
  return share ?? (rules === "queue" ? "in a merge queue, only the tests are re-run" : null);
}

export function thingsToReview(warnings: number): string {
  return `${plural(warnings, "thing")} to review`;
}
