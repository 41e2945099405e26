import type { Block } from "./markdown/blocks.ts";
import { plainText } from "./markdown/inline.ts";
import { type Problems, quoted } from "./problems.ts";

export interface TaskSection {
  id: number;
  title: string;
  line: number;
  blocks: Block[];
}

export interface Outline {
  /** Everything before the first task. */
  header: Block[];
  tasks: TaskSection[];
  /** What comes after the first task and belongs to none. */
  outside: Block[];
}

const TASK_HEADING = /^task ?#?(\d{1,9})(?: ?[:：)–—-]+|\.(?!\d)| (?=[\p{L}`])|$) ?(.*)$/iu;
// "Task list" is an ordinary heading, but "Task two:", "Task 2b" and "Taks 2" were meant as tasks.
const NUMBER_WORD = "[a-z]|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten";
const MEANT_AS_TASK = new RegExp(
  String.raw`^task(?:$| ?[#:：.\d]| [–—-]|-\d| (?:${NUMBER_WORD})(?:$| ?[:.–—)]| -))` +
    String.raw`|^(?:taks|tsak|tsk|taask|tast) ?\d`,
  "i",
);

/** A heading's words, without emphasis or a leading emoji, checkbox or section number. */
export function headingText(block: Block): string {
  return plainText(block.raw.replaceAll("~~", "")).replace(
    /^(?:\[[ xX]\]|\d+(?:\.\d+)*[.)]? |[^\p{L}\p{N}`])+/u,
    "",
  );
}

/** The first level-1 heading, or any heading that opens the document and is not a section. */
export function findTitle(
  blocks: Block[],
  isSection: (text: string) => boolean,
): Block | undefined {
  return blocks.find(
    (block, index) =>
      block.kind === "heading" &&
      (block.depth === 1 || index === 0) &&
      block.raw &&
      !isSection(headingText(block)),
  );
}

export function isTaskHeading(text: string): boolean {
  return TASK_HEADING.test(text);
}

/**
 * Divides a plan into tasks. A task ends at the next task, at a higher-level heading, or at a
 * heading one level below the title.
 */
export function outline(blocks: Block[], title: Block | undefined, problems: Problems): Outline {
  const found: Outline = { header: [], tasks: [], outside: [] };
  const sectionDepth = (title?.depth ?? 1) + 1;
  let current = found.header;
  let taskDepth = 0;
  let expected = 1;
  for (const block of blocks) {
    const text = block.kind === "heading" && block !== title ? headingText(block) : "";
    const [, number, name] = TASK_HEADING.exec(text) ?? [];
    if (number) {
      const id = Number(number);
      const taskTitle = (name ?? "").replace(/ ?[✅✔✓☑]\ufe0f?$/u, "");
      if (id !== expected)
        problems.error(
          block.line,
          `Task ${id} should be Task ${expected}; number the tasks 1, 2, 3 in order`,
        );
      if (!taskTitle)
        problems.error(block.line, `Task ${id} has no title; write "Task ${id}: <title>"`);
      current = [];
      found.tasks.push({ id, title: taskTitle, line: block.line, blocks: current });
      taskDepth = block.depth;
      expected = id + 1;
    } else if (MEANT_AS_TASK.test(text) || looksLikeTask(block, expected)) {
      problems.error(
        block.line,
        `${quoted(block.raw)} is not read as a task; ` +
          `write the heading "## Task ${expected}: <title>"`,
      );
      // Drop its fields, so that the same mistake is not reported twice.
      current = [];
    } else {
      const endsTask =
        block.kind === "heading" && (block.depth < taskDepth || block.depth <= sectionDepth);
      if (endsTask && found.tasks.length > 0) current = found.outside;
      current.push(block);
    }
  }
  return found;
}

/** A task heading that Markdown reads as text: bold, or with no space after the hashes. */
function looksLikeTask({ kind, raw, depth }: Block, expected: number): boolean {
  if (kind !== "text" || depth > 0) return false;
  if (/^#{2,}[*_]*task ?\d/im.test(raw)) return true;
  return (
    expected > 1 && /^[*_]*task (\d+)[*_]*(?:[:：.]| [–—-])/i.exec(raw)?.[1] === String(expected)
  );
}
