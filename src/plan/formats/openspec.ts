// OpenSpec: tasks.md has groups of "- [ ] 1.1 ...", and each specs/<capability>/spec.md has the
// requirements that the change adds, modifies or removes. Tasks link to none of them.

import type { Spec } from "../../model/plan.ts";
import type { Block } from "../markdown/blocks.ts";
import { blocksBelow, type Document, type Reader, type Section, wordsOf } from "./format.ts";
import { groupByHeading, groupByItem } from "./groups.ts";
import { emptySpec, textOf, uniqueAdder } from "./requirements.ts";
import { pathsNamedIn } from "./task.ts";

const OPERATION = /^(ADDED|MODIFIED|REMOVED|RENAMED)\b/i;
const REQUIREMENT = /^(?:requirement|需求|要件) ?[\w.-]{0,12} ?[:：] ?(.+)/i;
const SCENARIO = /^(?:scenario|场景|場景|シナリオ) ?[\w.-]{0,12} ?[:：] ?(.+)/i;
const MAX_FOLDER_DEPTH = 4;

export const readOpenSpec: Reader = ({ blocks }, { open, list }) => {
  const specsIn = (folder: string, depth: number): string[] =>
    list(folder).flatMap((name) => {
      if (name === "spec.md") return `${folder}/${name}`;
      return depth < MAX_FOLDER_DEPTH && !name.endsWith(".md")
        ? specsIn(`${folder}/${name}`, depth + 1)
        : [];
    });
  const deltas = specsIn("specs", 0).flatMap((path) => open(path) ?? []);
  const main = open("proposal.md") ?? deltas[0];
  const tasks = findGroups(blocks).map((section) => ({
    ...section,
    covers: [],
    files: pathsNamedIn(section),
  }));
  return { tasks, spec: main ? readSpec(main, deltas) : null };
};

function findGroups(blocks: Block[]): Section[] {
  const hasBox = (block: Block) => block.box !== undefined;
  const isItem = blocks.some(hasBox) ? hasBox : (block: Block) => block.number !== undefined;
  const groups = groupByHeading(blocks, isItem);
  // With no headings, an item that has items of its own is a group.
  const isNestedList =
    groups.length === 1 &&
    groups[0]?.label === "" &&
    blocks.some((block) => block.box && block.depth > 1);
  return isNestedList ? groupByItem(blocks, (block) => block.item) : groups;
}

function readSpec(main: Document, deltas: Document[]): Spec {
  const spec = emptySpec(main, /^(?:why|summary|intent|purpose)/i);
  const [addRequirement, addCheck] = [uniqueAdder(spec.requirements), uniqueAdder(spec.checks)];
  for (const { blocks } of deltas) {
    let operation = "";
    const marked = (text: string) => (/^$|ADDED/.test(operation) ? text : `${operation}: ${text}`);
    for (const [index, block] of blocks.entries()) {
      const words = block.kind === "code" ? "" : wordsOf(block);
      if (block.kind !== "heading") {
        // Removed and renamed requirements may be only listed, as "- TO: `### Requirement: Name`".
        const [, name] = /^(?:(?:.* )?TO: ?)?`?#+ Requirement: ?([^`]+)`?$/.exec(words) ?? [];
        const from = /^FROM:/.test(blocks[index - 1]?.raw ?? "")
          ? `${wordsOf(blocks[index - 1] as Block)} `
          : "";
        if (name && /^RE/.test(operation)) addRequirement({ id: name, text: marked(from + words) });
        continue;
      }
      if (block.depth <= 2) operation = OPERATION.exec(words)?.[1]?.toUpperCase() ?? "";
      const isUnderOperation = operation !== "" && block.depth === 3 && !SCENARIO.test(words);
      const name = REQUIREMENT.exec(words)?.[1] ?? (isUnderOperation ? words : undefined);
      if (!name) continue;
      const inside = blocksBelow(blocks, index);
      const starts = [...inside.keys()].filter((at) => inside[at]?.kind === "heading");
      const id = addRequirement({ id: name, text: marked(textOf(inside.slice(0, starts[0]))) });
      for (const [count, at] of starts.entries()) {
        const heading = wordsOf(inside[at] as Block);
        const text = textOf(inside.slice(at + 1, starts[count + 1]));
        addCheck({ id: SCENARIO.exec(heading)?.[1] ?? heading, covers: [id], text });
      }
    }
  }
  return spec;
}
