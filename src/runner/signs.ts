import type { Outcome } from "./reading.ts";

/** A line that says why a command failed before any runner could report. It counts only when the command did fail. */
export interface Sign {
  outcome: Extract<Outcome, "not-runnable" | "no-tests" | "did-not-load">;
  line: string;
}

const NOT_RUNNABLE = [
  /^\S*sh(?:\.exe)?: (?:.{0,200}: )?(?:(?:command )?not found|No such file or directory|Permission denied)$/,
  /^\S*sh: (?:\d+: |-c: line \d+: )(?:[Ss]yntax error|cannot open|cd: can't cd)/,
  /^zsh:\d+: command not found/,
  /^'.{1,200}' is not recognized as an internal or external command/,
  /^npm (?:error|ERR!) (?:[Mm]issing script|enoent Could not read package\.json|could not determine executable)/,
  /^Could not find '.*'$/,
  /^ {2}requireStack: \[\]$/,
  /^g?make(?:\[\d+\])?: (?:\*\*\* No (?:rule to make target|targets specified)|\*\*\* .*Error 12[67]$)/,
];
const NO_TESTS = [/^No test files found, exiting with code 1/];
const DID_NOT_LOAD = [
  /^(?:SyntaxError|IndentationError|ImportError|ModuleNotFoundError)\b/,
  /^Error(?: \[\w+\])?: Cannot find (?:module|package) /,
];

const SIGNS = [
  ["not-runnable", anyOf(NOT_RUNNABLE)],
  ["no-tests", anyOf(NO_TESTS)],
  ["did-not-load", anyOf(DID_NOT_LOAD)],
] as const;

export function signIn(line: string): Sign | undefined {
  for (const [outcome, pattern] of SIGNS) if (pattern.test(line)) return { outcome, line };
  return undefined;
}

function anyOf(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}
