import type { Token } from "markdown-it";
import { parser } from "./parser.ts";

export const CODE_SPAN = /(?<![`\\])(`+)(?!`)([\s\S]*?[^`])\1(?!`)/g;

const MARKUP = /[*\\[\]<`]|&[#\w]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** Text with more marks than this is data rather than prose, and is kept as typed. */
const MAX_MARKS = 300;

/** Inline Markdown as one line of text, which stays equal if it is rewrapped or emphasised. */
export function plainText(markdown: string): string {
  const source = oneLine(markdown.replace(/\\\n/g, "\n"));
  const marks = source.replace(CODE_SPAN, "code").match(MARKUP)?.length ?? 0;
  if (marks > MAX_MARKS || source.search(MARKUP) < 0) return source;
  const tokens: Token[] = [];
  parser.inline.parse(source, parser, {}, tokens);
  return oneLine(textOf(tokens.filter(({ type, content }) => type !== "text" || content)));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function textOf(tokens: Token[]): string {
  const typed = tokens.map(({ tag, markup, content }) => (tag === "a" ? " " : markup || content));
  const open: { index: number; textBefore: string }[] = [];
  let text = "";
  for (const [index, token] of tokens.entries()) {
    if (token.nesting === 0) text += textOfLeaf(token);
    else if (token.nesting === 1) {
      open.push({ index, textBefore: text });
      text = "";
    } else {
      const { index: start = 0, textBefore = "" } = open.pop() ?? {};
      const url = tokens[start]?.attrGet("href")?.toString();
      // In `src/*.ts and lib/*.ts`, `2*3*4` or `__init__.py`, the marks are not meant as emphasis.
      const inWord =
        /[\w/]$/.test(typed[start - 1] ?? "") ||
        /^[./]\w/.test(typed.slice(index + 1, index + 3).join(""));
      if (url !== undefined) text = url.endsWith(text) ? text : `${text} (${url})`;
      else if (inWord) text = token.markup + text + token.markup;
      text = textBefore + text;
    }
  }
  return text;
}

function textOfLeaf(token: Token): string {
  const { type, content, children } = token;
  if (type === "html_inline") return /^<(?:!--|br\b)/i.test(content) ? " " : content;
  if (type === "code_inline") return `\`${content}\``;
  if (type !== "image") return content;
  return `${children?.map((child) => child.content).join("")} (${token.attrGet("src")})`;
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
