// Kiro: tasks.md has "- [ ] 2. ..." and "- [ ] 2.1 ...", which link to the numbered acceptance
// criteria of requirements.md or bugfix.md.

import type { Spec } from "../../model/plan.ts";
import type { Block } from "../markdown/blocks.ts";
import { type Problems, quoted } from "../problems.ts";
import { type Document, type Reader, type Section, titleBlock, wordsOf } from "./format.ts";
import { groupByHeading, groupByItem, splitLabel } from "./groups.ts";
import {
  blocksWithin,
  emptySpec,
  idsBetween,
  scopeMarker,
  splitBefore,
  textOf,
  uniqueAdder,
} from "./requirements.ts";
import { pathsNamedIn } from "./task.ts";

const NUMBERED = /^(?:task )?(\d+[a-z]?)((?:\.\d+[a-z]?)*)(?:\\?\*|[.:)]\*?)*\s+(.*)/is;
const LINK_WORDS =
  "requirements?|reqs?|validates|requisitos?|requerimientos?|exigences?|anforderungen|требования|" +
  "需求|要件|要求|요구사항|المتطلبات|متطلبات";
const LINK = new RegExp(
  String.raw`(?:^|[_*(])(?:${LINK_WORDS})[*_]* ?[:：](.*(?:(?<=,)\n.*)*)`,
  "gimu",
);
const ID = String.raw`(?:N?FR-?)?\d+(?:\.\d+)*[a-z]?`;
const LINKED = new RegExp(
  String.raw`(?<![\d.])(${ID})(?: ?(?:[–—~〜-]|to|through) ?(${ID}))?`,
  "g",
);
const REQUIREMENT = new RegExp(
  String.raw`^(\p{L}[\p{L} -]{0,28}?[ -]?)??(${ID})(?:$|[\s:：.)(（–—-]+(.*))`,
  "u",
);
const CRITERION = /^[*_]*(?:AC[ -]?)?(\d+\.\d+(?:\.\d+)?[a-z]?)[*_.:]*\s+(?=\S)/;

export const readKiro: Reader = ({ blocks, problems }, { open }) => {
  const document = open("requirements.md") ?? open("bugfix.md");
  const spec = document ? readSpec(document) : null;
  const tasks = findTasks(blocks).map((section) => ({
    ...section,
    covers: spec ? linksOf(section, spec, problems) : [],
    files: pathsNamedIn(section),
  }));
  return { tasks, spec };
};

function numberOf(block: Block): { major: string; isPart: boolean; title: string } | undefined {
  if (!block.box) return undefined;
  const words = wordsOf(block);
  const [, major, minor, title = ""] = NUMBERED.exec(words) ?? [];
  if (major) return { major, isPart: minor !== "", title };
  return block.number ? { major: String(block.number), isPart: false, title: words } : undefined;
}

/** Goes by the numbers, because "2.1" belongs to "2." whether or not it is nested under it. */
function findTasks(blocks: Block[]): Section[] {
  const hasBox = (block: Block) => block.box !== undefined;
  if (!blocks.some(numberOf)) {
    const groups = groupByHeading(blocks, hasBox);
    return groups.length > 1 ? groups : groupByItem(blocks, hasBox);
  }
  const tasks: Section[] = [];
  let open: Section | undefined;
  /** The headings since the last checkbox, with the text under them. */
  let between: Block[] = [];
  const begin = (section: Section) => {
    open = section;
    tasks.push(section);
  };
  for (const block of blocks) {
    const number = numberOf(block);
    const isNested =
      open !== undefined && between.length === 0 && block.kind === "text" && block.depth > 1;
    if (!number && (block.kind === "heading" || between.length > 0)) {
      between.push(block);
      continue;
    }
    if (number && !number.isPart && !isNested) {
      begin({ label: number.major, title: number.title, opening: block, blocks: [] });
    } else if (number && !isNested && number.major !== /\d+[a-z]?/.exec(open?.label ?? "")?.[0]) {
      begin(implicitTask(block, number, between));
    } else if (!number && block.box && block.depth <= 1 && open?.opening.box && !isSubtask(open)) {
      begin({ label: "", title: wordsOf(block), opening: block, blocks: [] });
    } else open?.blocks.push(...between, block);
    between = [];
  }
  return tasks;
}

const isSubtask = ({ opening }: Section): boolean => numberOf(opening)?.isPart === true;

/** "2.1" with no checkbox "2." above it. A heading may stand in for that. */
function implicitTask(
  first: Block,
  { major, title }: { major: string; title: string },
  before: Block[],
): Section {
  const headings = before.filter(({ kind }) => kind === "heading");
  const opening =
    headings.findLast((block) => /\d+$/.exec(splitLabel(wordsOf(block)).label)?.[0] === major) ??
    headings.findLast(({ depth }) => depth > 1);
  if (!opening) return { label: major, title, opening: first, blocks: [first] };
  const blocks = [...before.slice(before.indexOf(opening) + 1), first];
  return { label: major, title: splitLabel(wordsOf(opening)).title, opening, blocks };
}

function linksOf({ opening, blocks }: Section, spec: Spec, problems: Problems): string[] {
  const ids = spec.requirements.map(({ id }) => id);
  // "3" stands for every criterion of Requirement 3.
  const expand = (typed: string) => ids.filter((id) => id === typed || id.startsWith(`${typed}.`));
  const resolve = ([, first = "", last]: RegExpMatchArray): string[] => {
    if (!last) return expand(first);
    const end = first.includes(".") && !last.includes(".") ? first.replace(/\d+$/, last) : last;
    return idsBetween(ids, expand(first)[0], expand(end).at(-1));
  };
  return [...new Set([opening, ...blocks])].flatMap(({ kind, raw, line }) =>
    [...(kind === "code" ? "" : raw).matchAll(LINK)].flatMap(([, typed = ""]) => {
      const list = typed.replace(/[*_]|\([^()]*\)|（[^（）]*）/g, "").trim();
      if (/^all(?: requirements)?\W*$/i.test(list)) return ids;
      const links = [...list.matchAll(LINKED)];
      const unknown = links.filter((link) => resolve(link).length === 0).map(([text]) => text);
      if (unknown.length > 0 || (links.length === 0 && list !== "")) {
        const what = quoted(unknown.join(", ") || list);
        problems.warn(line, `${what} names no requirement in ${spec.path}, so it links to none`);
      }
      return links.flatMap(resolve);
    }),
  );
}

/** Each criterion is a requirement. The user story that they share is kept as a check. */
function readSpec(document: Document): Spec {
  const spec = emptySpec(document, /^(?:introduction|overview)/i);
  const [addRequirement, addCheck] = [uniqueAdder(spec.requirements), uniqueAdder(spec.checks)];
  const blocks = splitBefore(document.blocks, (row) => CRITERION.test(row));
  const headings = requirementHeadings(blocks);
  const marked = scopeMarker(blocks);
  const taken = new Set<Block>();
  const addCriteria = (inside: Block[], major?: string) =>
    criteriaIn(inside, major).map(({ id, text, parts }) => {
      for (const part of parts) taken.add(part);
      return addRequirement({ id, text: marked(parts[0] as Block, text) });
    });
  for (const [index, block] of blocks.entries()) {
    const { major, name } = headings.get(block) ?? {};
    if (!major || taken.has(block)) continue;
    const inside = blocksWithin(blocks, index);
    // A numbered chapter, such as "2. Requirements", only gathers the real ones.
    if (inside.some((other) => headings.has(other))) continue;
    const covers = addCriteria(inside, major);
    const text = [
      name,
      textOf(inside.filter((other) => other.kind !== "heading" && !taken.has(other))),
    ]
      .filter(Boolean)
      .join(": ");
    if (covers.length === 0) addRequirement({ id: major, text: marked(block, text) });
    else if (text) addCheck({ id: `Requirement ${major}`, covers, text });
    for (const other of inside) taken.add(other);
  }
  // A bug's spec has no requirement headings, and writes each number out.
  addCriteria(blocks.filter((block) => !taken.has(block)));
  return spec;
}

/**
 * "Requirement 2" is written in many languages. So the word is learned from the headings that have
 * numbered criteria, which sets them apart from "1. Background" or "Option 2".
 */
function requirementHeadings(blocks: Block[]): Map<Block, { major: string; name?: string }> {
  const title = titleBlock(blocks);
  const numbered = blocks.flatMap((block, index) => {
    const isHeading = block.kind === "heading" && block !== title;
    const [, word = "", major, name] = (isHeading && REQUIREMENT.exec(wordsOf(block))) || [];
    return major ? { block, index, word: word.trim().toLowerCase(), major, name } : [];
  });
  const hasCriteria = (index: number) =>
    blocksWithin(blocks, index).some(
      ({ number, raw }) => number !== undefined || CRITERION.test(raw),
    );
  const usual = numbered.filter(({ word }) => word === "requirement");
  const models =
    usual.length > 0 ? usual : numbered.filter(({ word, index }) => word && hasCriteria(index));
  const words = new Set(models.map(({ word }) => word));
  const isRequirement = ({ word, major, index }: (typeof numbered)[number]) =>
    words.size === 0 ||
    words.has(word) ||
    /^N?FR/.test(major) ||
    (word !== "" && hasCriteria(index) && !models.some((model) => model.major === major));
  return new Map(numbered.filter(isRequirement).map((heading) => [heading.block, heading]));
}

function criteriaIn(blocks: Block[], major: string | undefined) {
  const isNumbered = ({ number, depth }: Block) => number !== undefined && depth === 1;
  const hasNumbers = blocks.some((block) => isNumbered(block) || CRITERION.test(block.raw));
  const isEntry = (block: Block) =>
    hasNumbers ? isNumbered(block) : block.item && block.depth === 1;
  // A numbered list may also stand in the story, above the criteria.
  const from = blocks.findIndex(({ raw }) => /^\W*acceptance criteria\W*$/i.test(raw));
  let last = 0;
  return blocks.flatMap((block, index) => {
    const [prefix = "", typed] = (block.kind === "text" && CRITERION.exec(block.raw)) || [];
    if (!typed && !(major && isEntry(block) && index > from)) return [];
    // Markdown counts on by itself where every item is typed as "1.".
    if (!typed) last = Math.max(last + 1, block.number ?? 0);
    const inside = blocksWithin(blocks, index).filter(({ raw }) => !CRITERION.test(raw));
    const text = textOf([
      { ...block, raw: block.raw.slice(prefix.length), item: false },
      ...inside,
    ]);
    return { id: typed ?? `${major}.${last}`, text, parts: [block, ...inside] };
  });
}
