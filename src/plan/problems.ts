/** The errors and warnings of one document. Each is listed as `file:line: message`, in order. */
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

/** Quotes the author's text for a message, shortened and on one line. */
export function quoted(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 60)}...` : text;
  return `"${short.replace(/[\s\p{Cc}]+/gu, " ").trim()}"`;
}
