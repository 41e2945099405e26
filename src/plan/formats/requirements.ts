// What the readers of other tools' specs share.

import type { Spec } from "../../model/plan.ts";
import { blockText, isTableRule } from "../markdown/block-text.ts";
import type { Block } from "../markdown/blocks.ts";
import { blocksBelow, type Document, titleBlock, withoutProgress, wordsOf } from "./format.ts";

const OUT_OF_SCOPE =
  /^[\d. ]*(?:(?:out.of|not.in).scope|non-?goals|de-?scoped|deferred|postponed|future|won't)\b/i;

/** An empty spec for a document. Its goal is the first paragraph under a heading like `about`. */
export function emptySpec({ path, blocks }: Document, about: RegExp): Spec {
  const title = titleBlock(blocks);
  const at = blocks.findIndex((block) => block.kind === "heading" && about.test(wordsOf(block)));
  const goal = at < 0 ? undefined : blocksBelow(blocks, at).find(({ kind }) => kind === "text");
  return {
    path,
    title: title ? wordsOf(title) : "",
    goal: goal ? wordsOf(goal) : "",
    requirements: [],
    checks: [],
  };
}

export function textOf(blocks: Block[]): string {
  return blocks
    .map((block) => withoutProgress(blockText(block)))
    .filter(Boolean)
    .join(" ");
}

/** The blocks that belong to the one at `index`: a heading's section, or a list item's content. */
export function blocksWithin(blocks: Block[], index: number): Block[] {
  const { kind, depth } = blocks[index] as Block;
  if (kind === "heading") return blocksBelow(blocks, index);
  const isInside = (block?: Block) =>
    block !== undefined &&
    block.kind !== "heading" &&
    (block.depth > depth || (depth > 0 && block.depth === depth && !block.item));
  let end = index + 1;
  while (isInside(blocks[end])) end++;
  return blocks.slice(index + 1, end);
}

/** Cuts paragraphs and tables before each line that starts an entry of its own. */
export function splitBefore(blocks: Block[], startsEntry: (row: string) => boolean): Block[] {
  return blocks.flatMap((block) => {
    if (block.kind !== "text") return [block];
    const pieces: Block[] = [];
    for (const [index, row] of block.raw.split("\n").entries()) {
      if (isTableRule(row)) continue;
      const last = pieces.at(-1);
      const raw = row.replace(/^\|\s*|\s*\|$/g, "");
      if (last && !row.startsWith("|") && !startsEntry(row)) last.raw += `\n${row}`;
      else
        pieces.push({
          ...block,
          raw,
          line: block.line + index,
          ...(last && { number: undefined }),
        });
    }
    return pieces;
  });
}

/**
 * Returns a function that marks the text of an entry under a heading such as "Out of scope", so
 * that moving a requirement there counts as rewording it.
 */
export function scopeMarker(blocks: Block[]): (block: Block, text: string) => string {
  const excluded = new Set(
    blocks.flatMap((block, index) =>
      block.kind === "heading" && OUT_OF_SCOPE.test(wordsOf(block))
        ? blocksBelow(blocks, index)
        : [],
    ),
  );
  return (block, text) => (excluded.has(block) ? `Out of scope: ${text}` : text);
}

/** Adds entries to a list. One whose id is taken gets "(2)", so that neither text is lost. */
export function uniqueAdder<Entry extends { id: string }>(list: Entry[]): (entry: Entry) => string {
  const counts = new Map<string, number>();
  return (entry) => {
    const count = (counts.get(entry.id) ?? 0) + 1;
    counts.set(entry.id, count);
    const id = count > 1 ? `${entry.id} (${count})` : entry.id;
    list.push({ ...entry, id });
    return id;
  };
}

/** The ids from `first` to `last`, in the spec's order. Empty unless the spec has both. */
export function idsBetween(ids: string[], first?: string, last?: string): string[] {
  const [from, to] = [ids.indexOf(first ?? ""), ids.indexOf(last ?? "")];
  return from < 0 || to < 0 ? [] : ids.slice(from, to + 1);
}
