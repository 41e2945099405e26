// Finds the command that runs a task's tests among the commands that its steps mention. sp will run
// it, so anything doubtful is left out, and the task falls back on the full suite.

import { posix } from "node:path";
import type { Block } from "../markdown/blocks.ts";
import { CODE_SPAN } from "../markdown/inline.ts";

const LEAD =
  /^[*_]*((?:re-?)?run|verify|verification|test command)\b[^:`\n]{0,60}:[*_]*[ \t]*(.*)$/gim;
/** A sentence such as "Run `pytest a.py` and see it fail" needs no colon, as it has backticks. */
const RUN_IN_PROSE = /(?<![\w`-])run\b.*/is;
/** These only shorten the output, and would hide the exit code. */
const PAGER = /(?: 2>&1)? ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?$/;
const SHELLS = [undefined, "sh", "bash", "zsh", "shell", "console"];
/** Options, of which the named ones take a value. */
const options = (withValue: string) => String.raw`(?: (?:${withValue}) [^\s-]\S*| -\S+)*`;
const PACKAGE_OPTIONS = options("--filter|-F|-C|--dir|--prefix|-w|workspace");
const PACKAGE_MANAGER = `(?:npm|pnpm|yarn|bun|deno)${PACKAGE_OPTIONS}`;
const TEST_FILE = /\S*(?:\b|_)(?:test|spec)s?(?:\b|_)\S*\.[cm]?[jt]sx?\b/.source;
const WRAPPERS = [
  /\w+=\S*|env|time|timeout \d+s?|xvfb-run|npx|bunx|bundle exec|\S*python[\d.]* -m/.source,
  `(?:uv|poetry|pipenv|pdm|hatch) run${options("--(?:with|extra|group|python|project|package)")}`,
  `${PACKAGE_MANAGER} exec(?: --)?`,
].join("|");
const RUNNERS = [
  String.raw`${PACKAGE_MANAGER}(?: run)? (?:test|vitest|jest)\b`,
  /(?:go|cargo|make|task|just|dotnet|swift|mix|flutter|dart|rake|rails|playwright) test\b/.source,
  /cargo nextest|(?:mvnw?|gradlew?|xcodebuild|bazel) (?:\S+ )*\S*test\b/.source,
  /(?:pytest|vitest|jest|mocha|rspec|phpunit|unittest|ctest|tox|bats)(?: |$)/.source,
  String.raw`(?:node|tsx) (?!-[cep] |--check|--eval)(?:\S+ )*(?:--test\b|${TEST_FILE})`,
  /(?:(?:ba)?sh|python3?) (?!-)\S*test|\S*test\S*\.sh\b/.source,
].join("|");
const RUNS_TESTS = new RegExp(String.raw`^(?:(?:${WRAPPERS}) )*(?:\S*/)?(?:${RUNNERS})`);
/** What may stand beside the tests in one command. */
const PREPARES =
  /^(?:cd|export|source) |^(?:\S+ ){1,3}(?:build|lint|typecheck|check|vet|clippy|--check)\b/;
const NEVER =
  /^(?:git|rm|sudo) |--watch\b(?!(?:All)?=false)|:watch\b|--(?:help|version|collect-only|no-run)\b/;
const MACHINE_PATH = /(?:^|[\s="'])(?:\/(?:Users|home)\/|~\/|[A-Z]:\\)|^cd \//;
const MAX_LENGTH = 1000;

export interface Commands {
  all: string[];
  /** The one that runs the task's own tests. */
  verify: string | undefined;
  /** Whether a test command was left out for naming a folder on its author's machine. */
  hasMachinePath: boolean;
}

export function commandsOf(blocks: Block[], files: string[]): Commands {
  const found = blocks
    .flatMap((block, index) => commandsIn(block, blocks[index - 1]))
    .map((one) => ({ ...one, command: fromRoot(one.command, files) }));
  const tests = found
    .map((one) => ({ ...one, command: upToLastTest(one.command.replace(PAGER, "")) }))
    .filter(({ command }) => isTestCommand(command));
  const portable = tests.filter(({ command }) => !MACHINE_PATH.test(command));
  // The task's own command is run twice, to fail and then to pass. A later one is often the suite.
  const seen = new Set<string>();
  const chosen =
    portable.find(({ isVerify }) => isVerify) ??
    portable.find(({ command }) => seen.has(command) || !seen.add(command)) ??
    portable[0];
  return {
    all: [...new Set(found.map(({ command }) => command))],
    verify: chosen?.command,
    hasMachinePath: tests.length > portable.length,
  };
}

/** The command after each "Run:" or "Verify:", and any other shell fence that runs tests. */
function commandsIn(block: Block, before?: Block): { command: string; isVerify: boolean }[] {
  const isVerify = (word = "") => !/run/i.test(word);
  if (block.kind !== "code") {
    const led = [...block.raw.matchAll(LEAD)].flatMap(
      ({ 0: line, 1: word, 2: rest = "", index }) => {
        const text = block.raw.slice(index + line.length - rest.length).trimStart();
        const [code] = (rest.includes("`") || !rest ? text : "").matchAll(CODE_SPAN);
        const command = code?.[2]?.replaceAll("\n", " ").trim() ?? bareCommand(rest);
        const isFile = block.item && !command.includes(" ");
        return command && !isFile ? { command, isVerify: isVerify(word) } : [];
      },
    );
    const inProse = [...(RUN_IN_PROSE.exec(block.raw)?.[0] ?? "").matchAll(CODE_SPAN)]
      .map(([, , code = ""]) => ({ command: code.replaceAll("\n", " ").trim(), isVerify: false }))
      .filter(({ command }) => command.includes(" ") && isTestCommand(command));
    return led.length > 0 ? led : inProse;
  }
  if (!SHELLS.includes(block.language)) return [];
  const lastLine = before?.kind === "text" ? (before.raw.split("\n").at(-1) ?? "") : "";
  const [lead] = [...lastLine.matchAll(LEAD)].filter(([, , rest]) => !rest);
  const script = commandLines(block.raw);
  // Lines are joined only if each is a whole command.
  if (script.some((line) => /<<|^(?:for|if|while|case)\b|[{(|&;]$/.test(line))) return [];
  const joined = script.join(" && ");
  const changesFolder = script.some((line) => /^(?:cd|export|source) /.test(line));
  const commands = isTestCommand(joined) || changesFolder ? [joined] : script;
  return commands
    .filter((command) => lead || upToLastTest(command.replace(PAGER, "")))
    .map((command) => ({ command, isVerify: lead !== undefined && isVerify(lead[1]) }));
}

/** Without backticks, a command cannot be told from the words that follow it. */
function bareCommand(text: string): string {
  return /[`→(]|[.,]$| (?:and|to|should|passes|then|with) /.test(text) ? "" : text.trim();
}

function commandLines(script: string): string[] {
  return script
    .replace(/\s*\\\n\s*/g, " ")
    .split("\n")
    .map((line) => line.trim().replace(/^\$ |\s+#[^"']*$/g, ""))
    .filter((line) => line && !line.startsWith("#"));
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

/** What follows the tests in a chain, such as a linter or a commit, does not verify the task. */
function upToLastTest(command: string): string {
  const steps = command.length > MAX_LENGTH ? [] : command.split(" && ");
  return steps.slice(0, steps.findLastIndex(isTestCommand) + 1).join(" && ");
}

/** A pipe, as into `tail`, hides the exit code, and `<name>` or `...` is left for the reader. */
function isTestCommand(command: string): boolean {
  if (command.length > MAX_LENGTH) return false;
  const unquoted = command.replace(/"[^"$`]*"|'[^']*'/g, "text").replace(/ 2>&1/g, "");
  if (/["'|;<>`…]|\$\(|(?:^| )\.\.\.|(?<!&)&(?!&)/.test(unquoted)) return false;
  const steps = unquoted.split("&&").map((step) => step.trim().replace(/\s+/g, " "));
  return (
    steps.some((step) => RUNS_TESTS.test(step)) &&
    steps.every((step) => (RUNS_TESTS.test(step) || PREPARES.test(step)) && !NEVER.test(step))
  );
}
