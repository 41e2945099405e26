import { plain } from "./inline.ts";
import type { Block } from "./markdown.ts";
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
// "Task list" and "Task order" are plain headings. "Task two:", "Task 2b" and "Task: X" were meant as tasks.
const MEANT_AS_TASK =
  /^(?:task(?:$| ?[#:：.\d]| [–—-]|-\d| (?:[a-z]|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten)(?:$| ?[:.–—)]| -))|(?:taks|tsak|tsk|taask|tast) ?\d)/i;

/** A heading's words, without emphasis, or an emoji, checkbox or section number before them. */
export function headingText(block: Block): string {
  return plain(block.raw.replaceAll("~~", "")).replace(
    /^(?:\[[ xX]\]|\d+(?:\.\d+)*[.)]? |[^\p{L}\p{N}`])+/u,
    "",
  );
}

/** The first top-level heading. A lower one serves if it opens the document and is not one of its sections. */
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

/** Divides a plan among its tasks. A task ends at the next one, or at a heading that is above it or a main section. */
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
        `${quoted(block.raw)} is not read as a task; write the heading "## Task ${expected}: <title>"`,
      );
      // Its fields are not reported again as strays.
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

/** A heading that Markdown does not see: in bold, or with no space after its hashes. A list of tasks is prose. */
function looksLikeTask({ kind, raw, depth }: Block, expected: number): boolean {
  if (kind !== "text" || depth > 0) return false;
  if (/^#{2,}[*_]*task ?\d/im.test(raw)) return true;
  return (
    expected > 1 && /^[*_]*task (\d+)[*_]*(?:[:：.]| [–—-])/i.exec(raw)?.[1] === String(expected)
  );
}
