import { totalmem } from "node:os";
import type { Job } from "../sandbox/pool.ts";
import { type FunctionCheck, isOpen } from "./function-check.ts";

const MUTANT_MEMORY_MB = Math.min(4096, totalmem() / 2 ** 21);

/** The time that may be spent on functions, and the limits and progress line of each run. */
export class Budget {
  private readonly endsAt: number;
  private readonly checks: FunctionCheck[];

  constructor(seconds: number, checks: FunctionCheck[]) {
    this.endsAt = Date.now() + seconds * 1000;
    this.checks = checks;
  }

  get isSpent(): boolean {
    return Date.now() >= this.endsAt;
  }

  /** A mutant may loop forever. `usualMs` is how long the command takes without one, if known. */
  job(step: string, command: string, usualMs = Infinity): Job {
    const left = this.checks.filter(isOpen).length;
    const secondsLeft = Math.max(0.001, (this.endsAt - Date.now()) / 1000);
    return {
      command,
      label: `Changed functions (${left} of ${this.checks.length} left), ${step}`,
      timeoutSeconds: Math.min((4 * usualMs) / 1000 + 5, secondsLeft),
      memoryLimitMb: MUTANT_MEMORY_MB,
    };
  }
}
