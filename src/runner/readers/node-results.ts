import { Failure } from "../failure.ts";
import { NO_TESTS, type Report } from "../report.ts";

/**
 * Node reports a file as a test when the file has no tests, or fails outside of them. Before Node
 * 22 it prints the full path.
 */
const FILE =
  /^(?:\/|[A-Z]:\\).*\.[cm]?[jt]sx?$|^(?=.*(?:test|spec))(?:\S+|[^\s\\/]+[\\/].*)\.[cm]?[jt]sx?$/;
const CANCELLED = "test did not finish before its parent";

/** What the two reporters of node:test have in common, so that a test has one name in both. */
export class NodeResults {
  /** The titles of the suites and tests that are open, outermost first. */
  readonly titles: string[] = [];
  private readonly report: Report;
  private readonly counts = { ...NO_TESTS };
  private printedError = new Failure();

  constructor(report: Report) {
    this.report = report;
  }

  nameOf(title: string, depth: number): string {
    // The spec reporter cannot show where a title of several lines ends.
    return [...this.titles.slice(0, depth), title].map((part) => part.split("\\n")[0]).join(" > ");
  }

  /** Reads a line that a test file printed. Nothing else says why a file did not load. */
  printed(line: string): void {
    if (!/^\w*Error(?: \[\w+\])?: /.test(line)) return;
    this.printedError = new Failure();
    this.printedError.addLine(line);
  }

  /** Records a top-level result if it is for a whole file. Returns false if it is for a test. */
  isFile(title: string, ok: boolean): boolean {
    if (!FILE.test(title)) return false;
    if (!ok) this.report.didNotLoad(this.printedError);
    this.counts[ok ? "passed" : "failed"]--;
    return true;
  }

  /**
   * Reads a summary line without its prefix, such as "pass 3". After the last one, returns the
   * number of tests that passed.
   */
  summary(line: string): number | undefined {
    const [, word, count] =
      /^(pass|fail|cancelled|skipped|todo|duration_ms) (\d+)[.\d]*$/.exec(line) ?? [];
    if (word === "pass") this.counts.passed += Number(count);
    if (word === "fail" || word === "cancelled") this.counts.failed += Number(count);
    if (word === "skipped" || word === "todo") this.counts.skipped += Number(count);
    if (word !== "duration_ms") return undefined;
    this.report.end(this.counts);
    return this.counts.passed;
  }
}

/**
 * When a hook fails, Node only says that its tests were cancelled. This gives them the error of
 * their suite.
 */
export function inheritParentError(children: Failure[], parent: Failure): void {
  for (const child of children) if (child.lines[0]?.includes(CANCELLED)) child.lines = parent.lines;
}
