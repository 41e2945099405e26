import { closest, distance } from "fastest-levenshtein";
import { version } from "../../package.json";
import { UsageError } from "../errors.ts";
import type { Flags, Run } from "./call.ts";
import { CATALOGUE, type CommandSpec } from "./catalogue.ts";
import { FLAGS, spellingOf } from "./flags.ts";
import { relay, say } from "./output.ts";

const INTRO = `Usage: sp <command> [options]

Records the evidence for each task, and refuses to close a task without it.`;

const FOOTER = `A small change, step by step:
  sp quick "<what>"
  sp test 1 --expect fail
  sp test 1 --expect pass
  sp done 1
  sp finish

Run \`sp help <command>\` for a command's options.
Exit codes: 0 success, 1 a rule is not met, 2 wrong usage, 3 a bug in sp`;

export const showVersion: Run = async () => {
  say(version);
  return 0;
};

export const showHelp: Run = async ({ args }) => {
  const words = args[0] === "help" ? args.slice(1) : args;
  const entries = CATALOGUE.filter(({ name }) =>
    name.split(" ").every((word, index) => (words[index] ?? word) === word),
  );
  if (entries.length === 0) throw unknownCommand(words);
  say(words.length === 0 ? overview() : entries.map(helpOf).join("\n\n"));
  return 0;
};

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

function overview(): string {
  const rows = CATALOGUE.map(({ name, args = "", help }): [string, string] => [
    `${name} ${args}`,
    help,
  ]);
  return `${INTRO}\n\nCommands:\n${columns(rows)}\n\n${FOOTER}`;
}

export function usageOf({ name, args, flags, takesCommand }: CommandSpec): string {
  return ["sp", name, args, flags.length > 0 && "[options]", takesCommand && "[-- command]"]
    .filter(Boolean)
    .join(" ");
}

function helpOf(entry: CommandSpec): string {
  const rows = entry.flags.map((name): [string, string] => {
    const { usage, help, choices } = FLAGS[name];
    return [choices ? usage.replace(/<.*>/, choices.join("|")) : usage, help];
  });
  return [`Usage: ${usageOf(entry)}`, entry.help, rows.length > 0 && `Options:\n${columns(rows)}`]
    .filter(Boolean)
    .join("\n\n");
}

/** A question that names the closest valid word, or "" if none is close enough to be a typo. */
export function suggestion(typed: string, valid: string[]): string {
  const letters = (word: string) => [...word].sort().join("");
  const nearest =
    valid.find((word) => letters(word) === letters(typed)) ??
    (valid.length > 0 ? closest(typed, valid) : undefined);
  const isTypo = nearest && distance(typed, nearest) <= Math.max(2, typed.length / 2);
  return isTypo ? `did you mean \`${nearest}\`? If not, ` : "";
}

export function unknownCommand(words: string[]): UsageError {
  const [first] = words;
  if (first === undefined) {
    relay("stderr", `${overview()}\n\n`);
    return new UsageError("command-missing", "no command was given", "choose one of those above");
  }
  const names = CATALOGUE.map(({ name }) => name);
  const group = names.filter((name) => name.includes(" ") && name.split(" ").includes(first));
  const typed = words.slice(0, group.length > 0 ? 2 : 1).join(" ");
  const hint =
    group.length > 0
      ? `did you mean ${commandList(group, " or ")}? If not, `
      : suggestion(typed, names);
  return new UsageError("unknown-command", `unknown command "${typed}"`, `${hint}see \`sp help\``);
}

export function unknownFlag(command: CommandSpec, typed: string): UsageError {
  const hint = suggestion(typed, command.flags.map(spellingOf));
  const fix = `${hint}see \`sp help ${command.name}\``;
  return new UsageError("unknown-flag", `unknown option ${typed}`, fix);
}

/** The error for a flag that exists, but only on other commands. */
export function misplacedFlag(command: CommandSpec, flag: keyof Flags): UsageError {
  const owners = CATALOGUE.filter(({ flags }) => flags.includes(flag)).map(({ name }) => name);
  return new UsageError(
    "misplaced-flag",
    `\`sp ${command.name}\` does not take ${spellingOf(flag)}, ` +
      `which is an option of ${commandList(owners, ", ")}`,
    `remove it, or see \`sp help ${command.name}\``,
  );
}

function commandList(names: string[], separator: string): string {
  return names.map((name) => `\`sp ${name}\``).join(separator);
}
