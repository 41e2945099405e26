import { Failure } from "../failure.ts";
import type { Report } from "../report.ts";

/**
 * The sections under pytest's FAILURES and ERRORS. Their titles have no file name, so they are
 * matched with the test ids in the summary.
 */
export class Tracebacks {
  private readonly byTitle = new Map<string, Failure[]>();
  private current: Failure | undefined;
  private inError = false;
  private native = false;

  read(line: string, report: Report): void {
    const title = /^_+ (?!_ )(.+?) _+$/.exec(line)?.[1];
    if (title) this.open(title, report);
    else if (/^-+ (?:Captured|generated|coverage)/.test(line)) this.current = undefined;
    else if (this.current) this.explain(this.current, line);
  }

  /** The failure of the test with this id, or else one made from the summary's message. */
  take(id: string, message: string): Failure {
    const title = id
      .slice(id.indexOf("::") + 2)
      .replace(/^[^[]*/, (path) => path.replaceAll("::", "."));
    const failure = this.byTitle.get(title)?.shift() ?? new Failure();
    if (failure.lines.length === 0) failure.addLine(message);
    return failure;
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
    const same = this.byTitle.get(title) ?? [];
    same.push(this.current);
    this.byTitle.set(title, same);
  }

  private explain(failure: Failure, line: string): void {
    this.native ||= line.startsWith("Traceback (most");
    const marked = /^E(?: {3}|$)/.test(line);
    const isError = marked || (this.native && /^(?!Traceback \()\S/.test(line));
    if (/^(?:\S+\.py:\d+:| {2}File ")/.test(line)) failure.addFrame(line);
    if (isError && !this.inError) failure.restart();
    this.inError = isError;
    if (isError) failure.addLine(marked ? line.slice(1) : line);
    else if (failure.knownCause && /^(?!\d{3}\b).*[^:]$|^(?:Expected|Got):$/.test(line))
      failure.addLine(line);
  }
}
