import { type Cause, Failure } from "../failure.ts";
import type { Report } from "../report.ts";

/** Captures a test's title from that of its subtest, which adds `[message]` or `(parameters)`. */
const SUBTEST_TITLE = /^([^\s[]+(?:\[.*?\])?) [([].*[)\]]$/;
/** A test whose subtests failed in several ways gets the cause that shows the most. */
const CAUSES: Cause[] = ["assertion", "crash", "missing"];

/**
 * The sections under pytest's FAILURES and ERRORS. Their titles have no file name, so they are
 * matched with the test ids in the summary.
 */
export class Tracebacks {
  private readonly byTitle = new Map<string, Failure[]>();
  private readonly subtestsByTitle = new Map<string, Failure[]>();
  private current: Failure | undefined;
  private inError = false;
  private native = false;

  read(line: string, report: Report): void {
    const title = /^_+ (?!_ )(.+?) _+$/.exec(line)?.[1];
    if (title) this.open(title, report);
    else if (/^-+ (?:Captured|generated|coverage)/.test(line)) this.current = undefined;
    else if (this.current) this.explain(this.current, line);
  }

  /**
   * The failure of the test with this id, or else one made from the summary's message. `subtests`
   * has the summary's message for each of its subtests that failed.
   */
  take(id: string, message: string, subtests: string[] = []): Failure {
    const title = id
      .slice(id.indexOf("::") + 2)
      .replace(/^[^[]*/, (path) => path.replaceAll("::", "."));
    const next = (sections: Map<string, Failure[]>, fallback: string) => {
      const failure = sections.get(title)?.shift() ?? new Failure();
      if (failure.lines.length === 0) failure.addLine(fallback);
      return failure;
    };
    if (subtests.length === 0) return next(this.byTitle, message);
    const failures = subtests.map((error) => next(this.subtestsByTitle, error));
    // The test itself either has no section, or failed too, or only says that its subtests did.
    const own = message ? next(this.byTitle, message) : undefined;
    if (own && !/^contains \d+ failed/.test(own.lines[0] ?? "")) failures.push(own);
    const rank = ({ cause }: Failure) => CAUSES.indexOf(cause);
    return failures.reduce((best, one) => (rank(one) < rank(best) ? one : best));
  }

  left(): [title: string, failure: Failure][] {
    return [...this.byTitle].flatMap(([title, [failure]]) => (failure ? [[title, failure]] : []));
  }

  private open(heading: string, report: Report): void {
    this.inError = this.native = false;
    if (heading.startsWith("ERROR collecting ")) {
      this.current = report.didNotLoad();
      return;
    }
    this.current = new Failure();
    if (heading.startsWith("[doctest] ")) this.current.knownCause = "assertion";
    const title = heading.replace(/^(?:ERROR at \w+ of|\[doctest\]) /, "");
    append(this.byTitle, title, this.current);
    const parent = SUBTEST_TITLE.exec(title)?.[1];
    if (parent) append(this.subtestsByTitle, parent, this.current);
  }

  private explain(failure: Failure, line: string): void {
    const startsTraceback = line.startsWith("Traceback (most");
    this.native ||= startsTraceback;
    const marked = /^E(?: {3}|$)/.test(line);
    // In Python's own format, a message may have blank and indented lines of its own.
    const isError =
      marked || (this.native && !startsTraceback && (this.inError || /^\S/.test(line)));
    if (/^(?:\S+\.py:\d+:| {2}File ")/.test(line)) failure.addFrame(line);
    if (isError && !this.inError) failure.restart();
    this.inError = isError;
    if (isError) failure.addLine(marked ? line.slice(1) : line);
    else if (failure.knownCause && /^(?!\d{3}\b).*[^:]$|^(?:Expected|Got):$/.test(line))
      failure.addLine(line);
  }
}

function append(sections: Map<string, Failure[]>, title: string, failure: Failure): void {
  const same = sections.get(title) ?? [];
  same.push(failure);
  sections.set(title, same);
}
