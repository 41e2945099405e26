import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";

export const CODE_SPAN = /(?<![`\\])(`+)(?!`)([\s\S]*?[^`])\1(?!`)/g;

const MARKUP = /[*\\[\]<`]|&[#\w]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
// The parser takes quadratic time in the number of marks. Text with more is kept as typed.
const MAX_MARKS = 300;
const BLOCK_CONSTRUCTS = [
  "blockQuote",
  "codeFenced",
  "codeIndented",
  "definition",
  "headingAtx",
  "htmlFlow",
  "list",
  "thematicBreak",
];
const INLINE_ONLY = { extensions: [{ disable: { null: BLOCK_CONSTRUCTS } }] };

/** Inline Markdown as one line of text, which stays equal if it is rewrapped or emphasised. */
export function plainText(markdown: string): string {
  const source = oneLine(markdown.replace(/\\\n/g, "\n"));
  const marks = source.replace(CODE_SPAN, "code").match(MARKUP)?.length ?? 0;
  if (marks > MAX_MARKS || source.search(MARKUP) < 0) return source;
  return oneLine(textOf(fromMarkdown(source, INLINE_ONLY), source));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function textOf(node: Nodes, source: string): string {
  if (node.type === "html") return /^<(?:!--|br\b)/i.test(node.value) ? " " : node.value;
  if (node.type === "inlineCode") return `\`${node.value}\``;
  if (node.type === "image") return `${node.alt} (${node.url})`;
  if (!("children" in node)) return "value" in node ? node.value : " ";
  const inner = node.children.map((child) => textOf(child, source)).join("");
  if (node.type === "link") return node.url.endsWith(inner) ? inner : `${inner} (${node.url})`;
  if (node.type !== "emphasis" && node.type !== "strong") return inner;
  // In `src/*.ts and lib/*.ts`, `2*3*4` or `__init__.py`, the marks are not meant as emphasis.
  const start = node.position?.start.offset ?? 0;
  const end = node.position?.end.offset ?? 0;
  const inWord =
    /[\w/]/.test(source[start - 1] ?? "") || /^[./]\w/.test(source.slice(end, end + 2));
  const mark = inWord ? source.slice(start, start + (node.type === "strong" ? 2 : 1)) : "";
  return mark + inner + mark;
}

/** Blanks out code spans without changing any offset, so that a search skips them. */
export function maskCode(markdown: string): string {
  return markdown.replace(CODE_SPAN, (span) => "`".repeat(span.length));
}

/** Removes remarks in parentheses, such as "(new)", but not those in a path or in code. */
export function withoutRemarks(markdown: string): string {
  let kept = "";
  let from = 0;
  for (const remark of maskCode(markdown).matchAll(
    /(?<![^\s`])\((?:[^()]|\([^()]*\))*\)(?!\/)|（[^（）]*）/g,
  )) {
    kept += markdown.slice(from, remark.index);
    from = remark.index + remark[0].length;
  }
  return kept + markdown.slice(from);
}

export function countLines(text: string): number {
  return text.split("\n").length;
}

/** A delimiter of backticks that is longer than any run of them in the code. */
export function ticksAround(code: string, atLeast: number): string {
  return "`".repeat(
    (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), atLeast),
  );
}
