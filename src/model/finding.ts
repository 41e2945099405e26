export type RuleId =
  | "no-ledger"
  | "ledger-invalid"
  | "unfinished"
  | "traceability"
  | "untraced-file"
  | "stale-review"
  | "rules-weakened"
  | "rules-changed"
  | "verify-failed"
  | "suite-failed"
  | "no-tests-ran"
  | "passes-without-change"
  | "mutants-survived"
  | "weak-proof"
  | "untested-code"
  | "tests-hidden"
  | "old-tests-changed"
  | "exception"
  | "approval-missing"
  | "roborev-open"
  | "roborev-uncovered"
  | "roborev-unavailable"
  | "not-checked";

/**
 * `message` and `fix` are plain text with commands in backticks. They may hold anything that a user
 * typed.
 */
export interface Finding {
  rule: RuleId;
  level: "block" | "warn" | "note";
  message: string;
  fix: string;
  work?: string;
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
