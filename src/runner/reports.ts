import { inert } from "./inert.ts";
import { READERS } from "./readers/index.ts";
import { MAX_WHY, type Reader, Report } from "./report.ts";
import { type Sign, signIn } from "./signs.ts";

/** What the output held, before the exit code is taken into account. */
export interface Seen {
  reports: Report[];
  signs: Sign[];
  lastLines: string[];
}

const MAX_REPORTS = 20_000;

interface Attempt {
  reader: Reader;
  report: Report;
  take: (line: string) => void;
  /** The line at which the report began. */
  from: number;
}

/** Shows every line to every reader, since one command may start several runners, each several times. */
export class Reports {
  private readonly open = Object.entries(READERS).map(([runner, reader]) => attempt(runner, reader));
  private readonly ended: Attempt[] = [];
  private readonly signs: Sign[] = [];
  private readonly lastLines: string[] = [];
  private at = 0;

  read(printed: string): void {
    const trimmed = printed.trimEnd();
    // A carriage return starts the line again, as in a progress bar.
    const line = inert(trimmed.slice(trimmed.lastIndexOf("\r") + 1)).trimEnd();
    this.at++;
    if (line && this.lastLines.push(line) > MAX_WHY) this.lastLines.shift();
    const sign = line && signIn(line);
    if (sign && this.signs.filter(({ outcome }) => outcome === sign.outcome).length < MAX_WHY) this.signs.push(sign);
    for (const current of this.open) {
      current.take(line);
      if (current.report.begun) current.from = Math.min(current.from, this.at);
      if (current.report.ended) this.close(current);
    }
  }

  end(): Seen {
    // A reader may need a line past its summary to know that the summary is over.
    this.read("");
    const cutShort = this.open.filter(({ report }) => report.begun);
    const reports = [...this.ended, ...cutShort].map(({ report }) => report);
    return { reports, signs: this.signs, lastLines: this.lastLines };
  }

  /** What other readers made of the lines inside this report was only text that its tests printed. */
  private close(done: Attempt): void {
    while ((this.ended.at(-1)?.from ?? 0) > done.from) this.ended.pop();
    if (this.ended.length < MAX_REPORTS) this.ended.push(done);
    this.open.forEach((other, index) => {
      const inside = other.report.begun && other.from >= done.from;
      if (inside) this.open[index] = attempt(other.report.runner, other.reader);
    });
  }
}

function attempt(runner: string, reader: Reader): Attempt {
  const report = new Report(runner);
  return { reader, report, take: reader(report), from: Number.POSITIVE_INFINITY };
}
