import { isCode, looksLikeTestHelper } from "../../languages/file-kinds.ts";
import {
  type ChangedFunction,
  changedFunctions,
  type Form,
  formsOf,
} from "../../languages/functions.ts";
import type { Mutant } from "../../languages/mutants.ts";
import { parse } from "../../languages/parse.ts";
import { ownTestsOf, type ProjectSettings, type Target } from "../request.ts";
import { type FunctionResult, type RunResult, UNKNOWN_LANGUAGE } from "../results.ts";
import { isFile, type Versions } from "../versions.ts";

/** One target's changes to one function, and what the runs so far have shown about them. */
export interface FunctionCheck {
  target: Target;
  fn: ChangedFunction;
  /** The function as the old code has it, if this file had just one of that name. */
  oldText: string | undefined;
  /** Set once an assertion has failed for it. `test` is left out if the runner gave no name. */
  killed?: { test?: string };
  /** The mutants that made a test crash or hang, which even a test with no assertion notices. */
  crashed: Set<Mutant>;
  /** In how many runs one did. */
  crashingRuns: number;
  /** The mutants that survived together as plain edits, and the command that ran on them. */
  survived?: { mutants: Mutant[]; command: string };
  /** Why it can be checked no further. */
  reason?: string;
  attempts: Attempt[];
}

/** A mutant's run, with only those failures that it can have caused. */
export interface Attempt {
  mutant: Mutant;
  command: string;
  run: RunResult;
}

/** A function whose mutants keep crashing the tests is unlikely to fail an assertion next time. */
const MAX_CRASHING_RUNS = 3;

export const isOpen = ({ killed, reason }: FunctionCheck): boolean => !killed && !reason;

export const isWorthTrying = (check: FunctionCheck): boolean =>
  isOpen(check) && check.crashingRuns < MAX_CRASHING_RUNS;

/** Records a run that did not pass. */
export function noteFailures(check: FunctionCheck, attempt: Attempt): void {
  const { mutant, run } = attempt;
  check.attempts.push(attempt);
  const test = run.failed.find(({ cause }) => cause === "assertion")?.name;
  const compiled = !run.inBuild && (run.outcome !== "did-not-load" || run.failed.length > 0);
  if (run.asserts && compiled) check.killed ??= { test };
  else if (compiled) check.crashed.add(mutant);
}

/** The changed functions of these targets, largest first, and their code that cannot be parsed. */
export async function findFunctions(
  versions: Versions,
  targets: Target[],
  { isDeclaredSource }: ProjectSettings,
): Promise<{ checks: FunctionCheck[]; unparsed: [Target, FunctionResult][] }> {
  const code = versions.changes.filter(
    (change) =>
      change.kind === "source" &&
      !change.isGenerated &&
      !versions.isTest(change) &&
      isCode(change.path),
  );
  const product = code.filter(({ path }) => isDeclaredSource(path) || !looksLikeTestHelper(path));
  const source = product.length > 0 ? product : code;
  versions.load(source.flatMap(({ before, after }) => [before, after]));
  const oldForms = new Map<string, Form[]>();
  const newFiles = new Map<string, Awaited<ReturnType<typeof parse>>>();
  for (const { path, before, after } of source) {
    const old = isFile(before) ? await parse(path, versions.text(before)) : undefined;
    oldForms.set(path, old ? formsOf(old) : []);
    // Bytes that are not UTF-8 would not survive being written back.
    const text = versions.text(after);
    if (isFile(after))
      newFiles.set(path, text.includes("\uFFFD") ? undefined : await parse(path, text));
  }
  const allOldForms = new Set([...oldForms.values()].flat().map(({ form }) => form));

  const checks: FunctionCheck[] = [];
  const unparsed: [Target, FunctionResult][] = [];
  for (const target of targets) {
    for (const changed of target.source.filter(({ path }) => newFiles.has(path))) {
      const { path } = changed;
      const { lines, exact } = versions.added(changed);
      const file = newFiles.get(path);
      if (!file && lines.length > 0) unparsed.push([target, unparsedResult(path, lines)]);
      const among = (added: number[]) =>
        file ? changedFunctions(file, new Set(added), allOldForms) : [];
      const edited = among(lines);
      // Indenting a line can be a function's only change. If not, its new lines say more.
      const withIndented = file?.language.syntax.hasSignificantIndents
        ? versions.added(changed, true).lines
        : lines;
      const indented = String(withIndented) === String(lines) ? [] : among(withIndented);
      const isEdited = ({ node }: ChangedFunction) =>
        edited.some((one) => one.node.from === node.from && one.node.to === node.to);
      for (const fn of [...edited, ...indented.filter((one) => !isEdited(one))]) {
        if (!exact && ownerOf(fn, targets) !== target) continue;
        const [old, another] = oldForms.get(path)?.filter(({ name }) => name === fn.name) ?? [];
        checks.push({
          target,
          fn,
          oldText: another ? undefined : old?.text,
          crashed: new Set(),
          crashingRuns: 0,
          attempts: [],
        });
      }
    }
  }
  return { checks: checks.sort((a, b) => b.fn.changed.size - a.fn.changed.size), unparsed };
}

/**
 * Where git no longer has each target's version of a file, their tests' names are the best clue.
 */
function ownerOf({ file, name }: ChangedFunction, targets: Target[]): Target | undefined {
  const owners = targets.filter(({ source }) => source.some(({ path }) => path === file.path));
  const names = (target: Target) => ownTestsOf(target).names.some((test) => test.includes(name));
  return owners.find(names) ?? owners[0];
}

function unparsedResult(path: string, lines: number[]): FunctionResult {
  return {
    path,
    line: lines[0] as number,
    endLine: lines.at(-1) as number,
    name: "(whole file)",
    status: "not-checked",
    changedLines: lines.length,
    reason: UNKNOWN_LANGUAGE,
  };
}
