import { defaultTask, type PlannedTask } from "../model/plan.ts";
import { LEAD_IN, NO_COMMAND, readCommand } from "./fields/command.ts";
import { listsFiles, pathsIn } from "./fields/files.ts";
import { type FieldName, keyOf, TASK_KEYS } from "./fields/labels.ts";
import { blocksUnder, type FieldPart, fieldInProse, splitFields } from "./fields/split.ts";
import {
  type Parsed,
  PLACEHOLDER,
  readCovers,
  readDepends,
  readRisk,
  readTestFirst,
} from "./fields/values.ts";
import { blockText } from "./markdown/block-text.ts";
import type { Block } from "./markdown/blocks.ts";
import { countLines, plainText } from "./markdown/inline.ts";
import type { TaskSection } from "./outline.ts";
import type { Problems } from "./problems.ts";

const KEYS: readonly FieldName[] = [...TASK_KEYS, "Test command"];
const REQUIRED: [FieldName, string][] = [
  ["Covers", '"Covers: R1, R2", or "Covers: none - <why>"'],
  ["Verify", '"Verify: `<the command that tests it>`"'],
  ["Done when", '"Done when: <what can be seen once it works>"'],
];
const OPTIONAL: readonly FieldName[] = ["Risk", "Test-first", "Depends"];
const CODE_LINES = { warn: 12, refuse: 40 };
const MAX_WORDS = 300;

/** `requirements` has the spec's ids, or is null if the plan has no spec. */
export function readTask(
  section: TaskSection,
  requirements: Set<string> | null,
  problems: Problems,
): PlannedTask {
  const { id, title, line } = section;
  const task = defaultTask(id, title);
  const parts = section.blocks.flatMap(partsOf);
  const seen = new Map<FieldName, number>();
  const prose: Block[] = [];
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as FieldPart;
    const { key } = part;
    if (!key) {
      prose.push(part);
      continue;
    }
    const under = valueBlocks(parts, index);
    index += under.length;
    const first = seen.get(key);
    seen.set(key, first ?? part.line);
    const repeated =
      first && key !== "Files"
        ? `a second ${key} line (the first is line ${first}); ` +
          `keep one, or start a new task with "## Task ${id + 1}: <title>"`
        : undefined;
    const mistake = part.mistake ?? repeated;
    const read = mistake ? { error: mistake } : readField(key, part.raw, under, task, requirements);
    if ("error" in read) problems.error(part.line, `Task ${id}: ${read.error}`);
    else {
      Object.assign(task, read.value);
      if (read.rest) prose.push({ ...part, raw: read.rest, item: false });
    }
  }
  for (const [key, example] of REQUIRED) {
    if (!seen.has(key)) problems.error(line, `Task ${id} has no ${key}; add ${example}`);
  }
  const unset = OPTIONAL.filter((key) => !seen.has(key));
  for (const part of [{ kind: "text" as const, raw: title, line }, ...parts]) {
    const key = fieldInProse(part, unset);
    if (key)
      problems.warn(
        part.line,
        `Task ${id}: "${key}:" is read as prose here; ` +
          "to make it a field, give it a line of its own",
      );
  }
  task.files = [...new Set(task.files)];
  task.notes = prose.map(blockText).filter(Boolean).join("\n");
  checkLength(section, prose, problems);
  return task;
}

/** A heading such as "Verify" or "Risk: high" is a field too. */
function partsOf(block: Block): FieldPart[] {
  if (block.kind !== "heading") return splitFields(block, KEYS);
  const raw = keyOf(block.raw, "?", KEYS) && !/[:：]/.test(block.raw) ? `${block.raw}:` : block.raw;
  const parts = splitFields({ ...block, kind: "text", raw, depth: 0 }, KEYS);
  return parts[0]?.key ? parts : [block];
}

function valueBlocks(parts: FieldPart[], index: number): FieldPart[] {
  const { key, raw, item } = parts[index] as FieldPart;
  if (key === "Files") return raw && !item ? [] : blocksUnder(parts, index, listsFiles);
  if (key === "Verify" && raw) return commandsUnder(parts, index);
  return raw === "" || (key === "Done when" && raw.endsWith(":")) ? blocksUnder(parts, index) : [];
}

/** A command may follow "Verify: run this:". One nested under a command is a second command. */
function commandsUnder(parts: FieldPart[], index: number): FieldPart[] {
  const isLeadIn = LEAD_IN.test(parts[index]?.raw ?? "");
  return blocksUnder(parts, index, (part) =>
    part.kind === "code" ? isLeadIn : /^`[^`]+`$/.test(part.raw),
  );
}

function readField(
  key: FieldName,
  inline: string,
  under: Block[],
  task: PlannedTask,
  requirements: Set<string> | null,
): Parsed<Partial<PlannedTask>> {
  const values = [inline, ...under.map((block) => block.raw)].filter(Boolean);
  // Each item of a list of ids may have a remark of its own.
  const isIdList = under.length > 1 && (key === "Covers" || key === "Depends");
  const raw = values
    .map((value) => (isIdList ? value.replace(/(?::| [–—-]) .*/s, "") : value))
    .join(", ");
  switch (key) {
    case "Covers": {
      const read = readCovers(raw, requirements ?? new Set());
      if ("error" in read) return { error: `in Covers, ${read.error}, or "none - <why>"` };
      const unknown = read.value.filter((id) => requirements?.has(id) === false);
      // The valid ids still count, so that one typo gives one error.
      task.covers = read.value;
      if (unknown.length === 0) return { value: {}, rest: read.rest };
      return {
        error:
          `Covers names ${unknown.join(", ")}, which the spec does not have; ` +
          "fix the id, or add it there",
      };
    }
    case "Verify": {
      const read = readCommand(key, inline, under);
      if ("error" in read || !NO_COMMAND.test(read.value))
        return mapParsed(read, (verify) => ({ verify }));
      return { error: "Verify must be a command; write one that fails when the task is not done" };
    }
    case "Done when": {
      const doneWhen = values
        .map(plainText)
        .reduce((all, next) => all + (/^$|:$/.test(all) ? " " : "; ") + next, "")
        .trim();
      if (doneWhen && !PLACEHOLDER.test(doneWhen)) return { value: { doneWhen }, rest: "" };
      return { error: "Done when is not filled in; say what can be seen once the task works" };
    }
    case "Risk":
      return mapParsed(readRisk(raw), (risk) => ({ risk }));
    case "Test-first":
      return mapParsed(readTestFirst(raw), (testFirstReason) => ({
        testFirst: testFirstReason === null,
        testFirstReason,
      }));
    case "Depends":
      return mapParsed(readDepends(raw, task.id), (depends) => ({ depends }));
    case "Files": {
      const paths = [{ kind: "text" as const, raw: inline }, ...under].flatMap(pathsIn);
      for (const path of paths) task.files.push(path);
      return { value: {}, rest: "" };
    }
    default:
      return {
        error: `${key} belongs to the whole plan; move it above the first task, or write "Verify:"`,
      };
  }
}

function mapParsed<T>(
  read: Parsed<T>,
  fields: (value: T) => Partial<PlannedTask>,
): Parsed<Partial<PlannedTask>> {
  return "error" in read ? read : { value: fields(read.value), rest: read.rest };
}

function checkLength({ id, line, blocks }: TaskSection, prose: Block[], problems: Problems): void {
  const code = prose.reduce(
    (sum, block) => sum + (block.kind === "code" ? countLines(block.raw) : 0),
    0,
  );
  const advice =
    `Task ${id} has ${code} lines of code; ` +
    `cut them to ${CODE_LINES.warn}, and say what to build instead`;
  if (code > CODE_LINES.refuse) problems.error(line, advice);
  else if (code > CODE_LINES.warn) problems.warn(line, advice);
  const words = blocks.reduce(
    (sum, block) => sum + (block.kind === "code" ? 0 : block.raw.split(/\s+/).length),
    0,
  );
  if (words > MAX_WORDS)
    problems.warn(line, `Task ${id} has ${words} words; split it, or cut it to ${MAX_WORDS}`);
}
