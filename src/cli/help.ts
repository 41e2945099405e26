import { closest, distance } from "fastest-levenshtein";
import { version } from "../../package.json";
import { UsageError } from "../errors.ts";
import type { Run } from "./call.ts";
import { CATALOGUE, type Entry } from "./catalogue.ts";
import { FLAGS } from "./flags.ts";
import { say } from "./output.ts";

const INTRO =
  "Usage: sp <command> [options]\n\nRecords the evidence for each task, and refuses to close one without it.";
const FOOTER = `A small change:  sp quick "<what>", sp test 1 --expect fail, sp test 1 --expect pass, sp done 1, sp finish
More on one:     sp help <command>
Exit codes:      0 done, 1 a rule is not met, 2 wrong usage, 3 a fault in sp`;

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

export function usageOf({ name, args, flags, takesCommand }: Entry): string {
  return ["Usage: sp", name, args, flags.length > 0 && "[options]", takesCommand && "[-- command]"]
    .filter(Boolean)
    .join(" ");
}

function helpOf(entry: Entry): string {
  const rows = entry.flags.map((name): [string, string] => {
    const { usage, help, choices } = FLAGS[name];
    return [choices ? usage.replace(/<.*>/, choices.join("|")) : usage, help];
  });
  return [usageOf(entry), entry.help, rows.length > 0 && `Options:\n${columns(rows)}`]
    .filter(Boolean)
    .join("\n\n");
}

/** Names the nearest right word, if the typed one is near enough to be a slip. */
export function suggestion(typed: string, right: string[]): string {
  const sorted = (word: string) => [...word].sort().join("");
  const nearest =
    right.find((word) => sorted(word) === sorted(typed)) ??
    (right.length > 0 ? closest(typed, right) : undefined);
  return nearest && distance(typed, nearest) <= Math.max(2, typed.length / 2)
    ? `. Did you mean \`${nearest}\`?`
    : "";
}

export function unknownCommand(words: string[]): UsageError {
  if (words.length === 0) return new UsageError(`name a command\n\n${overview()}`);
  const names = CATALOGUE.map(({ name }) => name);
  const group = names.filter(
    (name) => name.split(" ").length > 1 && name.split(" ").includes(words[0] as string),
  );
  const typed = words.slice(0, group.length > 0 ? 2 : 1).join(" ");
  const hint =
    group.length > 0
      ? `; there is ${group.map((name) => `\`sp ${name}\``).join(" and ")}`
      : suggestion(typed, names);
  return new UsageError(`unknown command "${typed}"${hint}\nSee \`sp help\`.`);
}

export function unknownFlag(entry: Entry, typed: string): UsageError {
  const own = entry.flags.map((name) => FLAGS[name].usage.split(" ")[0] as string);
  return new UsageError(
    `unknown option ${typed}${suggestion(typed, own)}\nSee \`sp help ${entry.name}\`.`,
  );
}
