import type { Outcome } from "../model/run.ts";
import { MISSING } from "./failure.ts";
import { anyOf } from "./patterns.ts";

/**
 * A line that says why a command failed before any runner could report. It is ignored when the
 * command succeeds.
 */
export interface EarlyError {
  outcome: Extract<Outcome, "not-runnable" | "no-tests" | "did-not-load">;
  line: string;
}

const NOT_RUNNABLE = anyOf([
  /^\S*sh(?:\.exe)?: (?:.{0,200}: )?(?:(?:command )?not found|No such file or directory)$/,
  /^\S*sh(?:\.exe)?: (?:.{0,200}: )?Permission denied$/,
  /^\S*sh: (?:\d+: |-c: line \d+: )(?:[Ss]yntax error|unexpected EOF|cannot open|cd: can't cd)/,
  /^zsh:\d+: command not found|^'.{1,200}' is not recognized as an internal or external command/,
  /^npm (?:error|ERR!) (?:[Mm]issing script|enoent Could not read package\.json)/,
  /^npm (?:error|ERR!) (?:could not determine executable|404 )/,
  /^\s?ERR_PNPM_(?:NO_SCRIPT|RECURSIVE_RUN_NO_SCRIPT)|^error Command ".*" not found/,
  /^Unknown command: "/,
  /^Usage Error: Couldn't find a script named|^error: Script not found/,
  /^g?make(?:\[\d+\])?: \*\*\* (?:No rule to make target|No targets specified)/,
  /^g?make(?:\[\d+\])?: \*\*\* \[.*\] Error 12[67]$/,
  /^Could not find '.*'$|^ {2}requireStack: \[\]$|^\S*node(?:\.exe)?: bad option/,
  /^\S*python[\d.]*(?:\.exe)?: (?:No module named|can't open file)|^ERROR: usage: /,
  /^ImportError: Start directory/,
  /^stat .*: directory not found$|^go: (?:cannot find main module|go\.mod file not found)/,
  /^go \S+: unknown command/,
  /^no Go files in |^pattern \S+: (?:directory prefix|lstat )/,
  /^error: (?:no test target named|no such command|could not find `Cargo\.toml`|package ID spec)/,
  /^error: unexpected argument/,
  /^\[ERROR\] (?:The goal you specified requires a project|Unknown lifecycle phase)/,
  /^\[ERROR\] Could not find the selected project/,
]);
const NO_TESTS = anyOf([
  /^Error: No test files found|^no packages to test$/,
  /^\[ERROR\] Failed to execute goal .*: No tests (?:were executed|matching pattern)/,
]);
const DID_NOT_LOAD = anyOf([
  /^(?:E {3})?(?:SyntaxError|IndentationError|ImportError|ModuleNotFoundError)\b/,
  /^ Exception during run: \w*Error/,
  /^Error(?: \[\w+\])?: Cannot find (?:module|package) /,
  /^\S+(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+: /,
  /^\S+\.go:\d+:\d+: |^error\[E\d+\]: |^error: could not compile |^\[ERROR\] .*\.java:\[\d+,\d+\] /,
  /^\S+\.(?:java|c|cc|cpp|cxx|h|hpp|swift):\d+(?::\d+)?: (?:fatal )?error: |^e: \S+\.kts?:/,
  /^\S+: undefined reference to |^\*\* \((?:Compile|Syntax|TokenMissing)Error\) /,
  /^\S+:\d+:in .* \((?:Load|Name)Error\)$|^(?:PHP )?(?:Fatal|Parse) error: /,
]);

export function earlyErrorIn(line: string): EarlyError | undefined {
  if (NOT_RUNNABLE.test(line)) return { outcome: "not-runnable", line };
  if (NO_TESTS.test(line)) return { outcome: "no-tests", line };
  const missing = /^\w+Error: /.test(line) && MISSING.test(line);
  return missing || DID_NOT_LOAD.test(line) ? { outcome: "did-not-load", line } : undefined;
}
