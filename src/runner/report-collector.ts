import { go } from "./readers/go.ts";
import { READERS } from "./readers/index.ts";
import { END, type Reader, Report } from "./report.ts";

const MAX_REPORTS = 5_000;
const MAX_PREFIXES = 500;
/** How pnpm and Turborepo announce a package whose lines they will prefix. */
const ANNOUNCEMENT = /^(\S+ [\w:-]+)\$ |^(\S+:[\w:-]+): cache (?:miss|hit|bypass)/;

/** Finds the reports in a command's output, where the lines of several packages may be mixed. */
export class ReportCollector {
  /** Made for the first line, so that a silent command does not pay for starting the readers. */
  private plain: Stream | undefined;
  private readonly prefixed = new Map<string, Stream>();
  private readonly goPackages = new Map<string, Stream>();

  /** For `go test -json`, which mixes the lines of its packages. */
  readOfGoPackage(path: string, line: string): void {
    if (!this.goPackages.has(path) && this.goPackages.size < MAX_REPORTS)
      this.goPackages.set(path, new Stream([["go", go]]));
    (this.goPackages.get(path) ?? this).read(line);
  }

  read(line: string): void {
    const announced = ANNOUNCEMENT.exec(line);
    const prefix = announced && `${announced[1] ?? announced[2]}:`;
    if (prefix && !this.prefixed.has(prefix) && this.prefixed.size < MAX_PREFIXES)
      this.prefixed.set(prefix, new Stream());
    const length = this.prefixed.size > 0 ? `${line} `.indexOf(": ") + 1 : 0;
    const stream = length > 0 && this.prefixed.get(line.slice(0, length));
    this.plain ??= new Stream();
    if (stream) stream.read(line.slice(length + 1));
    else this.plain.read(line);
  }

  end(): Report[] {
    const streams = [this.plain, ...this.prefixed.values(), ...this.goPackages.values()];
    return streams.flatMap((stream) => stream?.end() ?? []);
  }
}

interface ActiveReader {
  reader: Reader;
  report: Report;
  take: (line: string) => void;
  /** The line at which the report began. */
  from: number;
}

/**
 * Gives every line to every reader, because one command may start several runners, and each of them
 * several times.
 */
class Stream {
  private readonly open: ActiveReader[];
  private readonly ended: Pick<ActiveReader, "report" | "from">[] = [];
  private lineNumber = 0;

  constructor(readers = READERS) {
    this.open = readers.map(([runner, reader]) => startReader(runner, reader));
  }

  read(line: string): void {
    this.lineNumber++;
    this.ended.at(-1)?.report.afterSummary?.(line);
    for (const current of this.open) {
      current.take(line);
      if (current.report.begun || current.report.ended)
        current.from = Math.min(current.from, this.lineNumber);
      if (current.report.ended) this.close(current);
    }
  }

  end(): Report[] {
    this.read(END);
    return [...this.ended, ...this.open.filter(({ report }) => report.begun)].map(
      ({ report }) => report,
    );
  }

  /** Discards what other readers found inside this report, because its tests printed that. */
  private close(done: ActiveReader): void {
    while ((this.ended.at(-1)?.from ?? 0) > done.from) this.ended.pop();
    // Past the limit each report takes the place of the last, so the counts no longer add up.
    if (this.ended.length >= MAX_REPORTS && this.ended.pop()) done.report.counts = null;
    this.ended.push({ report: done.report, from: done.from });
    this.open.forEach((other, index) => {
      const outside = other !== done && (other.from < done.from || other.from === this.lineNumber);
      if (!outside) this.open[index] = startReader(other.report.runner, other.reader);
    });
  }
}

function startReader(runner: string, reader: Reader): ActiveReader {
  const report = new Report(runner);
  return { reader, report, take: reader(report), from: Number.POSITIVE_INFINITY };
}
