import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { UsageError } from "../errors.ts";
import type { Call } from "./call.ts";
import { CATALOGUE, type Entry } from "./catalogue.ts";
import { FLAG_NAMES, optionFor } from "./flags.ts";
import { relay } from "./output.ts";

const FOOTER = `
A small change:  sp quick "<what>", sp test 1 --expect fail, sp test 1 --expect pass, sp done 1, sp finish
Exit codes:      0 done, 1 a rule is not met, 2 wrong usage, 3 a fault in sp`;

/** The command that the arguments ask for; undefined when they only asked for help or the version. */
export function parseArguments(argv: string[], cwd: string): { entry: Entry; call: Call } | undefined {
  const dashes = argv.indexOf("--");
  const command = dashes < 0 ? null : argv.slice(dashes + 1);
  const own = dashes < 0 ? argv : argv.slice(0, dashes);
  const words = own[0] === "help" ? [...own.slice(1), "--help"] : own;
  const program = new Command("sp")
    .description("Records the evidence for each task, and refuses to close one without it.")
    .version(version)
    .enablePositionalOptions()
    .addHelpText("after", FOOTER)
    .exitOverride()
    .configureOutput({ writeOut: (text) => relay("stdout", text), writeErr: () => {} });
  let parsed: { entry: Entry; call: Call } | undefined;
  const asked = CATALOGUE.filter(({ name }) => name.split(" ")[0] === words[0]);
  if (asked.length === 0 && own[0] === "help" && own.length > 1) words.pop();
  for (const entry of asked.length > 0 ? asked : CATALOGUE) {
    define(program, entry, asked.length > 0).action(function () {
      parsed = { entry, call: { cwd, args: this.args, flags: this.opts(), command } };
    });
  }
  try {
    program.parse(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const group = program.commands.find((known) => known.name() === words[0]);
    if (error.code === "commander.help")
      throw new UsageError(`name a command\n\n${(group ?? program).helpInformation().trimEnd()}`);
    throw new UsageError(`${error.message.replace(/^error: /, "")}\nSee \`sp help${group ? ` ${words[0]}` : ""}\`.`);
  }
  if (command && !parsed?.entry.takesCommand)
    throw new UsageError("only `sp test` and `sp finish` take a command after `--`");
  if (command?.join("").trim() === "") throw new UsageError("there is no command after `--`");
  if (parsed?.call.args.some((arg) => arg.trim() === "")) throw new UsageError("an argument is empty");
  return parsed;
}

function define(program: Command, entry: Entry, withFlags: boolean): Command {
  const [first = "", second] = entry.name.split(" ");
  const group = () => {
    const help = CATALOGUE.filter(({ name }) => name.startsWith(`${first} `)).map((member) => member.help);
    return (
      program.commands.find((known) => known.name() === first) ?? program.command(first).description(help.join("; "))
    );
  };
  const command = (second ? group() : program)
    .command(`${second ?? first} ${entry.args ?? ""}`.trim())
    .description(entry.help);
  if (entry.takesCommand) command.usage(`${entry.args ?? ""} [options] [-- command]`.trim());
  if (!withFlags) return command;
  // Another command's flag is taken and ignored, so that a habit such as --json everywhere does no harm.
  for (const name of new Set([...entry.flags, ...FLAG_NAMES])) {
    command.addOption(optionFor(name).hideHelp(!entry.flags.includes(name)));
  }
  return command;
}
