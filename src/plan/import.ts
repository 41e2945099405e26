import { Refusal } from "../errors.ts";
import type { PlannedTask } from "../model/plan.ts";
import { commandsOf } from "./formats/commands.ts";
import { formatOf } from "./formats/detect.ts";
import type { ForeignTask, PlanFiles } from "./formats/format.ts";
import { ticksAround } from "./markdown/inline.ts";
import { readForeign } from "./read.ts";

const NO_FILES: PlanFiles = { read: () => undefined, list: () => [] };

/**
 * Drafts a plan in sp's format from another tool's. What only the author knows is left as TODO,
 * which fails `sp plan check`.
 */
export function importPlan(
  path: string,
  text: string,
  files = NO_FILES,
): { draft: string; tasks: number; todo: string[] } {
  const format = formatOf(path, text, files) ?? "superpowers";
  const { plan, tasks, errors, warnings } = readForeign(format, path, text, files);
  if (!plan) {
    const problem = `${path} cannot be imported:`;
    throw new Refusal("plan-invalid", problem, "fix the file, and run the command again", errors);
  }
  const drafts = plan.tasks.map((task) => draftTask(task, tasks[task.id - 1] as ForeignTask, path));
  const header = [
    `# ${escaped(plan.title)}`,
    "",
    "- Status: draft",
    `- Spec: none - imported from ${span(path)}`,
    "- Test command: TODO",
  ];
  const sections = [header, ...drafts.map((draft) => draft.lines)];
  return {
    draft: `${sections.map((lines) => lines.join("\n")).join("\n\n")}\n`,
    tasks: tasks.length,
    todo: [
      "Test command: give the command that runs the whole suite",
      ...drafts.flatMap((draft) => draft.todo),
      "Tasks are normal risk and test-first by default: " +
        "set Risk, Test-first and Depends where that is wrong",
      "To trace requirements, link a spec under Spec and name its ids under each Covers",
      ...warnings,
    ],
  };
}

function draftTask(task: PlannedTask, { opening, blocks }: ForeignTask, path: string) {
  const { id, title, label = "", files, verify, risk } = task;
  const { all, hasMachinePath } = commandsOf(blocks, files);
  const others = all.filter((command) => command !== verify);
  const lines = [
    `## Task ${id}: ${escaped(title)}`,
    "",
    "- Covers: none - imported without a spec",
    `- Verify: ${verify ? span(verify) : "TODO"}`,
    "- Done when: TODO",
    ...(risk === "high" ? ["- Risk: high"] : []),
    ...(files.length > 0 ? [`- Files: ${files.map(span).join(", ")}`] : []),
    "",
    `The steps are ${/^\p{L}/u.test(label) ? `under ${label} ` : ""}in ${span(path)}, from ` +
      `line ${opening.line}.`,
    ...(others.length > 0
      ? ["", "Commands that they run:", "", ...others.map((command) => `- ${span(command)}`)]
      : []),
  ];
  const why = hasMachinePath
    ? "its test command names a folder on its author's machine"
    : "no test command was found";
  const was = label.replace(/^task ?/i, "");
  const name = was === "" || was === String(id) ? `Task ${id}` : `Task ${id} (was ${was})`;
  return { lines, todo: [`${name}: fill in Done when${verify ? "" : `, and Verify (${why})`}`] };
}

function span(code: string): string {
  const ticks = ticksAround(code, 1);
  return ticks.length > 1 ? `${ticks} ${code} ${ticks}` : `\`${code}\``;
}

function escaped(text: string): string {
  return text.replace(/`[^`]*`|[\\*[<]|(?<!\w)_/g, (found) =>
    found.startsWith("`") ? found : `\\${found}`,
  );
}
