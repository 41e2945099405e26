import { bulleted } from "./text.ts";

/**
 * A problem that the user can fix. Other code goes by `code`, never by the text.
 * The message is the problem followed by the fix.
 */
export abstract class UserError extends Error {
  abstract readonly exitCode: 1 | 2;
  /** A stable name for this kind of problem, such as "ledger-damaged". */
  readonly code: string;
  /** One line, followed by one line for each detail. Line breaks in users' text are escaped. */
  readonly problem: string;
  /** What to do about it: as a rule, the command to run. */
  readonly fix: string;

  constructor(code: string, problem: string, fix: string, details: string[] = []) {
    const text = bulleted(problem, details);
    super([text, fix].filter(Boolean).join(details.length > 0 ? "\n" : "; "));
    this.code = code;
    this.problem = text;
    this.fix = fix;
  }
}

/** A rule is not met, or a ledger or config cannot be read. */
export class Refusal extends UserError {
  readonly exitCode = 1;
}

/** The command cannot be carried out as it was typed. */
export class UsageError extends UserError {
  readonly exitCode = 2;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed call, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
