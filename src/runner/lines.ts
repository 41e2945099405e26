/** The rest of a longer line is dropped. This also bounds the cost of the readers' patterns. */
const MAX_LINE = 4096;

/** Splits a stream of text into lines. */
export class Lines {
  private partial = "";
  private readonly onLine: (line: string) => void;

  constructor(onLine: (line: string) => void) {
    this.onLine = onLine;
  }

  write(text: string): void {
    let start = 0;
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", start)) {
      this.add(text, start, end);
      this.flush();
      start = end + 1;
    }
    this.add(text, start, text.length);
  }

  end(): void {
    if (this.partial) this.flush();
  }

  private add(text: string, start: number, end: number): void {
    this.partial += text.slice(start, Math.min(end, start + MAX_LINE - this.partial.length));
  }

  private flush(): void {
    const line = this.partial;
    this.partial = "";
    // If the cut is inside a secret, the ellipsis lets redaction recognise the first part.
    this.onLine(line.length < MAX_LINE ? line : `${line}…`);
  }
}
