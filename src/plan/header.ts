import { NO_COMMAND, readCommand } from "./fields/command.ts";
import { type FieldName, HEADER_KEYS, isPlausibleValue, TASK_KEYS } from "./fields/labels.ts";
import { blocksUnder, type FieldPart, splitFields } from "./fields/split.ts";
import { type Parsed, readSpecPath, readStatus } from "./fields/values.ts";
import type { Block } from "./markdown/blocks.ts";
import type { Outline } from "./outline.ts";
import type { Problems } from "./problems.ts";

export interface Located<T> {
  value: T;
  line: number;
}

export interface PlanHeader {
  status?: Located<"draft" | "approved">;
  spec?: Located<string | null>;
  testCommand: string | null;
}

const KEYS = [...HEADER_KEYS, ...TASK_KEYS];

export function readHeader({ header, outside }: Outline, problems: Problems): PlanHeader {
  const split = (blocks: Block[]) => blocks.flatMap((block) => splitFields(block, KEYS));
  const parts = split(header);
  const later = split(outside);
  reportFieldsOutsideTasks([...parts, ...later], problems);
  for (const { key, line } of later) {
    if (key === "Test command")
      problems.error(line, "Test command is not read here; move it above the first task");
  }

  const has = (key: FieldName) => parts.some((part) => part.key === key);
  if (!has("Status"))
    problems.error(1, 'the plan has no Status; add "Status: draft" above the first task');
  if (!has("Spec"))
    problems.error(
      1,
      'the plan has no Spec; add "Spec: <path>" or "Spec: none - <why>" above the first task',
    );
  const status = readDocumentField(parts, "Status", readStatus, problems);
  const spec = readDocumentField(parts, "Spec", readSpecPath, problems);
  const command = readDocumentField(
    parts,
    "Test command",
    (raw, under) => readCommand("Test command", raw, under),
    problems,
  );
  const saysNone = command !== undefined && NO_COMMAND.test(command.value);
  if (saysNone || !has("Test command")) {
    problems.warn(
      command?.line ?? 1,
      'the plan has no Test command; add "Test command: `<the whole suite>`" above the first task',
    );
  }
  return { status, spec, testCommand: command && !saysNone ? command.value : null };
}

/** Reads a document-level field. It may be repeated, as in front matter, but not contradicted. */
export function readDocumentField<T>(
  parts: FieldPart[],
  key: FieldName,
  read: (raw: string, under: Block[]) => Parsed<T>,
  problems: Problems,
): Located<T> | undefined {
  let first: Located<T> | undefined;
  for (const [index, { key: found, raw, line, mistake }] of parts.entries()) {
    if (found !== key) continue;
    const result = mistake ? { error: mistake } : read(raw, raw ? [] : blocksUnder(parts, index));
    if ("error" in result) problems.error(line, result.error);
    else if (!first) first = { value: result.value, line };
    else if (first.value !== result.value)
      problems.error(line, `${key} disagrees with line ${first.line}; keep one of them`);
  }
  return first;
}

/** Reports task fields outside any task. "Risk: the API may change" is prose, and is allowed. */
function reportFieldsOutsideTasks(parts: FieldPart[], problems: Problems): void {
  let heading: FieldPart | undefined;
  let reported = false;
  for (const part of parts) {
    if (part.kind === "heading") [heading, reported] = [part, false];
    const { key, raw, line, mistake } = part;
    if (
      !key ||
      mistake ||
      reported ||
      key === "Files" ||
      !(TASK_KEYS as readonly FieldName[]).includes(key)
    )
      continue;
    if (key !== "Verify" && !isPlausibleValue(key, raw)) continue;
    reported = true;
    const alternative =
      heading && heading.depth > 1
        ? `, or write the heading on line ${heading.line} as "## Task <number>: <title>"`
        : "";
    problems.error(
      line,
      `${key} is under no task, so it would be ignored; move it into one${alternative}`,
    );
  }
}
