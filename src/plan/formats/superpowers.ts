// obra/superpowers: one file, with "### Task N: <title>", a list of files, and steps.

import { pathsIn } from "../fields/files.ts";
import { blocksUnder, splitFields } from "../fields/split.ts";
import type { Block } from "../markdown/blocks.ts";
import { quoted } from "../problems.ts";
import { commandsOf } from "./commands.ts";
import { type Document, type Reader, type Section, titleBlock, wordsOf } from "./format.ts";

const NUMBER = String.raw`#?(?:[A-Z]{0,2}-?\d+(?:[.-]\d+)*[a-z]?\b|[A-Z](?= ?[:：.–—-]))`;
const headingFor = (words: string) =>
  new RegExp(String.raw`^(?:[\d.]+ )?(?:~~)?((?:${words}) ?${NUMBER})[\s:：.)–—-]*(.*)$`, "iu");
/** A plan with no tasks may be divided in another way. The first of these that it uses counts. */
const HEADINGS = [
  "task|任务|任務|タスク|tarea|tarefa|tâche|aufgabe|задача",
  "phase|unit|chunk|part|stage|milestone",
  "step",
].map(headingFor);

export const readSuperpowers: Reader = (plan) => {
  const pattern = HEADINGS.find((one) => findTasks(plan.blocks, one).length > 0);
  const sections = pattern ? findTasks(plan.blocks, pattern) : [];
  if (pattern) reportHiddenTasks(plan, sections, pattern);
  const tasks = sections.map((section) => {
    const files = filesIn(section.blocks);
    return { ...section, covers: [], files, verify: commandsOf(section.blocks, files).verify };
  });
  return { tasks, spec: null };
};

function findTasks(blocks: Block[], pattern: RegExp): Section[] {
  const title = titleBlock(blocks);
  const tasks: Section[] = [];
  let open: Section | undefined;
  for (const block of blocks) {
    const isHeading = block.kind === "heading";
    const isInside = open !== undefined && (!isHeading || block.depth > open.opening.depth);
    const [, label, name] = (isHeading && pattern.exec(wordsOf(block))) || [];
    const isTitle = block === title && !/^\S+ ?[01]\b/.test(label ?? "");
    // "#### Task 2 notes" under "### Task 2" is part of it.
    if (label && !isTitle && !(isInside && label === open?.label)) {
      open = { label, title: name || label, opening: block, blocks: [] };
      tasks.push(open);
    } else if (isInside || (open && /^step \d/i.test(wordsOf(block)))) open?.blocks.push(block);
    else open = undefined;
  }
  return tasks;
}

/** A fence that is closed in the wrong place, or a mistyped heading, would hide a task. */
function reportHiddenTasks(
  { blocks, problems }: Document,
  tasks: Section[],
  pattern: RegExp,
): void {
  const numberOf = (label = "") => Number(/\d+/.exec(label)?.[0]);
  const numbers = new Set(tasks.map(({ label }) => numberOf(label)));
  const openings = new Map(tasks.map(({ opening, label }) => [opening, numberOf(label)]));
  let last: number | undefined;
  for (const block of blocks) {
    last = openings.get(block) ?? last;
    if (block.kind === "heading") continue;
    const isCode = block.kind === "code";
    const looksLikeHeading = isCode ? /^#{2,4} / : /^#{2,4}\S|^\*\*[^*]+\*\*$/;
    for (const [index, row] of block.raw.split("\n").entries()) {
      if (!looksLikeHeading.test(row) || block.depth > 0) continue;
      const number = numberOf(pattern.exec(wordsOf({ raw: row }))?.[1]);
      if (numbers.has(number) || number !== (last ?? 0) + 1) continue;
      problems.error(
        block.line + index + Number(isCode),
        isCode
          ? `${quoted(row)} is inside the code fence of line ${block.line}; close that fence ` +
              "above it"
          : `${quoted(row)} is not read as a task; make it a heading like the other tasks'`,
      );
    }
  }
}

function filesIn(blocks: Block[]): string[] {
  const parts = blocks.flatMap((block) => splitFields(block, ["Files"]));
  const isEntry = (block: Block) => !block.box && !/^\W*(?:step|run)\b[^/.]/i.test(block.raw);
  const lists = parts.flatMap((part, index) =>
    part.key ? [part, ...blocksUnder(parts, index, isEntry)] : [],
  );
  // The lists also have prose, names of functions, and files that are only to be read.
  return lists
    .filter(({ raw }) => !/^\W*(?:verify|read|reference|inspect|review|see)\b[^/.]/i.test(raw))
    .flatMap(pathsIn)
    .filter((path) => /^[^\s~/]\S*$/.test(path) && /\/|\.[a-z]\w*$|^[A-Z]\w*file$/.test(path));
}
