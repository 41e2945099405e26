// Divides a list of checkboxes into tasks by its headings. Real plans are in many languages, so
// this goes by numbers and nesting rather than by words.

import type { Block } from "../markdown/blocks.ts";
import { type Section, titleBlock, wordsOf } from "./format.ts";

interface Heading {
  block: Block;
  /** What stands between it and the next heading. */
  own: Block[];
  children: Heading[];
}

const NUMBER = String.raw`\d+(?:\.\d+)*[A-Za-z]?`;
const WORDS = "phase|task|step|stage|part|milestone|sprint|user story";
const LABELS = [
  String.raw`(?:${WORDS}) ?#?${NUMBER}\b`,
  String.raw`(?:${WORDS}) (?:[A-Z]\d*|[IVX]+)(?= ?[:：.)(–—-]|$)`,
  String.raw`\p{L}{1,12} ?${NUMBER}(?= ?[:：–—]| - )`,
  `${NUMBER}(?=[.):：、]| )`,
  "[A-Z](?=[.)] )",
];
const LABELLED = new RegExp(String.raw`^(${LABELS.join("|")})[\s:：.)、–—-]*(.*)$`, "iu");

/** Splits "Phase 3: Sign in" or "2. Storage" into a label and a title. */
export function splitLabel(words: string): Pick<Section, "label" | "title"> {
  const [, label = "", title = words] = LABELLED.exec(words) ?? [];
  return { label, title: title || label };
}

/**
 * A task is an outermost heading that has items under it. A heading such as "Tasks", which only
 * gathers the real groups, is passed over.
 */
export function groupByHeading(blocks: Block[], isItem: (block: Block) => boolean): Section[] {
  const hasItems = (heading: Heading) => contentOf(heading).some(isItem);
  const labelOf = ({ block }: Heading) => splitLabel(wordsOf(block)).label;
  const shapeOf = (heading: Heading) => labelOf(heading).replace(/ ?[\d.]+\w?$/, " 1");

  const groupsUnder = (parent: Heading): Section[] => {
    const filled = parent.children.filter(hasItems);
    // A numbered group with no checkbox is still one of the series.
    const shapes = new Set((filled.length > 0 ? filled : parent.children).map(shapeOf));
    const inSeries = (heading: Heading) => labelOf(heading) !== "" && shapes.has(shapeOf(heading));
    const groups = parent.children.flatMap((heading) => {
      if (!hasItems(heading) && !inSeries(heading)) return [];
      const inner = heading.children.filter((child) => hasItems(child) && !isItem(child.block));
      const onlyGathers =
        labelOf(heading) === "" &&
        inner.length > 0 &&
        (inner.some(labelOf) ? !filled.some(labelOf) : filled.length === 1);
      return onlyGathers ? groupsUnder(heading) : sectionOf(heading.block, contentOf(heading));
    });
    return parent.own.some(isItem) ? [sectionOf(parent.block, parent.own), ...groups] : groups;
  };
  return groupsUnder(headingTree(blocks));
}

function sectionOf(opening: Block, blocks: Block[]): Section {
  return { ...splitLabel(wordsOf(opening)), opening, blocks };
}

function contentOf({ own, children }: Heading): Block[] {
  return [...own, ...children.flatMap((child) => [child.block, ...contentOf(child)])];
}

function headingTree(blocks: Block[]): Heading {
  const first = titleBlock(blocks);
  // A title may start with a number, as "018: Late fees" does. A group has others of its level.
  const isAlone =
    blocks.filter(({ kind, depth }) => kind === "heading" && depth === 1).length === 1;
  const title = first && (isAlone || splitLabel(wordsOf(first)).label === "") ? first : undefined;
  const untitled: Block = { kind: "heading", raw: "Tasks", line: 1, depth: 0, item: false };
  const root: Heading = { block: title ?? untitled, own: [], children: [] };
  const open = [root];
  for (const block of blocks.filter((one) => one !== title)) {
    if (block.kind !== "heading") {
      open.at(-1)?.own.push(block);
      continue;
    }
    while (open.length > 1 && (open.at(-1) as Heading).block.depth >= block.depth) open.pop();
    const heading = { block, own: [], children: [] };
    open.at(-1)?.children.push(heading);
    open.push(heading);
  }
  return root;
}

/** For a plan with no groups: each item of the outermost list is a task. */
export function groupByItem(blocks: Block[], isItem: (block: Block) => boolean): Section[] {
  const sections: Section[] = [];
  let open: Section | undefined;
  for (const block of blocks) {
    if (block.kind === "text" && block.depth <= 1 && isItem(block)) {
      open = sectionOf(block, []);
      sections.push(open);
    } else if (block.kind === "heading") open = undefined;
    else open?.blocks.push(block);
  }
  return sections;
}
