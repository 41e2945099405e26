import { posix } from "node:path";
import { Refusal } from "../errors.ts";
import { listsFiles, pathsIn } from "./fields/files.ts";
import { blocksUnder, splitFields } from "./fields/split.ts";
import { type Block, readBlocks } from "./markdown/blocks.ts";
import { CODE_SPAN, plainText, ticksAround } from "./markdown/inline.ts";
import { findTitle, headingText } from "./outline.ts";
import { Problems } from "./problems.ts";

interface ImportedTask {
  /** Such as "10a". */
  label: string;
  title: string;
  heading: Block;
  blocks: Block[];
}

const TASK = /^task ?#?(\d+(?:\.\d+)*[a-z]?)\b[\s:：.)–—-]*(.*)$/i;
const RUN = /^[*_]*run\b[^:`\n]{0,60}:[*_]*[ \t]*(.*)$/gim;
const RUNNERS = [
  /(?:npm|pnpm|yarn|bun|deno|go|cargo|mvnw?|gradlew?|make|dotnet|swift|mix)(?: run)? test/.source,
  /pytest|vitest|jest|mocha|rspec|phpunit|unittest|node .*--test\b/.source,
  /(?:node|(?:ba)?sh|python3?|tsx) \S*test/.source,
].join("|");
const TEST_RUNNER = new RegExp(String.raw`(?:^|[\s;&(/])(?:${RUNNERS})|^\S*test\S*\.sh\b`);
const ONLY_MENTIONS = /^(?:git|grep|rg|cat|ls|echo|chmod|mkdir|cp|mv|rm|sed|#)(?:\s|$)/;
const MACHINE_PATH = /(?:^|[\s="'])(?:\/(?:Users|home)\/|~\/|[A-Z]:\\)/;

/**
 * Drafts a plan from an obra/superpowers plan. What only the author knows is left as TODO, which
 * fails `sp plan check`.
 */
export function importPlan(
  path: string,
  text: string,
): { draft: string; tasks: number; todo: string[] } {
  const problems = new Problems(path);
  const blocks = readBlocks(text, problems) ?? [];
  const errors = problems.list("error");
  if (errors.length > 0) {
    const problem = `${path} cannot be imported:`;
    throw new Refusal("plan-invalid", problem, "fix the file, and run the command again", errors);
  }
  const tasks = findTasks(blocks);
  if (tasks.length === 0) {
    throw new Refusal(
      "plan-has-no-task",
      `${path} has no task to import`,
      'give each task a heading such as "### Task 1: <title>"',
    );
  }

  const heading = findTitle(blocks, (title) => TASK.test(title));
  const title =
    plainText(heading?.raw ?? "").replace(/ implementation plan$/i, "") || posix.parse(path).name;
  const drafts = tasks.map((task, index) => draftTask(task, index + 1, path));
  const header = [
    `# ${escaped(title)}`,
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
      "Every task is normal risk and test-first: " +
        "set Risk, Test-first and Depends where that is wrong",
      "To trace requirements, link a spec under Spec and name its ids under each Covers",
    ],
  };
}

function findTasks(blocks: Block[]): ImportedTask[] {
  const tasks: ImportedTask[] = [];
  let open: ImportedTask | undefined;
  for (const block of blocks) {
    const [, label, title] = (block.kind === "heading" && TASK.exec(headingText(block))) || [];
    if (label) {
      open = { label, title: title || `Task ${label}`, heading: block, blocks: [] };
      tasks.push(open);
    } else if (open && block.kind === "heading" && block.depth <= open.heading.depth)
      open = undefined;
    else open?.blocks.push(block);
  }
  return tasks;
}

function draftTask({ label, title, heading, blocks }: ImportedTask, id: number, path: string) {
  const files = filesIn(blocks);
  const commands = commandsIn(blocks).map((command) => fromRoot(command, files));
  const tests = commands.filter(isTestCommand);
  const portable = tests.filter((command) => !MACHINE_PATH.test(command));
  // The task's own command is run twice, to fail and then to pass. A later one is often the suite.
  const seen = new Set<string>();
  const verify = portable.find((command) => seen.has(command) || !seen.add(command)) ?? portable[0];
  const others = [...new Set(commands)].filter((command) => command !== verify);
  const lines = [
    `## Task ${id}: ${escaped(title)}`,
    "",
    "- Covers: none - imported without a spec",
    `- Verify: ${verify ? span(verify) : "TODO"}`,
    "- Done when: TODO",
    ...(files.length > 0 ? [`- Files: ${files.map(span).join(", ")}`] : []),
    "",
    `The steps are under Task ${label} in ${span(path)}, from line ${heading.line}.`,
    ...(others.length > 0
      ? ["", "Commands that they run:", "", ...others.map((command) => `- ${span(command)}`)]
      : []),
  ];
  const why =
    tests.length > 0
      ? "its test command names a folder on its author's machine"
      : "no test command was found";
  const name = label === String(id) ? `Task ${id}` : `Task ${id} (was ${label})`;
  return { lines, todo: [`${name}: fill in Done when${verify ? "" : `, and Verify (${why})`}`] };
}

function filesIn(blocks: Block[]): string[] {
  const parts = blocks.flatMap((block) => splitFields(block, ["Files"]));
  const lists = parts.flatMap((part, index) =>
    part.key ? [part, ...blocksUnder(parts, index, listsFiles)] : [],
  );
  // These plans put paths in backticks, and describe other changes in words.
  const paths = lists.flatMap((block) =>
    pathsIn(block).filter((path) => block.raw.includes("`") || /[./]/.test(path)),
  );
  return [...new Set(paths)];
}

/** The command after each "Run:", and any other code fence that only runs tests. */
function commandsIn(blocks: Block[]): string[] {
  return blocks.flatMap((block, index) => {
    if (block.kind !== "code") {
      return [...block.raw.matchAll(RUN)].flatMap(([, rest = ""]) => {
        const [code] = rest.matchAll(CODE_SPAN);
        return code?.[2]?.trim() ?? (rest.trim() || []);
      });
    }
    const lead = blocks[index - 1];
    const script = commandLines(block.raw);
    const isRun =
      lead?.kind === "text" && /^[*_]*run\b[^`]*:[*_]*$/i.test(lead.raw.split("\n").at(-1) ?? "");
    const onlyTests =
      script.some(isTestCommand) &&
      script.every((line) => /^cd /.test(line) || isTestCommand(line));
    if (!isRun && !onlyTests) return [];
    // Lines are joined only if each is a whole command. Longer scripts are not imported.
    return script.length === 0 ||
      script.some((line) => /<<|^(?:for|if|while|case)\b|[{(|&;]$|\s#/.test(line))
      ? []
      : script.join(" && ");
  });
}

/** Turns `cd /home/me/app/tests` into `cd tests`, if the task has files in `tests`. */
function fromRoot(command: string, files: string[]): string {
  return command.replace(/^cd (\/\S+?)\/?(?= &&)/, (whole, folder: string) => {
    const known = files
      .map((file) => posix.dirname(file))
      .find((inside) => folder.endsWith(`/${inside}`));
    return known ? `cd ${known}` : whole;
  });
}

function commandLines(script: string): string[] {
  return script
    .replaceAll("\\\n", " ")
    .split("\n")
    .map((line) => line.trim().replace(/^\$ /, ""))
    .filter((line) => line && !line.startsWith("#"));
}

/** A pipe, as into `tail`, hides the exit code, so such a command cannot verify anything. */
function isTestCommand(command: string): boolean {
  return (
    !command.includes("|") &&
    command.split(" && ").some((step) => TEST_RUNNER.test(step) && !ONLY_MENTIONS.test(step))
  );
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
