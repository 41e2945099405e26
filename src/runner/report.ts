import type { Reading } from "../model/run.ts";
import { Failure } from "./failure.ts";

export type Counts = NonNullable<Reading["counts"]>;

/**
 * Parses one runner's output. It is called with a new report for each run of that runner, and
 * returns a function that receives the lines. Lines have no colour codes or trailing spaces, and
 * the last one is `END`.
 */
export type Reader = (report: Report) => (line: string) => void;

/** No real output contains this line, because control characters are removed. */
export const END = "\0";
export const MAX_NAMES = 50_000;
export const NO_TESTS: Counts = { passed: 0, failed: 0, skipped: 0 };

/** The results of one run of one runner, from its first line to its summary. */
export class Report {
  readonly runner: string;
  begun = false;
  ended = false;
  /** Null when the runner gives no numbers. */
  counts: Counts | null = null;
  /** Whether more tests may have passed than it counts. */
  mayOmitPasses = false;
  readonly passed: string[] = [];
  readonly skipped: string[] = [];
  readonly failed = new Map<string, Failure>();
  readonly loadErrors: Failure[] = [];
  /** Receives the lines after the summary, for a runner that explains its failures there. */
  afterSummary: ((line: string) => void) | undefined;

  constructor(runner: string) {
    this.runner = runner;
  }

  /**
   * Call this at a line that only this runner prints. From there to the summary, anything that
   * looks like another runner's output is treated as text printed by a test.
   */
  begin(): void {
    this.begun = true;
  }

  pass(name: string): void {
    if (this.passed.length < MAX_NAMES) this.passed.push(name);
  }

  skip(name: string): void {
    if (this.skipped.length < MAX_NAMES) this.skipped.push(name);
  }

  /** Runners name a failed test several times. Only the first failure of each name is kept. */
  fail(name: string, failure = new Failure()): Failure {
    if (!this.failed.has(name) && this.failed.size < MAX_NAMES) this.failed.set(name, failure);
    return failure;
  }

  didNotLoad(failure = new Failure()): Failure {
    if (this.loadErrors.length < MAX_NAMES) this.loadErrors.push(failure);
    return failure;
  }

  /** The counts of the tests named so far, for a runner that prints none. */
  named(): Counts {
    return { passed: this.passed.length, failed: this.failed.size, skipped: this.skipped.length };
  }

  end(counts: Counts | null): void {
    this.ended = true;
    this.counts = counts;
  }

  /** Under a formatter that sp does not know, a count of failures does not say what went wrong. */
  endIfExplained(counts: Counts): void {
    this.end(counts.failed > 0 && this.failed.size === 0 ? null : counts);
  }
}

/** Adds up the numbers in front of `words` in a summary such as "1 failed, 2 passed". */
export function countOf(summary: string, ...words: string[]): number {
  const parts = [...summary.matchAll(/\b(\d{1,9}) ([a-z]+)/g)];
  return parts.reduce(
    (sum, [, count, word = ""]) => (words.includes(word) ? sum + Number(count) : sum),
    0,
  );
}

/** The counts in a summary such as "1 failed, 2 passed, 3 skipped". */
export function countsIn(summary: string): Counts {
  return {
    passed: countOf(summary, "passed", "xpassed"),
    failed: countOf(summary, "failed"),
    skipped: countOf(summary, "skipped", "todo", "ignored", "xfailed"),
  };
}
