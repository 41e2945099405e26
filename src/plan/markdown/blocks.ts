import { stripVTControlCharacters } from "node:util";
import type { Token } from "markdown-it";
import type { Problems } from "../problems.ts";
import { CODE_SPAN, countLines } from "./inline.ts";
import { fitsOneBlock, isWithinLimits } from "./limits.ts";
import { parser } from "./parser.ts";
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
  /** The number of the item that it opens, in a numbered list. */
  number?: number;
  /** The checkbox that it starts with, which `raw` leaves out. Kiro marks optional ones `[ ]*`. */
  box?: { isTicked: boolean; isOptional: boolean };
  /** A code block's language. */
  language?: string;
}

const FRONT_MATTER =
  /^---[ \t]*\n((?:(?:[\w"'][^\n:]*:.*|[ \t].*|- .*|#.*|)\n){1,200}?)(?:---|\.\.\.)[ \t]*(?=\n|$)/;
const CHECKBOX = /^\\?\[ ?([xX✓✔✅~/>!?-]?)\ufe0f? ?\\?\](?![(:[])(\\?\*(?=\s|\d))?\s*/u;
const CODE_OR_COMMENT = new RegExp(`${CODE_SPAN.source}|<!--[\\s\\S]*?-->`, "g");

/** The blocks of a document in order, without comments. Null if the text cannot be parsed. */
export function readBlocks(
  text: string,
  problems: Problems,
  { nestsFences = false } = {},
): Block[] | null {
  const clean = stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00a0\u2007\u202f\u2028\u2029]/g, " ")
    .replace(/[\ufeff\u200b\u2060]/g, "");
  if (!isWithinLimits(clean, problems)) return null;
  const [front = "", yaml = ""] =
    (/^---[ \t]*\n[^\n]/.test(clean) && FRONT_MATTER.exec(clean)) || [];
  const blocks = frontMatterBlocks(yaml);
  for (const { kind, source, line, unclosed, language } of segments(
    clean.slice(front.length),
    countLines(front),
    nestsFences,
  )) {
    if (unclosed)
      problems.error(line, `this ${kind} is never closed, so it hides what follows; close it`);
    if (kind === "code fence")
      blocks.push({ kind: "code", raw: source, line, depth: 0, item: false, language });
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
  const tokens: Token[] = [];
  parser.options.html = !inHtml;
  parser.block.parse(source, parser, {}, tokens);
  parser.options.html = true;
  let depth = 0;
  for (const [index, { type, content, map, nesting, tag, markup, info }] of tokens.entries()) {
    const line = firstLine + (map?.[0] ?? 0);
    const item = tokens[index - 1]?.type === "list_item_open";
    if (tag === "li") depth += nesting;
    else if (type === "fence") {
      const language = /[\w+-]+/.exec(info)?.[0]?.toLowerCase();
      blocks.push({ kind: "code", raw: content.replace(/\n$/, ""), line, depth, item, language });
    } else if (type === "html_block") {
      if (content.lastIndexOf("<!--") > content.lastIndexOf("-->")) {
        problems.error(line, "this comment is never closed, so it hides what follows; close it");
      }
      // Authors continue with Markdown after a comment or <details>, even without a blank line.
      const inside = content
        .replace(/<!--[\s\S]*?(?:-->|$)/g, lineBreaks)
        .replace(/^ *(?:<[^<>\n]*> *)+/gm, "");
      if (fitsOneBlock(inside, line, problems)) parseInto(blocks, inside, line, problems, true);
    } else if (type === "paragraph_open" || type === "heading_open") {
      const lines = tokens[index + 1]?.content.split("\n") ?? [];
      const raw = withoutComments(lines.map((text) => text.trim()).join("\n"));
      // Dashes under fields are meant as a divider, although Markdown reads them as a heading.
      const isDivided = markup === "-" && /[\n:：]/.test(raw) && !/^\W*(?:task\b|plan:)/i.test(raw);
      if (tag === "p" || isDivided) {
        const typed = item ? tokens[index - 1]?.info : "";
        const number = typed ? Number(typed) : undefined;
        blocks.push({ kind: "text", ...withoutBox(raw), line, depth, item, number });
      } else blocks.push({ kind: "heading", raw, line, depth: Number(tag.slice(1)), item });
    }
  }
}

/** Separates a text from the checkbox that it starts with, if any. */
export function withoutBox(text: string): Pick<Block, "raw" | "box"> {
  const [whole, mark = "", star] = CHECKBOX.exec(text) ?? [];
  if (whole === undefined) return { raw: text };
  const box = { isTicked: /[x✓✔✅]/iu.test(mark), isOptional: star !== undefined };
  return { raw: text.slice(whole.length), box };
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
