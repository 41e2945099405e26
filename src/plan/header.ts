import { NO_COMMAND, readCommand } from "./command.ts";
import { blocksUnder, type Part, splitFields } from "./fields.ts";
import { HEADER_KEYS, hasShape, type Key, TASK_KEYS } from "./labels.ts";
import type { Block } from "./markdown.ts";
import type { Outline } from "./outline.ts";
import type { Problems } from "./problems.ts";
import { type Read, readSpecPath, readStatus } from "./values.ts";

export interface Stated<T> {
  value: T;
  line: number;
}

export interface Header {
  status?: Stated<"draft" | "approved">;
  spec?: Stated<string | null>;
  testCommand: string | null;
}

const KEYS = [...HEADER_KEYS, ...TASK_KEYS];

export function readHeader({ header, outside }: Outline, problems: Problems): Header {
  const split = (blocks: Block[]) => blocks.flatMap((block) => splitFields(block, KEYS));
  const parts = split(header);
  const later = split(outside);
  reportStrays([...parts, ...later], problems);
  for (const { key, line } of later) {
    if (key === "Test command")
      problems.error(line, "Test command is not read here; move it above the first task");
  }

  const has = (key: Key) => parts.some((part) => part.key === key);
  if (!has("Status"))
    problems.error(1, 'the plan has no Status; add "Status: draft" above the first task');
  if (!has("Spec"))
    problems.error(
      1,
      'the plan has no Spec; add "Spec: <path>" or "Spec: none - <why>" above the first task',
    );
  const status = statedOnce(parts, "Status", readStatus, problems);
  const spec = statedOnce(parts, "Spec", readSpecPath, problems);
  const command = statedOnce(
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

/** The value of a field of the whole document. It may be repeated, as in front matter, but not contradicted. */
export function statedOnce<T>(
  parts: Part[],
  key: Key,
  read: (raw: string, under: Block[]) => Read<T>,
  problems: Problems,
): Stated<T> | undefined {
  let first: Stated<T> | undefined;
  for (const [index, { key: found, raw, line, fault }] of parts.entries()) {
    if (found !== key) continue;
    const result = fault ? { error: fault } : read(raw, raw ? [] : blocksUnder(parts, index));
    if ("error" in result) problems.error(line, result.error);
    else if (!first) first = { value: result.value, line };
    else if (first.value !== result.value)
      problems.error(line, `${key} disagrees with line ${first.line}; keep one of them`);
  }
  return first;
}

/** Task fields that are under no task. "Risk: the API may change" in an overview is prose. */
function reportStrays(parts: Part[], problems: Problems): void {
  let heading: Part | undefined;
  let reported = false;
  for (const part of parts) {
    if (part.kind === "heading") [heading, reported] = [part, false];
    const { key, raw, line, fault } = part;
    if (
      !key ||
      fault ||
      reported ||
      key === "Files" ||
      !(TASK_KEYS as readonly Key[]).includes(key)
    )
      continue;
    if (key !== "Verify" && !hasShape(key, raw)) continue;
    reported = true;
    const remedy =
      heading && heading.depth > 1
        ? `, or write the heading on line ${heading.line} as "## Task <number>: <title>"`
        : "";
    problems.error(
      line,
      `${key} is under no task, so it would be ignored; move it into one${remedy}`,
    );
  }
}
