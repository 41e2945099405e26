// A finding's identity is its file and the content of the lines that it points at. Its wording and
// its job change with every review, and its line number with every edit above it.
import { createHash } from "node:crypto";
import { bareText } from "../../languages/comments.ts";
import type { Anchor } from "../../model/roborev.ts";

/** A finding about more lines than this is about its whole file. */
const MAX_LINES = 30;
/** Reviewers give the same place as "12" one time and "10-18" the next. */
const MAX_SLACK = 10;
const INDENTED_SYNTAX = /\.(pyi?|ya?ml|mk)$|(^|\/)\w*[Mm]akefile$/;

const hash = (text: string, length: number) =>
  createHash("sha256").update(text).digest("hex").slice(0, length);

/** Stays the same when only comments, spacing or line breaks change. */
export function contentHash(path: string, text: string): string {
  const rows = (code: string) => code.split(/\r?\n/).filter((row) => row.trim() !== "");
  const code = bareText(path, text)
    .replace(/\s+/g, " ")
    .replace(/(?<!\w) | (?!\w)/g, "");
  const indents = INDENTED_SYNTAX.test(path)
    ? rows(text).flatMap((row) => /^\s*(?=[^\s#])/.exec(row)?.[0].length ?? [])
    : [];
  return hash(JSON.stringify([code, indents]), 16);
}

/** One version of a file, with a hash of each line that has a word or a number in it. */
export class FileVersion {
  readonly path: string;
  readonly content: string;
  private readonly rows: { line: number; hash: string; isComment: boolean }[];
  private readonly lineCount: number;

  constructor(path: string, text: string) {
    const lines = text.trimEnd().split(/\r?\n/);
    this.path = path;
    this.content = contentHash(path, text);
    this.lineCount = lines.length;
    this.rows = lines.flatMap((row, index) => {
      // A comment after faulty code does not change it. A line that is only a comment is itself.
      const bare = /[#/-]/.test(row) ? bareText(path, row) : row;
      const code = (bare || row).replace(/\s+/g, "");
      const isComment = bare === "" || /^\s*\* /.test(row);
      return /[\p{L}\d]/u.test(code) ? { line: index + 1, hash: hash(code, 8), isComment } : [];
    });
  }

  anchorAt(first?: number, last = first): Anchor {
    const whole = { path: this.path, content: this.content };
    if (!first || !last || first > this.lineCount) return whole;
    const pointed = this.rows.filter(({ line }) => first <= line && line <= Math.max(first, last));
    // A blank line or a lone bracket stands for the code above it.
    const rows = pointed[0] ? pointed : this.rows.filter(({ line }) => line < first).slice(-1);
    if (!rows[0] || rows.length > MAX_LINES) return whole;
    const lines = rows.map((row) => row.hash).join(" ");
    const starts = this.find(lines);
    const copy = `${starts.indexOf(rows[0].line) + 1}/${starts.length}`;
    const hasComment = rows.some((row) => row.isComment);
    return {
      ...whole,
      lines,
      ...(starts.length > 1 && { copy }),
      ...(hasComment && { hasComment }),
    };
  }

  /** Whether the anchor's lines are here unchanged, as often as they were. */
  has({ lines, copy }: Anchor): boolean {
    return lines !== undefined && this.find(lines).length >= Number(copy?.split("/")[1] ?? 1);
  }

  private find(lines: string): number[] {
    const wanted = lines.split(" ");
    return this.rows.flatMap(({ line }, at) =>
      wanted.every((one, offset) => this.rows[at + offset]?.hash === one) ? line : [],
    );
  }
}

/** Whether `later` points at nothing but lines that `earlier` was about, unchanged. */
export function isSamePlace(earlier: Anchor, later: Anchor): boolean {
  if (earlier.path !== later.path) return false;
  const isSameVersion = earlier.content === later.content;
  if (!earlier.lines || !later.lines) return isSameVersion && earlier.lines === later.lines;
  if (earlier.lines === later.lines) return earlier.copy === later.copy;
  const isWithin = (inner: Anchor, outer: Anchor) =>
    !inner.copy && outer.lines?.includes(inner.lines ?? "") === true;
  const slack = Math.abs(earlier.lines.split(" ").length - later.lines.split(" ").length);
  // A wider place may take in new lines, unless the file has not changed.
  return (
    slack <= MAX_SLACK && (isWithin(later, earlier) || (isSameVersion && isWithin(earlier, later)))
  );
}
