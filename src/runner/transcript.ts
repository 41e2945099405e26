import { stripControlCodes } from "./control-codes.ts";
import { Lines } from "./lines.ts";
import type { JUnit } from "./readers/junit.ts";
import type { Report } from "./report.ts";
import { Reports } from "./reports.ts";
import { type Sign, signIn } from "./signs.ts";

export const MAX_WHY = 6;
const XML_START = "<testsuite";

/** What the output held, before the exit code is taken into account. */
export interface Seen {
  reports: Report[];
  signs: Sign[];
  lastLines: string[];
}

/** Hands the text of the output to all that reads it. */
export class Transcript {
  lineCount = 0;
  private readonly lines = new Lines((line) => this.onLine(line));
  private readonly reports = new Reports();
  private readonly signs: Sign[] = [];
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

  end(): Seen & { tail: string[] } {
    this.lines.end();
    const reports = [...this.reports.end(), ...(this.junit?.reports ?? [])];
    const tail = this.tail.slice(Math.max(0, this.tail.length - this.tailLines));
    return { reports, signs: this.signs, lastLines: this.lastLines, tail };
  }

  private onLine(printed: string): void {
    this.lineCount++;
    if (this.tail.push(printed) > 2 * this.tailLines) this.tail = this.tail.slice(this.tailLines);
    const trimmed = printed.trimEnd();
    // A carriage return starts the line again, as in a progress bar.
    const line = stripControlCodes(trimmed.slice(trimmed.lastIndexOf("\r") + 1)).trimEnd();
    this.reports.read(line);
    if (!line) return;
    if (this.lastLines.push(line) > MAX_WHY) this.lastLines.shift();
    const sign = signIn(line);
    if (!sign) return;
    const alike = this.signs.filter(({ outcome }) => outcome === sign.outcome);
    if (alike.length < MAX_WHY && !alike.some((known) => known.line === line))
      this.signs.push(sign);
  }
}
