import { parseArgs } from "node:util";
import { UsageError } from "../errors.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import type { Call, Flags } from "./call.ts";
import { CATALOGUE, type Entry } from "./catalogue.ts";
import { FLAGS, type Flag } from "./flags.ts";
import { warn } from "./output.ts";

const BY_SPELLING = new Map(
  Object.entries(FLAGS).map(([key, flag]) => [flag.usage.split(" ")[0] as string, { key, flag }]),
);
const isBlank = (text: string): boolean => stripControlCodes(text).trim() === "";
const takesValue = (flag: Flag): boolean => flag.usage.includes(" ");

/** The command that the arguments ask for, and how it is called. */
export async function parseArguments(
  argv: string[],
  cwd: string,
): Promise<{ entry: Pick<Entry, "load" | "readsTree">; call: Call }> {
  const dashes = argv.indexOf("--");
  const command = dashes < 0 ? null : argv.slice(dashes + 1);
  const valued = [...BY_SPELLING].filter(([, { flag }]) => takesValue(flag));
  const { positionals, tokens } = parseArgs({
    args: dashes < 0 ? argv : argv.slice(0, dashes),
    options: Object.fromEntries(
      valued.map(([name]) => [name.slice(2), { type: "string" } as const]),
    ),
    strict: false,
    tokens: true,
  });
  const options = tokens.filter((token) => token.kind === "option");
  const has = (...names: string[]) => options.some((option) => names.includes(option.rawName));
  const help = () => import("./help.ts");
  const call: Call = { cwd, warn, args: positionals, flags: {}, command };
  if (has("--version", "-V"))
    return { entry: { load: async () => ({ run: (await help()).showVersion }) }, call };
  if (has("--help", "-h") || positionals[0] === "help")
    return { entry: { load: async () => ({ run: (await help()).showHelp }) }, call };

  const entry = CATALOGUE.find(({ name }) =>
    name.split(" ").every((word, index) => positionals[index] === word),
  );
  if (!entry) throw (await help()).unknownCommand(positionals);
  const args = positionals.slice(entry.name.split(" ").length);
  const flags: Record<string, Flags[keyof Flags]> = {};
  // Another command's flag is taken and ignored, so that a habit such as --json everywhere does no harm.
  for (const { rawName, value } of options) {
    const known = BY_SPELLING.get(rawName);
    if (!known) throw (await help()).unknownFlag(entry, rawName);
    if (entry.flags.includes(known.key as keyof Flags))
      flags[known.key] = await readValue(rawName, known.flag, value);
  }
  const problem = argumentProblem(entry, args, command);
  if (problem) throw new UsageError(`${problem}\n${(await help()).usageOf(entry)}`);
  return { entry, call: { ...call, args, flags, workId: (flags as Flags).work } };
}

async function readValue(
  name: string,
  flag: Flag,
  value: string | undefined,
): Promise<Flags[keyof Flags]> {
  const wrong = (problem: string) => new UsageError(`${name} ${problem}`);
  if (!takesValue(flag)) {
    if (value !== undefined) throw wrong("takes no value");
    return true;
  }
  if (value === undefined || BY_SPELLING.has(value))
    throw wrong(`needs a value: \`${flag.usage}\``);
  if (isBlank(value)) throw wrong("cannot be empty");
  if (flag.choices && !flag.choices.includes(value)) {
    throw wrong(
      `takes ${flag.choices.join(", ")}, not "${value}"${(await import("./help.ts")).suggestion(value, flag.choices)}`,
    );
  }
  if (flag.number === "whole" && !/^0*[1-9]\d*$/.test(value))
    throw wrong("takes a whole number, 1 or more");
  if (flag.number === "positive" && !(Number(value) > 0)) throw wrong("takes a number above 0");
  return flag.number ? Number(value) : value;
}

function argumentProblem(
  entry: Entry,
  args: string[],
  command: string[] | null,
): string | undefined {
  const wanted = entry.args?.split(" ") ?? [];
  const missing = wanted[args.length];
  if (command && !entry.takesCommand)
    return "only `sp test` and `sp finish` take a command after `--`";
  if (command?.join("").trim() === "") return "there is no command after `--`";
  if (args.some(isBlank)) return "an argument is empty";
  if (missing?.startsWith("<")) return `${missing} is missing`;
  if (args.length <= wanted.length || entry.args?.includes("...")) return undefined;
  return `"${args[wanted.length]}" is one argument too many; put text with spaces in quotes${entry.takesCommand ? ", and a command after `--`" : ""}`;
}
