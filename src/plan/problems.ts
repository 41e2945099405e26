/** What is wrong with one document. Each message starts `file:line: `, and they come in the order of their lines. */
export class Problems {
  readonly #path: string;
  readonly #found: { level: "error" | "warning"; line: number; message: string }[] = [];

  constructor(path: string) {
    this.#path = path;
  }

  error(line: number, message: string): void {
    this.#found.push({ level: "error", line, message });
  }

  warn(line: number, message: string): void {
    this.#found.push({ level: "warning", line, message });
  }

  list(level: "error" | "warning"): string[] {
    return this.#found
      .filter((problem) => problem.level === level)
      .sort((a, b) => a.line - b.line)
      .map(({ line, message }) => `${this.#path}:${line}: ${message}`);
  }
}

/** The author's own words, short and on one line, for use in a message. */
export function quoted(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 60)}...` : text;
  return `"${short.replace(/[\s\p{Cc}]+/gu, " ").trim()}"`;
}
