import { StringDecoder } from "node:string_decoder";
import { conclude } from "./conclude.ts";
import { MAX_ESCAPE, stripColour } from "./inert.ts";
import { Lines } from "./lines.ts";
import type { Ran, RunOptions } from "./reading.ts";
import { Reports } from "./reports.ts";

/** Of longer output only the start and the end are read for tests, so that time stays bounded along with memory. */
const HEAD = { bytes: 32 * 2 ** 20, lines: 1_000_000 };
const END_BYTES = 2 ** 20;

type Options = Pick<RunOptions, "cwd" | "env" | "watchFor" | "tailLines">;

/** Takes a command's output piece by piece, and keeps only what `Ran` needs. */
export class Output {
  private readonly options: Options;
  private readonly reports = new Reports();
  private readonly decoder = new StringDecoder();
  private readonly lines = new Lines((line) => this.onLine(line));
  private readonly watcher: Watcher;
  private tail: string[] = [];
  private readonly read = { bytes: 0, lines: 0 };
  private readonly ending: Buffer[] = [];
  private endingBytes = 0;
  private skippedMiddle = false;

  constructor(options: Options) {
    this.options = options;
    this.watcher = new Watcher(options.watchFor ?? []);
  }

  async write(chunk: Buffer): Promise<void> {
    this.watcher.write(chunk);
    if (this.read.bytes < HEAD.bytes && this.read.lines < HEAD.lines) return this.parse(chunk);
    this.ending.push(chunk);
    this.endingBytes += chunk.length;
    while (this.endingBytes - (this.ending[0]?.length ?? 0) >= END_BYTES) {
      this.endingBytes -= this.ending.shift()?.length ?? 0;
      this.skippedMiddle = true;
    }
  }

  async end(exit: number | null): Promise<Pick<Ran, "found" | "tail" | "reading">> {
    for (const chunk of this.ending) await this.parse(chunk);
    this.lines.end();
    const { cwd, env = process.env } = this.options;
    const seen = { ...this.reports.end(), whole: !this.skippedMiddle };
    const tail = this.tail.slice(Math.max(0, this.tail.length - this.tailLines));
    return { found: this.watcher.end(), tail, reading: conclude(seen, exit, cwd, env) };
  }

  private get tailLines(): number {
    return this.options.tailLines ?? 40;
  }

  private async parse(chunk: Buffer): Promise<void> {
    this.read.bytes += chunk.length;
    this.lines.write(this.decoder.write(chunk));
  }

  private onLine(line: string): void {
    this.read.lines++;
    if (this.tail.push(line) > 2 * this.tailLines) this.tail = this.tail.slice(this.tailLines);
    this.reports.read(line);
  }
}

/** Looks for texts in the whole output, also where a piece ends in the middle of one, or of a colour code. */
class Watcher {
  private readonly texts: string[];
  private readonly missing: Set<string>;
  private readonly decoder = new StringDecoder();
  private plain = "";
  private openEscape = "";

  constructor(texts: string[]) {
    this.texts = texts;
    this.missing = new Set(texts);
  }

  write(chunk: Buffer): void {
    if (this.missing.size === 0) return;
    const text = stripColour(this.openEscape + this.decoder.write(chunk));
    const open = text.indexOf("\x1b", text.length - MAX_ESCAPE);
    this.openEscape = open < 0 ? "" : text.slice(open);
    this.search(open < 0 ? text : text.slice(0, open));
  }

  end(): string[] {
    this.search(this.openEscape);
    return this.texts.filter((text) => !this.missing.has(text));
  }

  private search(more: string): void {
    const plain = this.plain + more;
    for (const text of this.missing) if (plain.includes(text)) this.missing.delete(text);
    this.plain = plain.slice(-Math.max(...this.texts.map((text) => text.length)));
  }
}
