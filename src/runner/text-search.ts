import { MAX_ESCAPE, stripColour } from "./control-codes.ts";

/**
 * Searches the whole output for texts, even when a chunk ends in the middle of a text or a colour
 * code. It compares bytes, as Latin-1 strings, because decoding a gigabyte would be slow.
 */
export class TextSearch {
  private readonly texts: string[];
  /** The bytes of each text that has not been seen yet. */
  private readonly missing: Map<string, string>;
  private readonly longest: number;
  private recent = "";
  private openEscape = "";

  constructor(texts: string[]) {
    this.texts = texts;
    this.missing = new Map(texts.map((text) => [text, Buffer.from(text).toString("latin1")]));
    this.longest = Math.max(0, ...texts.map((text) => Buffer.byteLength(text)));
  }

  write(chunk: Buffer): void {
    if (this.missing.size === 0) return;
    const text = stripColour(this.openEscape + chunk.toString("latin1"));
    const open = text.indexOf("\x1b", text.length - MAX_ESCAPE);
    this.openEscape = open < 0 ? "" : text.slice(open);
    this.search(open < 0 ? text : text.slice(0, open));
  }

  end(): string[] {
    this.search(this.openEscape);
    return this.texts.filter((text) => !this.missing.has(text));
  }

  private search(more: string): void {
    const seam = this.recent + more.slice(0, this.longest);
    for (const [text, bytes] of this.missing)
      if (seam.includes(bytes) || more.includes(bytes)) this.missing.delete(text);
    this.recent = (more.length < this.longest ? seam : more).slice(-this.longest);
  }
}
