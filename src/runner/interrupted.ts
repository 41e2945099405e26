import { constants } from "node:os";

/** What a shell would report for a process that `signal` ended. */
export function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** This process was told to stop while a command ran. The command has been ended, and its run says nothing. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super(`interrupted by ${signal}`);
    this.exitCode = exitCodeFor(signal);
  }
}
