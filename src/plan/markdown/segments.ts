/** A part of a document that has the same meaning when it is parsed alone. */
export interface Segment {
  kind: "text" | "code fence" | "comment";
  /** For a code fence, only the text between its delimiters. */
  source: string;
  line: number;
  unclosed?: boolean;
  /** The first word after a code fence's opening delimiter. */
  language?: string;
}

const FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^#{1,6}[ \t]/;
const BULLET = /^[-+*][ \t]+\S/;
const NUMBERED = /^\d{1,9}[.)][ \t]/;
const MAX_NESTED_LINES = 1000;
const ITEM = /^[ \t]*(?:[-+*]|\d{1,9}[.)])[ \t]/;

/**
 * Cuts a document wherever no list or quote is open, so that each part can be held to the size
 * limits before it is parsed, and so that a fence or comment that is never closed is noticed.
 */
export function* segments(
  text: string,
  firstLine: number,
  nestsFences = false,
): Generator<Segment> {
  const lines = text.split("\n");
  let start = 0;
  let inList = false;
  function* textUpTo(end: number): Generator<Segment> {
    while (start < end && !lines[start]?.trim()) start++;
    if (start < end)
      yield { kind: "text", source: lines.slice(start, end).join("\n"), line: firstLine + start };
    start = end;
    inList = false;
  }

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    // A line that is indented under a list item belongs to that item.
    if (inList && /^(?: {2}|\t)/.test(line)) continue;
    const [, indent = "", marks] = FENCE.exec(line) ?? [];
    if (marks) {
      yield* textUpTo(at);
      const closing = new RegExp(`^[ \\t]{0,${indent.length + 3}}${marks}+[ \\t]*$`);
      const language = /[\w+-]+/.exec(line)?.[0]?.toLowerCase();
      const end = nestsFences
        ? findNestedEnd(lines, at + 1, closing, marks)
        : findLine(lines, at + 1, closing);
      const margin = new RegExp(`^[ \\t]{0,${indent.length}}`);
      const code = lines.slice(at + 1, end).map((inside) => inside.replace(margin, ""));
      yield {
        kind: "code fence",
        source: code.join("\n"),
        line: firstLine + at,
        unclosed: end === lines.length,
        language,
      };
      [at, start] = [end, end + 1];
    } else if (/^[ \t]*<!--/.test(line)) {
      yield* textUpTo(at);
      const end = findLine(lines, at, /-->/);
      yield { kind: "comment", source: "", line: firstLine + at, unclosed: end === lines.length };
      const last = lines[end] ?? "";
      lines[end] = last.slice(last.indexOf("-->") + 3).trimStart();
      [at, start] = [end - 1, end];
    } else if (line.trim()) {
      const before = lines[at - 1] ?? "";
      const follows = (!before.trim() && /^\S/.test(line)) || HEADING.test(before);
      if (follows || HEADING.test(line) || BULLET.test(line) || (inList && NUMBERED.test(line)))
        yield* textUpTo(at);
      inList ||= ITEM.test(line);
    }
  }
  yield* textUpTo(lines.length);
}

/**
 * Plans that quote a Markdown file often put a fence inside one of the same length. CommonMark ends
 * the outer fence early, and then reads the tasks that follow as code.
 */
function findNestedEnd(lines: string[], from: number, closing: RegExp, marks: string): number {
  const opening = new RegExp(`^[ \\t]{0,3}${marks}[a-z][\\w+-]*[ \\t]*$`, "i");
  const first = findLine(lines, from, closing);
  let depth = 1;
  for (let at = from; at < Math.min(lines.length, first + MAX_NESTED_LINES); at++) {
    if (opening.test(lines[at] ?? "")) depth++;
    else if (closing.test(lines[at] ?? "") && --depth === 0) return at;
  }
  return first;
}

function findLine(lines: string[], from: number, pattern: RegExp): number {
  let at = from;
  while (at < lines.length && !pattern.test(lines[at] ?? "")) at++;
  return at;
}
