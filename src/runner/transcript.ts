import { stripControlCodes } from "./control-codes.ts";
import { type EarlyError, earlyErrorIn } from "./early-errors.ts";
import { Lines } from "./lines.ts";
import { goOutputIn } from "./readers/go-json.ts";
import type { JUnit } from "./readers/junit.ts";
import type { Report } from "./report.ts";
import { ReportCollector } from "./report-collector.ts";

export const MAX_WHY = 6;
const XML_START = "<testsuite";

/** What the output contained, before the exit code is taken into account. */
export interface ParsedOutput {
  reports: Report[];
  earlyErrors: EarlyError[];
  lastLines: string[];
}

/** Passes the text of the output to each of its parsers. */
export class Transcript {
  lineCount = 0;
  private readonly lines = new Lines((line) => this.onLine(line));
  private readonly reports = new ReportCollector();
  private readonly earlyErrors: EarlyError[] = [];
  private readonly lastLines: string[] = [];
  private readonly tailLines: number;
  private tail: string[] = [];
  private junit: JUnit | undefined;
  private beforeXml = "";

  constructor(tailLines: number) {
    this.tailLines = tailLines;
  }

  async write(text: string): Promise<void> {
    this.lines.write(text);
    if (this.junit) return this.junit.write(text);
    const joined = this.beforeXml + text;
    const start = joined.indexOf(XML_START);
    this.beforeXml = joined.slice(-XML_START.length);
    if (start < 0) return;
    this.junit = new (await import("./readers/junit.ts")).JUnit();
    this.junit.write(joined.slice(start));
  }

  end(): ParsedOutput & { tail: string[] } {
    this.lines.end();
    const reports = [...this.reports.end(), ...(this.junit?.reports ?? [])];
    const tail = this.tail.slice(Math.max(0, this.tail.length - this.tailLines));
    return { reports, earlyErrors: this.earlyErrors, lastLines: this.lastLines, tail };
  }

  private onLine(printed: string): void {
    this.lineCount++;
    if (this.tail.push(printed) > 2 * this.tailLines) this.tail = this.tail.slice(this.tailLines);
    const { text, goPackage } = goOutputIn(printed) ?? { text: printed };
    const trimmed = text.trimEnd();
    // A carriage return starts the line again, as in a progress bar.
    const line = stripControlCodes(trimmed.slice(trimmed.lastIndexOf("\r") + 1)).trimEnd();
    if (goPackage) this.reports.readOfGoPackage(goPackage, line);
    else this.reports.read(line);
    if (!line) return;
    if (this.lastLines.push(line) > MAX_WHY) this.lastLines.shift();
    const error = earlyErrorIn(line);
    if (!error) return;
    const sameOutcome = this.earlyErrors.filter(({ outcome }) => outcome === error.outcome);
    if (sameOutcome.length < MAX_WHY && !sameOutcome.some((other) => other.line === line))
      this.earlyErrors.push(error);
  }
}
