import { Failure } from "../failure.ts";
import { NO_TESTS, type Report } from "../report.ts";

/** Node reports a file as a test when it has none, or fails outside of any: by its full path before Node 22. */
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

  /** Takes a line that a test file printed, which is all there is to say why it did not load. */
  printed(line: string): void {
    if (!/^\w*Error(?: \[\w+\])?: /.test(line)) return;
    this.printedError = new Failure();
    this.printedError.explain(line);
  }

  /** Records a top-level result that stands for a file. False if it is a test's. */
  isFile(title: string, ok: boolean): boolean {
    if (!FILE.test(title)) return false;
    if (!ok) this.report.didNotLoad(this.printedError);
    this.counts[ok ? "passed" : "failed"]--;
    return true;
  }

  /** Takes a line of the summary without its mark, as in "pass 3". Returns the passes when the summary is over. */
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

/** When a hook fails, its tests are only called cancelled. They take the error of the suite around them. */
export function blameParent(children: Failure[], parent: Failure): void {
  for (const child of children) if (child.lines[0]?.includes(CANCELLED)) child.lines = parent.lines;
}
