import { constants } from "node:os";

/** What a shell would report for a process that `signal` ended. */
export function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** sp received a signal while a command ran. The command was ended, and has no result. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super(`interrupted by ${signal}`);
    this.exitCode = exitCodeFor(signal);
  }
}
