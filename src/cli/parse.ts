import { parseArgs } from "node:util";
import { UsageError } from "../errors.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import type { Call, Flags } from "./call.ts";
import { CATALOGUE, type CommandSpec } from "./catalogue.ts";
import { FLAGS, spellingOf } from "./flags.ts";
import { warn } from "./output.ts";

type FlagName = keyof Flags;

const BY_SPELLING = new Map(
  (Object.keys(FLAGS) as FlagName[]).map((name) => [spellingOf(name), name]),
);
const isBlank = (text: string): boolean => stripControlCodes(text).trim() === "";
const takesValue = (name: FlagName): boolean => FLAGS[name].usage.includes(" ");
const loadHelp = () => import("./help.ts");

/** Finds the command that the arguments ask for, and checks its arguments and flags. */
export async function parseArguments(
  argv: string[],
  cwd: string,
): Promise<{ entry: Pick<CommandSpec, "load">; call: Call }> {
  const dashes = argv.indexOf("--");
  const command = dashes < 0 ? null : argv.slice(dashes + 1);
  const { positionals, options } = tokenize(dashes < 0 ? argv : argv.slice(0, dashes));
  const has = (...names: string[]) => options.some((option) => names.includes(option.rawName));
  const call: Call = { cwd, warn, args: positionals, flags: {}, command };
  if (has("--version", "-V")) {
    return { entry: { load: async () => ({ run: (await loadHelp()).showVersion }) }, call };
  }
  if (has("--help", "-h") || positionals[0] === "help") {
    return { entry: { load: async () => ({ run: (await loadHelp()).showHelp }) }, call };
  }

  const entry = CATALOGUE.find(({ name }) =>
    name.split(" ").every((word, index) => positionals[index] === word),
  );
  if (!entry) throw (await loadHelp()).unknownCommand(positionals);
  const flags: Flags = {};
  for (const { rawName, value } of options) {
    const name = BY_SPELLING.get(rawName);
    if (!name) throw (await loadHelp()).unknownFlag(entry, rawName);
    if (entry.flags.includes(name)) Object.assign(flags, { [name]: await readValue(name, value) });
    // Agents add --json to everything, and ignoring it cannot change what a command does.
    else if (name !== "json") throw (await loadHelp()).misplacedFlag(entry, name);
  }
  const args = positionals.slice(entry.name.split(" ").length);
  const problem = argumentProblem(entry, args, command);
  if (problem) {
    const usage = (await loadHelp()).usageOf(entry);
    throw new UsageError("wrong-arguments", problem, `the usage is \`${usage}\``);
  }
  return { entry, call: { ...call, args, flags, workId: flags.work } };
}

function tokenize(args: string[]) {
  const withValue = [...BY_SPELLING].filter(([, name]) => takesValue(name));
  const { positionals, tokens } = parseArgs({
    args,
    options: Object.fromEntries(
      withValue.map(([spelling]) => [spelling.slice(2), { type: "string" } as const]),
    ),
    strict: false,
    tokens: true,
  });
  return { positionals, options: tokens.filter((token) => token.kind === "option") };
}

async function readValue(name: FlagName, value: string | undefined): Promise<Flags[FlagName]> {
  const { usage, choices, number } = FLAGS[name];
  const invalid = (problem: string, fix = `write it as \`${usage}\``) =>
    new UsageError("wrong-flag-value", `${spellingOf(name)} ${problem}`, fix);
  if (!takesValue(name)) {
    if (value !== undefined) throw invalid("takes no value");
    return true;
  }
  if (value === undefined || BY_SPELLING.has(value)) throw invalid("needs a value");
  if (isBlank(value)) throw invalid("cannot be empty");
  if (choices && !choices.includes(value)) {
    const hint = (await loadHelp()).suggestion(value, choices);
    throw invalid(`cannot be "${value}"`, `${hint}use one of ${choices.join(", ")}`);
  }
  if (number === "whole" && !/^0*[1-9]\d*$/.test(value)) {
    throw invalid(`cannot be "${value}"`, "use a whole number, 1 or more");
  }
  if (number === "positive" && !(Number(value) > 0)) {
    throw invalid(`cannot be "${value}"`, "use a number above 0");
  }
  return number ? Number(value) : value;
}

function argumentProblem(
  entry: CommandSpec,
  args: string[],
  command: string[] | null,
): string | undefined {
  const expected = entry.args?.split(" ") ?? [];
  const missing = expected[args.length];
  if (command && !entry.takesCommand) {
    return "only `sp test` and `sp finish` take a command after `--`";
  }
  if (command?.join("").trim() === "") return "there is no command after `--`";
  if (args.some(isBlank)) return "an argument is empty";
  if (missing?.startsWith("<")) return `${missing} is missing`;
  if (args.length <= expected.length || entry.args?.includes("...")) return undefined;
  return (
    `"${args[expected.length]}" is one argument too many; put text with spaces in quotes` +
    (entry.takesCommand ? ", and a command after `--`" : "")
  );
}
