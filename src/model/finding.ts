export const RULE_IDS = [
  "no-ledger",
  "ledger-invalid",
  "unfinished",
  "traceability",
  "untraced-file",
  "stale-review",
  "rules-weakened",
  "rules-changed",
  "verify-failed",
  "suite-failed",
  "flaky",
  "base-failing",
  "no-tests-ran",
  "passes-without-change",
  "mutants-survived",
  "weak-proof",
  "untested-code",
  "tests-hidden",
  "tests-removed",
  "old-tests-changed",
  "exception",
  "approval-missing",
  "roborev-open",
  "roborev-uncovered",
  "roborev-unavailable",
  "not-checked",
] as const;
export type RuleId = (typeof RULE_IDS)[number];

/** The most severe comes first. */
export const LEVELS = ["block", "warn", "note"] as const;

/**
 * `message` and `fix` are plain text with commands in backticks. They may hold anything that a user
 * typed.
 */
export interface Finding {
  rule: RuleId;
  level: (typeof LEVELS)[number];
  message: string;
  fix: string;
  /** Null for the part of a change that no ledger records. */
  work?: string | null;
  task?: number;
  /** From the project's root. */
  path?: string;
  line?: number;
  /** Lines of output or code that show it, free of secrets. */
  details?: string[];
}

/** The flag that points a command at a work, where it is not the one that the branch is on. */
export function workFlag(works: { id: string }[], id: string): string {
  return works.length > 1 ? ` --work ${id}` : "";
}
