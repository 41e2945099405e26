// spec-kit: tasks.md has phases of "- [ ] T012 [US1] ...", and spec.md has stories and FR-001.

import type { Spec } from "../../model/plan.ts";
import type { Block } from "../markdown/blocks.ts";
import { type Document, type Reader, type Section, wordsOf } from "./format.ts";
import { groupByHeading } from "./groups.ts";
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

const ITEM = /^[\W_]{0,6}(T-?\d+(?:(?!-T)[\w.-])*)/;
const STORY_WORD =
  "User Story|Story|US|用户故事|使用者故事|用戶故事|ユーザーストーリー|Historia de Usuario";
const STORY = new RegExp(String.raw`^(?:${STORY_WORD})[ -]?0*(\d+[a-z]?)\b[\s:：.–—-]*(.*)`, "i");
/** In any language, a story's heading has its number and then its priority. */
const PRIORITISED = /^\D{1,30}(\d+[a-z]?)\b[\s:：.–—-]*(.*[(（][^()]*\bP\d[^()]*[)）].*)/;
/** Such as FR, NFR or FR-AUTH. Success criteria, SC, are checks. */
const PREFIX = "(?:[A-Z]{1,3}R|REQ|SEC|SC|AC)(?:-[A-Z]{1,8})*";
const ID = String.raw`${PREFIX}-?[A-Z]?\d+(?:[.-]\d+)*[A-Za-z]?(?:-[A-Z]+(?![\w-]))?`;
const ENTRY = new RegExp(String.raw`^(?:~~|\[)?(${ID})\]?(?![\w-])[\s:：|.–—-]*(.*)`, "s");
/** In the requirements' own section, an id in bold may have any shape. */
const OTHER_ID = /^\*\*([A-Z][A-Z_.-]*\d[\w.-]*)(?:\*\*[:：]|[:：]\*\*)\s*(.*)/s;
const DEFINES = new RegExp(String.raw`^[\W_]{0,6}${ID}(?:[*_\]]+|\s*[:：|([（–—]| - )`);
const CITED = new RegExp(
  String.raw`\b(${ID})(?:(?: ?[–—~-] ?|\.{2,3}| to | through )(${ID}|\d{3}))?`,
  "g",
);
const CITED_STORY = new RegExp(String.raw`(?<![a-z])(?:${STORY_WORD})[ -]?0*(\d+[a-z]?)\b`, "gi");

export const readSpecKit: Reader = ({ blocks, problems }, { open }) => {
  const document = open("spec.md");
  const spec = document ? readSpec(document) : null;
  const ids = spec?.requirements.map(({ id }) => id) ?? [];
  const known = new Set(ids);
  const tasks = findPhases(blocks).map((section) => {
    const covers = [section.opening, ...section.blocks].flatMap((block) => {
      const stories = storiesCitedIn(block, block === section.opening);
      const unknown = stories.filter((id) => !known.has(id));
      if (spec && unknown.length > 0 && block === section.opening)
        problems.warn(block.line, `${spec.path} has no story ${unknown.join(", ")}`);
      return [...stories, ...requirementsCitedIn(block, ids)].filter((id) => known.has(id));
    });
    return { ...section, covers, files: pathsNamedIn(section) };
  });
  return { tasks, spec };
};

function itemId(block: Block): string | undefined {
  const isEntry = block.box !== undefined || block.kind === "heading";
  return isEntry ? ITEM.exec(block.raw)?.[1] : undefined;
}

/** The checklists that close a plan have no ids, or only repeat those of the phases. */
function findPhases(blocks: Block[]): Section[] {
  const hasIds = blocks.some(itemId);
  const seen = new Set<string>();
  const sections = groupByHeading(blocks, (block) => Boolean(hasIds ? itemId(block) : block.box));
  return sections.filter(({ label, blocks: inside }) => {
    const ids = inside.flatMap((block) => itemId(block) ?? []);
    const isRepeat = label === "" && ids.length > 0 && ids.every((id) => seen.has(id));
    for (const id of ids) seen.add(id);
    return !isRepeat;
  });
}

/** In an item, only a tag links a story. Its words may mention one that it merely depends on. */
function storiesCitedIn({ kind, raw }: Block, isPhaseHeading: boolean): string[] {
  if (kind === "code") return [];
  const text = isPhaseHeading ? raw : (raw.match(/\[[^[\]]{1,60}\]/g) ?? []).join(" ");
  return [...text.matchAll(CITED_STORY)].map(([, number]) => `US${number}`);
}

function requirementsCitedIn({ kind, raw }: Block, ids: string[]): string[] {
  if (kind === "code") return [];
  return [...raw.matchAll(CITED)].flatMap(([, typed = "", rangeEnd]) => {
    // "FR-001-003" is a range, unless the spec has ids of that shape.
    const [, first = typed, last = rangeEnd] =
      (!ids.includes(typed) && /^(.*\d)-(\d+)$/.exec(typed)) || [];
    if (!last) return first;
    const end = /^\d/.test(last) ? first.replace(/\d+$/, last) : last;
    return [first, ...idsBetween(ids, first, end)];
  });
}

function readSpec(document: Document): Spec {
  const spec = emptySpec(document, /^(?:overview|summary|goal)/i);
  const blocks = splitBefore(document.blocks, (row) => DEFINES.test(row));
  const [addRequirement, addCheck] = [uniqueAdder(spec.requirements), uniqueAdder(spec.checks)];
  const marked = scopeMarker(blocks);
  const storyOf = storyReader(blocks);
  let isInRequirements = false;
  for (const [index, block] of blocks.entries()) {
    if (block.kind === "code") continue;
    const words = wordsOf(block);
    const isHeading = block.kind === "heading";
    if (isHeading && block.depth <= 2) isInRequirements = /^[\d. ]*requirements/i.test(words);
    const [, id, rest = ""] =
      ((isHeading || DEFINES.test(block.raw)) && ENTRY.exec(words)) ||
      (isInRequirements && OTHER_ID.exec(block.raw)?.map((raw) => wordsOf({ raw }))) ||
      [];
    const [, number, title] = storyOf(block) ?? [];
    if (id) {
      const inside = blocksWithin(blocks, index).filter(({ raw }) => !DEFINES.test(raw));
      const text = `${words.startsWith("~~") ? "~~" : ""}${rest} ${textOf(inside)}`.trim();
      if (/^[SA]C/.test(id)) addCheck({ id, covers: [], text });
      else addRequirement({ id, text: marked(block, text) });
    } else if (number) {
      const inside = blocksWithin(blocks, index);
      const story = inside.slice(0, 1).filter(({ kind, item }) => kind === "text" && !item);
      const text = marked(block, [title, textOf(story)].filter(Boolean).join(": "));
      const covers = [addRequirement({ id: `US${number}`, text })];
      const starts = [...inside.keys()].filter((at) => isScenario(inside[at] as Block));
      for (const [count, at] of starts.entries()) {
        const scenario = textOf([inside[at] as Block, ...blocksWithin(inside, at)]);
        addCheck({ id: `US${number}.${count + 1}`, covers, text: scenario.replace(/^- /, "") });
      }
    }
  }
  return spec;
}

/**
 * Returns a function that reads a story's number and title from its heading. A phase or a risk may
 * have a number and a priority too, so in another language only the first such word counts.
 */
function storyReader(blocks: Block[]): (block: Block) => RegExpExecArray | null {
  const headings = blocks.filter(({ kind }) => kind === "heading").map(wordsOf);
  const first = headings.find((words) => STORY.test(words) || PRIORITISED.test(words)) ?? "";
  const wordOf = (words: string) => /^\D*/.exec(words)?.[0];
  return (block) => {
    if (block.kind !== "heading") return null;
    const words = wordsOf(block);
    return STORY.exec(words) ?? (wordOf(words) === wordOf(first) ? PRIORITISED.exec(words) : null);
  };
}

function isScenario({ number, depth, raw }: Block): boolean {
  return depth <= 1 && (number !== undefined || /^\W*given\b/i.test(raw));
}
