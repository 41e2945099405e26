import type { FailedTest, Reading } from "./reading.ts";

export type Counts = NonNullable<Reading["counts"]>;
export type Cause = FailedTest["cause"];

/** A reader is given a fresh report for each run of its runner, and returns the function that takes the lines. */
export type Reader = (report: Report) => (line: string) => void;

export const MAX_NAMES = 50_000;
export const MAX_WHY = 6;
/** Only the first failures are ever shown. */
const MAX_EXPLAINED = 20;

/** A test that failed, or a file that did not load. */
export class Failure {
  cause: Cause | undefined;
  readonly why: string[] = [];
  private readonly room: number;

  constructor(room: number = MAX_WHY) {
    this.room = room;
  }

  explain(line: string): void {
    if (this.why.length < this.room && line.trim()) this.why.push(line.trim());
  }
}

/** What one run of one runner has said, from its first line to its summary. */
export class Report {
  runner: string;
  begun = false;
  /** Null when the summary gives no numbers. */
  counts: Counts | null = null;
  ended = false;
  readonly passed: string[] = [];
  readonly skipped: string[] = [];
  readonly failed = new Map<string, Failure>();
  readonly loadErrors: Failure[] = [];

  constructor(runner: string) {
    this.runner = runner;
  }

  begin(): void {
    this.begun = true;
  }

  pass(name: string): void {
    this.begin();
    if (this.passed.length < MAX_NAMES) this.passed.push(name);
  }

  skip(name: string): void {
    this.begin();
    if (this.skipped.length < MAX_NAMES) this.skipped.push(name);
  }

  /** Runners name a failed test several times; each time gives the same failure. */
  fail(name: string, failure = new Failure(this.failed.size < MAX_EXPLAINED ? MAX_WHY : 0)): Failure {
    this.begin();
    if (!this.failed.has(name) && this.failed.size < MAX_NAMES) this.failed.set(name, failure);
    return this.failed.get(name) ?? failure;
  }

  didNotLoad(failure = new Failure()): Failure {
    this.begin();
    if (this.loadErrors.length < MAX_EXPLAINED) this.loadErrors.push(failure);
    return failure;
  }

  /** The counts of the tests named so far, for a runner that prints none. */
  named(): Counts {
    return { passed: this.passed.length, failed: this.failed.size, skipped: this.skipped.length };
  }

  end(counts: Counts | null): void {
    this.begin();
    this.ended = true;
    this.counts = counts;
  }
}

/** Adds up the numbers that stand before `words` in a summary such as "1 failed, 2 passed". */
export function countOf(summary: string, ...words: string[]): number {
  const parts = [...summary.matchAll(/\b(\d+) ([a-z]+)/g)];
  return parts.reduce((sum, [, count, word = ""]) => (words.includes(word) ? sum + Number(count) : sum), 0);
}
