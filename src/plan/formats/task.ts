import { defaultTask, type Item, type PlannedTask } from "../../model/plan.ts";
import { blockText } from "../markdown/block-text.ts";
import type { Block } from "../markdown/blocks.ts";
import { countLines } from "../markdown/inline.ts";
import { type ForeignTask, type Section, withoutProgress, wordsOf } from "./format.ts";

/** Longer samples stay in the plan, so that the ledger does not get a copy of a whole program. */
const MAX_CODE_LINES = 40;
const MAX_ITEM_LENGTH = 80;
const ITEM_LABEL = /^(?:T-?\d+[\w.-]*\w|T\d|Step \d+[\w.]*\b|[A-Z]?\.?\d+(?:\.\d+)+[a-z]?\b)/;
/** An item that is struck out, or has a remark such as "(skipped: no time)", is not required. */
const DROPPED = new RegExp(
  "^~~|(?:[([]|[-–—] )(?:skipped|deferred|cancell?ed|dropped|won't do|not needed|n/a)" +
    String.raw`(?=$|[)\]:,;]| [-–—])`,
  "i",
);
const OUTCOME = /^(?:independent test|checkpoint|done when)[:：] ?(.+)/i;
const PATH =
  /(?<![\w./:@~$<>{}*-])(?:\.\/)?((?:[\w.@()[\]-]+\/)+[\w.[\]-]*\w\.[a-z]\w{0,9})(?![\w/(])/gi;

export function plannedTask(task: ForeignTask, id: number): PlannedTask {
  const { label, title, opening, blocks, covers, files, verify = null } = task;
  const words = blocks.flatMap((block) => (block.kind === "text" ? wordsOf(block) : []));
  const optional = opening.box?.isOptional ? ["The plan marks this task as optional."] : [];
  return {
    ...defaultTask(id, title),
    covers: [...new Set(covers)],
    files: [...new Set(files)],
    verify,
    risk: words.some((text) => /^risk(?: level)?[:：] ?high\b/i.test(text)) ? "high" : "normal",
    doneWhen: words.flatMap((text) => OUTCOME.exec(text)?.[1] ?? []).join("; "),
    notes: [...optional, ...blocks.map(noteOf)].filter(Boolean).join("\n"),
    label: label || undefined,
    items: blocks.filter(isItem).map(itemOf),
  };
}

/** Whether a block is a checkbox, or a step that was written without one. */
function isItem(block: Block): boolean {
  if (block.box) return true;
  return block.kind !== "code" && /^[*_]*(?:Step \d|T\d{3})/.test(block.raw);
}

function itemOf(block: Block): Item {
  const words = wordsOf(block);
  const label = ITEM_LABEL.exec(words)?.[0];
  const rest = words.slice(label?.length).replace(/^[\s*.:–—-]*(?:\[\w+\] ?)*/, "");
  const text = [...rest].slice(0, MAX_ITEM_LENGTH).join("");
  const item = label ? { id: label, text } : { id: text };
  return isOptional(block) || DROPPED.test(rest) ? { ...item, isOptional: true } : item;
}

function isOptional({ box, raw }: Block): boolean {
  return box !== undefined && (box.isOptional || /^[\d.]+\\?\* /.test(raw));
}

function noteOf(block: Block): string {
  const indent = "  ".repeat(Math.max(0, block.depth - Number(block.item)));
  if (block.kind === "heading") return `${wordsOf(block)}:`;
  if (block.kind === "code") {
    const isLong = countLines(block.raw) > MAX_CODE_LINES;
    return isLong
      ? `${indent}(The plan has a longer code sample here.)`
      : blockText(block).replace(/(?<![ \t])[ \t]+$/gm, "");
  }
  const text = withoutProgress(blockText(block));
  return text && `${indent}${text}${isOptional(block) ? " (optional)" : ""}`;
}

/** The files that a task's text names with their folder. */
export function pathsNamedIn({ opening, blocks }: Section): string[] {
  return [opening, ...blocks]
    .filter(({ kind }) => kind !== "code")
    .flatMap((block) => wordsOf(block).split(" "))
    .filter((word) => word.length < 300 && word.includes("/"))
    .flatMap((word) => [...word.replace(/^[([]+/, "").matchAll(PATH)].map(([, path = ""]) => path))
    .filter((path) => !path.startsWith("../") && !/^\w+\.js\//i.test(path));
}
