import { StringDecoder } from "node:string_decoder";
import type { CommandResult, RunOptions } from "../model/run.ts";
import { classify } from "./classify.ts";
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

  async end(exit: number | null): Promise<Pick<CommandResult, "found" | "tail" | "reading">> {
    // The gap may cut a secret in two. The ellipses let redaction recognise the parts.
    await this.transcript.write(
      (this.isComplete ? "" : "…\n…") + this.decoder.end(Buffer.concat(this.ending)),
    );
    const { tail, ...parsed } = this.transcript.end();
    return {
      found: this.search.end(),
      tail,
      reading: classify({ ...parsed, isComplete: this.isComplete }, exit, this.options.cwd),
    };
  }
}
