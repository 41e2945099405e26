import { StringDecoder } from "node:string_decoder";
import type { CommandResult, RunOptions } from "../model/run.ts";
import { classify } from "./classify.ts";
import type { Report } from "./report.ts";
import { TextSearch } from "./text-search.ts";
import { Transcript } from "./transcript.ts";

/** Only the start and the end of longer output are parsed, which bounds time and memory. */
const HEAD = { bytes: 32 * 2 ** 20, lines: 500_000 };
const END_BYTES = 2 ** 20;

type OutputOptions = Pick<RunOptions, "cwd" | "watchFor" | "tailLines">;

/** Receives a command's output in chunks, and keeps only what `CommandResult` needs. */
export class Output {
  private readonly options: OutputOptions;
  private readonly decoder = new StringDecoder();
  private readonly transcript: Transcript;
  private readonly search: TextSearch;
  private headBytes = 0;
  private readonly ending: Buffer[] = [];
  private endingBytes = 0;
  private isComplete = true;
  private readonly fromFiles: Report[] = [];
  private hasCutOffReport = false;

  constructor(options: OutputOptions) {
    this.options = options;
    this.transcript = new Transcript(options.tailLines ?? 40);
    this.search = new TextSearch(options.watchFor ?? []);
  }

  async write(chunk: Buffer): Promise<void> {
    this.search.write(chunk);
    if (this.headBytes < HEAD.bytes && this.transcript.lineCount < HEAD.lines) {
      this.headBytes += chunk.length;
      return this.transcript.write(this.decoder.write(chunk));
    }
    this.ending.push(chunk);
    this.endingBytes += chunk.length;
    while (this.endingBytes - (this.ending[0]?.length ?? 0) >= END_BYTES) {
      this.endingBytes -= this.ending.shift()?.length ?? 0;
      this.isComplete = false;
    }
  }

  /** Reads a report that the command wrote. Returns false if the file is no JUnit XML. */
  async addReportFile(chunks: AsyncIterable<string> | string[]): Promise<boolean> {
    const junit = new (await import("./readers/junit.ts")).JUnit();
    for await (const chunk of chunks) junit.write(chunk);
    for (const report of junit.reports) {
      this.fromFiles.push(report);
      const failures = [...report.failed].flatMap(([name, { lines }]) => [name, ...lines]);
      this.search.write(Buffer.from(["", ...report.passed, ...failures].join("\n")));
    }
    this.hasCutOffReport ||= junit.isCutOff;
    return junit.reports.length > 0 || junit.isCutOff;
  }

  async end(exit: number | null): Promise<Pick<CommandResult, "found" | "tail" | "reading">> {
    // The gap may cut a secret in two. The ellipses let redaction recognise the parts.
    await this.transcript.write(
      (this.isComplete ? "" : "…\n…") + this.decoder.end(Buffer.concat(this.ending)),
    );
    const { tail, ...parsed } = this.transcript.end();
    const isComplete = this.isComplete && !this.hasCutOffReport;
    return {
      found: this.search.end(),
      tail,
      reading: classify(
        { ...parsed, isComplete, fromFiles: this.fromFiles },
        exit,
        this.options.cwd,
      ),
    };
  }
}
