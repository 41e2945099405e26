import { StringDecoder } from "node:string_decoder";
import { MAX_ESCAPE, stripColour } from "./inert.ts";

/** Looks for texts in the whole output, also where a piece ends in the middle of one, or of a colour code. */
export class Watcher {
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
