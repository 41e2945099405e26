/** A problem that the user can mend. The message says what is wrong, then what to run. */
export abstract class UserError extends Error {
  abstract readonly exitCode: 1 | 2;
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
