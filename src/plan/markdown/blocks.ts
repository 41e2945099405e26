import { stripVTControlCharacters } from "node:util";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import type { Problems } from "../problems.ts";
import { CODE_SPAN, countLines } from "./inline.ts";
import { fitsOneBlock, isWithinLimits } from "./limits.ts";
import { segments } from "./segments.ts";

/** A heading, paragraph or code block, taken out of the lists and quotes around it. */
export interface Block {
  kind: "heading" | "text" | "code";
  /** The text as typed. Inline Markdown is not parsed, so a command keeps every character. */
  raw: string;
  line: number;
  /** A heading's level; for other blocks, the number of lists around them. */
  depth: number;
  /** Whether it opens a list item. */
  item: boolean;
}

// Inline constructs are off so that text stays as typed. Indented code and link definitions are off
// because they would hide an indented field, or a line such as `[R1]: text`.
const NOT_PARSED = [
  "attention",
  "autolink",
  "characterEscape",
  "characterReference",
  "codeIndented",
  "codeText",
  "definition",
  "hardBreakEscape",
  "htmlText",
  "labelEnd",
  "labelStartImage",
  "labelStartLink",
];
const FRONT_MATTER =
  /^---[ \t]*\n((?:(?:[\w"'][^\n:]*:.*|[ \t].*|- .*|#.*|)\n){1,200}?)(?:---|\.\.\.)[ \t]*(?=\n|$)/;
const CHECKBOX = /^\[[ xX]\]\s+/;
const CODE_OR_COMMENT = new RegExp(`${CODE_SPAN.source}|<!--[\\s\\S]*?-->`, "g");

/** The blocks of a document in order, without comments. Null if the text cannot be parsed. */
export function readBlocks(text: string, problems: Problems): Block[] | null {
  const clean = stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u2007\u202f\u2028\u2029]/g, " ")
    .replace(/[\ufeff\u200b\u2060]/g, "");
  if (!isWithinLimits(clean, problems)) return null;
  const [front = "", yaml = ""] =
    (/^---[ \t]*\n[^\n]/.test(clean) && FRONT_MATTER.exec(clean)) || [];
  const blocks = frontMatterBlocks(yaml);
  for (const { kind, source, line, unclosed } of segments(
    clean.slice(front.length),
    countLines(front),
  )) {
    if (unclosed)
      problems.error(line, `this ${kind} is never closed, so it hides what follows; close it`);
    if (kind === "code fence")
      blocks.push({ kind: "code", raw: source, line, depth: 0, item: false });
    else if (kind === "text") {
      if (!fitsOneBlock(source, line, problems)) return null;
      parseInto(blocks, source, line, problems);
    }
  }
  return blocks;
}

function frontMatterBlocks(yaml: string): Block[] {
  return yaml.split("\n").flatMap((entry, index): Block[] => {
    const [, key, value] = /^([\w -]+):[ \t]+(\S.*)$/.exec(entry) ?? [];
    if (!key || !value || key.startsWith(" ")) return [];
    const unquoted = /^(["'])(.*)\1\s*$/.exec(value)?.[2] ?? value.replace(/\s#.*/, "");
    return [{ kind: "text", raw: `${key}: ${unquoted}`, line: index + 2, depth: 0, item: false }];
  });
}

function parseInto(
  blocks: Block[],
  source: string,
  firstLine: number,
  problems: Problems,
  inHtml = false,
): void {
  const visit = (node: Nodes, depth: number, item: boolean): void => {
    const line = firstLine - 1 + (node.position?.start.line ?? 1);
    if (node.type === "code") {
      blocks.push({ kind: "code", raw: node.value, line, depth, item });
    } else if (node.type === "html") {
      if (node.value.lastIndexOf("<!--") > node.value.lastIndexOf("-->")) {
        problems.error(line, "this comment is never closed, so it hides what follows; close it");
      }
      // Authors continue with Markdown after a comment or <details>, even without a blank line.
      const inside = node.value
        .replace(/<!--[\s\S]*?(?:-->|$)/g, lineBreaks)
        .replace(/^ *(?:<[^<>\n]*> *)+/gm, "");
      if (fitsOneBlock(inside, line, problems)) parseInto(blocks, inside, line, problems, true);
    } else if (node.type === "paragraph" || node.type === "heading") {
      const raw = withoutComments(
        node.children.map((child) => ("value" in child ? child.value : "\n")).join(""),
      );
      // Dashes under fields are meant as a divider, although Markdown reads them as a heading.
      const isUnderlined = node.position?.start.line !== node.position?.end.line;
      const isDivided = isUnderlined && /[\n:：]/.test(raw) && !/^\W*(?:task\b|plan:)/i.test(raw);
      if (node.type === "paragraph" || (isDivided && node.depth === 2)) {
        blocks.push({ kind: "text", raw: raw.replace(CHECKBOX, ""), line, depth, item });
      } else blocks.push({ kind: "heading", raw, line, depth: node.depth, item });
    } else if ("children" in node) {
      const opensItem = node.type === "listItem";
      for (const [index, child] of node.children.entries()) {
        visit(child, opensItem ? depth + 1 : depth, opensItem && index === 0);
      }
    }
  };
  const off = inHtml ? [...NOT_PARSED, "htmlFlow"] : NOT_PARSED;
  visit(fromMarkdown(source, { extensions: [{ disable: { null: off } }] }), 0, false);
}

function withoutComments(raw: string): string {
  if (!raw.includes("-->")) return raw;
  return raw.replace(
    CODE_OR_COMMENT,
    (found: string, ticks: string | undefined, _code, at: number) => {
      const before = raw.slice(raw.lastIndexOf("\n", at) + 1, at);
      const inQuotes =
        /["']/.test(raw[at + found.length] ?? "") || before.split('"').length % 2 === 0;
      return ticks || (inQuotes && !found.includes("\n")) ? found : lineBreaks(found);
    },
  );
}

function lineBreaks(text: string): string {
  return text.replace(/[^\n]+/g, "");
}
