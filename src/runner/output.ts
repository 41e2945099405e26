import { StringDecoder } from "node:string_decoder";
import type { CommandResult, RunOptions } from "../model/run.ts";
import { conclude } from "./conclude.ts";
import { Transcript } from "./transcript.ts";
import { Watcher } from "./watcher.ts";

/** Of longer output only the start and the end are read for tests, so that time stays bounded along with memory. */
const HEAD = { bytes: 32 * 2 ** 20, lines: 500_000 };
const END_BYTES = 2 ** 20;

type Options = Pick<RunOptions, "cwd" | "watchFor" | "tailLines">;

/** Takes a command's output piece by piece, and keeps only what `CommandResult` needs. */
export class Output {
  private readonly options: Options;
  private readonly decoder = new StringDecoder();
  private readonly transcript: Transcript;
  private readonly watcher: Watcher;
  private headBytes = 0;
  private readonly ending: Buffer[] = [];
  private endingBytes = 0;
  private whole = true;

  constructor(options: Options) {
    this.options = options;
    this.transcript = new Transcript(options.tailLines ?? 40);
    this.watcher = new Watcher(options.watchFor ?? []);
  }

  async write(chunk: Buffer): Promise<void> {
    this.watcher.write(chunk);
    if (this.headBytes < HEAD.bytes && this.transcript.lineCount < HEAD.lines) {
      this.headBytes += chunk.length;
      return this.transcript.write(this.decoder.write(chunk));
    }
    this.ending.push(chunk);
    this.endingBytes += chunk.length;
    while (this.endingBytes - (this.ending[0]?.length ?? 0) >= END_BYTES) {
      this.endingBytes -= this.ending.shift()?.length ?? 0;
      this.whole = false;
    }
  }

  async end(exit: number | null): Promise<Pick<CommandResult, "found" | "tail" | "reading">> {
    // The gap may cut a secret in two, and a piece of one is recognised only beside an ellipsis.
    await this.transcript.write(
      (this.whole ? "" : "…\n…") + this.decoder.end(Buffer.concat(this.ending)),
    );
    const { tail, ...seen } = this.transcript.end();
    return {
      found: this.watcher.end(),
      tail,
      reading: conclude({ ...seen, whole: this.whole }, exit, this.options.cwd),
    };
  }
}
