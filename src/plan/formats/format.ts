import type { Spec } from "../../model/plan.ts";
import { type Block, readBlocks, withoutBox } from "../markdown/blocks.ts";
import { plainText } from "../markdown/inline.ts";
import { Problems } from "../problems.ts";

/** The project's files, in the working tree or in a commit. Paths are POSIX, from the root. */
export interface PlanFiles {
  /** Undefined if there is no such file. */
  read(path: string): string | undefined;
  /** The names of the files and folders directly inside a folder, sorted. */
  list(folder: string): string[];
}

/** One Markdown file of a plan. */
export interface Document {
  path: string;
  blocks: Block[];
  problems: Problems;
}

/** The part of a plan that becomes one task. */
export interface Section {
  /** Such as "Phase 3" or "2". Empty if the plan gives it none. */
  label: string;
  title: string;
  /** Its heading, or its own checkbox. */
  opening: Block;
  blocks: Block[];
}

export interface ForeignTask extends Section {
  covers: string[];
  files: string[];
  /** The command that the plan gives for the task's tests. */
  verify?: string;
}

/** Reads one tool's format. `open` parses another file, or is undefined if it does not exist. */
export type Reader = (
  plan: Document,
  folder: { open(path: string): Document | undefined; list: PlanFiles["list"] },
) => { tasks: ForeignTask[]; spec: Spec | null };

/** What people and agents add to a line when they finish it. Like a tick, it changes nothing. */
const DONE_WORD = "(?:COMPLETED?|DONE|[Cc]ompleted?|[Dd]one|IN PROGRESS)";
const PROGRESS = new RegExp(
  String.raw`(?: [-–—])? ?[([]?[✅✔✓☑]\ufe0f?(?: ?${DONE_WORD}(?=[)\]]|$))?(?:[)\]]$)?` +
    String.raw`| [([]${DONE_WORD}[)\]]$|(?: [-–—])? (?:COMPLETED?|DONE)$`,
  "gu",
);

const BULLET = /^[-*+•–—·] ?(?=\[)/;

export function parseDocument(path: string, text: string): Document {
  const problems = new Problems(path);
  const blocks = readBlocks(text, problems, { nestsFences: true }) ?? [];
  return { path, blocks: blocks.flatMap(splitAtBoxes), problems };
}

/** A checkbox with no bullet, or with one that Markdown does not know, is an item all the same. */
function splitAtBoxes(block: Block): Block[] {
  if (block.kind === "code" || !block.raw.includes("[")) return [block];
  if (block.kind === "heading") return [{ ...block, ...withoutBox(block.raw.replace(BULLET, "")) }];
  const pieces: Block[] = [];
  for (const [index, row] of block.raw.split("\n").entries()) {
    const { raw, box } = withoutBox(row.replace(BULLET, ""));
    const last = pieces.at(-1);
    const depth = Math.max(block.depth, 1);
    if (box) pieces.push({ kind: "text", raw, box, line: block.line + index, depth, item: true });
    else if (last) last.raw += `\n${row}`;
    else pieces.push({ ...block, raw: row });
  }
  return pieces;
}

export function withoutProgress(text: string): string {
  return text.replace(PROGRESS, "").trim();
}

/** A block's words, without emphasis, leading emoji or marks of progress. */
export function wordsOf({ raw }: Pick<Block, "raw">): string {
  return withoutProgress(plainText(raw)).replace(/^[^\p{L}\p{N}`[("'~./@$_-]+/u, "");
}

/** The blocks after a heading, up to the next heading of the same level or above. */
export function blocksBelow(blocks: Block[], index: number): Block[] {
  const { depth } = blocks[index] as Block;
  const ends = (block?: Block) => !block || (block.kind === "heading" && block.depth <= depth);
  let end = index + 1;
  while (!ends(blocks[end])) end++;
  return blocks.slice(index + 1, end);
}

/** The heading that names the whole document. */
export function titleBlock(blocks: Block[]): Block | undefined {
  const first = blocks.find(({ kind }) => kind === "heading");
  return first?.depth === 1 ? first : undefined;
}
