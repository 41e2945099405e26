import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { CODE_SPAN, countLines } from "./inline.ts";
import { withinLimits } from "./limits.ts";
import type { Problems } from "./problems.ts";

/** A heading, paragraph or code block, out of its lists and quotes. */
export interface Block {
  kind: "heading" | "text" | "code";
  /** As it was typed: inline Markdown is not interpreted, so a command keeps every character. */
  raw: string;
  line: number;
  /** A heading's level; for other blocks, the number of lists around them. */
  depth: number;
  /** Whether it opens a list item. */
  item: boolean;
}

// Indented code and link definitions are off too: they would hide an indented field, or `[R1]: text`.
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
const BLOCKS_ONLY = { extensions: [{ disable: { null: NOT_PARSED } }] };
const FRONT_MATTER = /^---[ \t]*\n(?=[\w"#][^\n]*\n)((?:(?:[\w"'-][^\n:]*:.*|[ \t#-].*|)\n)*?)(?:---|\.\.\.)[ \t]*$/my;
const CODE_OR_COMMENT = new RegExp(`${CODE_SPAN.source}|<!--[\\s\\S]*?-->`, "g");

/** The blocks of a document in order, without comments. Null if it cannot be read at all. */
export function readBlocks(text: string, problems: Problems): Block[] | null {
  const clean = text
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u2007\u202f]/g, " ")
    .replace(/[\ufeff\u200b\u2060]/g, "");
  if (!withinLimits(clean, problems)) return null;
  FRONT_MATTER.lastIndex = 0;
  const front = FRONT_MATTER.exec(clean);
  const blocks = frontMatterBlocks(front?.[1] ?? "");
  const body = clean.slice(front?.[0].length ?? 0);
  collect(body, countLines(front?.[0] ?? "") - 1, blocks, problems);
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

function collect(source: string, linesBefore: number, blocks: Block[], problems: Problems): void {
  const visit = (node: Nodes, depth: number, item: boolean): void => {
    const line = linesBefore + (node.position?.start.line ?? 1);
    const typed = source.slice(node.position?.start.offset, node.position?.end.offset);
    if (node.type === "code") {
      if (depth === 0 && !/\n[ \t>]*(?:`{3,}|~{3,})[ \t]*$/.test(typed)) {
        problems.error(line, "this code fence is never closed, so it hides what follows; close it");
      }
      blocks.push({ kind: "code", raw: node.value, line, depth, item });
    } else if (node.type === "html") {
      if (node.value.lastIndexOf("<!--") > node.value.lastIndexOf("-->")) {
        problems.error(line, "this comment is never closed, so it hides what follows; close it with -->");
      }
      // Markdown goes on after a comment or a tag such as <details>, also without a blank line.
      const inside = node.value
        .replace(/<!--[\s\S]*?(?:-->|$)/g, lineBreaks)
        .replace(/^[ \t>*+-]*(?:<[^<>\n]*>? *)+/gm, "");
      if (inside.trim() && inside !== node.value) collect(inside, line - 1, blocks, problems);
    } else if (node.type === "paragraph" || node.type === "heading") {
      const raw = withoutComments(node.children.map((child) => ("value" in child ? child.value : "\n")).join(""));
      // A rule of dashes under fields is meant as a divider, though Markdown makes a heading of them.
      const divided = typed.includes("\n") && typed.endsWith("-") && /[\n:：]/.test(raw) && !/^\W*task\b/i.test(raw);
      if (node.type === "heading" && !divided) blocks.push({ kind: "heading", raw, line, depth: node.depth, item });
      else blocks.push({ kind: "text", raw: raw.replace(/^\[[ xX]\]\s+/, ""), line, depth, item });
    } else if ("children" in node) {
      const opensItem = node.type === "listItem";
      for (const [index, child] of node.children.entries()) {
        visit(child, opensItem ? depth + 1 : depth, opensItem && index === 0);
      }
    }
  };
  visit(fromMarkdown(source, BLOCKS_ONLY), 0, false);
}

function withoutComments(raw: string): string {
  if (!raw.includes("<!--")) return raw;
  return raw.replace(CODE_OR_COMMENT, (found: string, ticks: string | undefined, _code, at: number) => {
    const before = raw.slice(raw.lastIndexOf("\n", at) + 1, at);
    const inQuotes = /["']/.test(raw[at + found.length] ?? "") || before.split('"').length % 2 === 0;
    return ticks || (inQuotes && !found.includes("\n")) ? found : lineBreaks(found);
  });
}

function lineBreaks(text: string): string {
  return text.replace(/[^\n]+/g, "");
}
