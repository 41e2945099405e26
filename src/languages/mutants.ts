import type { SyntaxNode } from "@lezer/common";
import { protectedCode } from "./effects/protected-code.ts";
import type { ParsedFile } from "./language.ts";
import { EDIT_KINDS, type Edit, MUTATORS } from "./mutators.ts";
import { isInert } from "./parse.ts";
import { ancestorsOf, lineFinder, startsWith } from "./tree.ts";

export interface Mutant {
  parsed: ParsedFile;
  edit: Edit;
  node: SyntaxNode;
  /** Counted from 1. */
  line: number;
  /** The names of the functions, classes and constants around it, innermost first. */
  owners: string[];
  /** Whether it only rewords an error or stops passing one on, which few tests check. */
  isMarginal: boolean;
}

/** How many of the last runs may combine mutants, and how many mutants each may have. */
const COMBINED_RUNS = 4;
const MAX_MUTANTS_PER_RUN = 10;
const MAX_LINE_WIDTH = 160;

const LOG_CALL = /^(?:\w+\.)*_?(?:log|logger|logging|slog|tracing)(?:\.|::)\w+!?\s*\(/i;

/** Every mutant that starts on one of these lines, and is safe to run. */
export function mutantsOf(file: ParsedFile, lines: ReadonlySet<number>): Mutant[] {
  const { syntax, mutation } = file.language;
  const lineAt = lineFinder(file.text);
  const isLogCall = (node: SyntaxNode) =>
    (syntax.calls.test(node.name) || mutation.statements.test(node.name)) &&
    startsWith(file, node, LOG_CALL);
  const isProtected = protectedCode(file);
  const mutants: Mutant[] = [];
  file.top.cursor().iterate(({ node }) => {
    if (isInert(file, node) || mutation.isSkipped(file, node) || isLogCall(node)) return false;
    for (const edit of MUTATORS.flatMap((mutator) => mutator(file, node))) {
      const line = lineAt(edit.from);
      if (!lines.has(line) || isProtected(edit)) continue;
      const around = ancestorsOf(node);
      // A call to another file may be the check that guards a dangerous call in this function.
      if (edit.kind === "call" && isProtected(around.findLast(syntax.isFunction) ?? file.top))
        continue;
      const owners = around.flatMap((one) => syntax.declaredName(file, one) || []);
      const isMarginal = around.some(
        (one) =>
          mutation.forwardsError?.(file, one) ||
          (edit.kind === "text" && mutation.raisesError(file, one)),
      );
      mutants.push({ parsed: file, edit, node, line, owners, isMarginal });
    }
    return true;
  });
  return mutants;
}

/**
 * Sorts mutants so that those likeliest to be killed come first. `distance` is 0 for a function
 * that the tests name, and larger for others. Functions, lines and kinds of edit take turns.
 */
export function inOrder<One extends Mutant>(
  mutants: One[],
  distance: (mutant: One) => number,
): One[] {
  const sortBy = (list: One[], rank: (mutant: One) => number) =>
    list.toSorted((a, b) => rank(a) - rank(b));
  const kindRank = ({ edit, isMarginal }: One) =>
    isMarginal ? 2 * EDIT_KINDS.length : EDIT_KINDS.indexOf(edit.kind);
  // A function's last `return` is its usual result. Earlier ones are more often edge cases.
  const lastResultFirst = sortBy(mutants, ({ edit }) => (edit.kind === "result" ? -edit.from : 0));
  const byKind = sortBy(lastResultFirst, kindRank);
  const turnOnLine = turnsWithin(byKind, ({ line }) => String(line));
  const turnOfKind = turnsWithin(byKind, ({ owners, edit }) => `${owners.join()} ${edit.kind}`);
  const spread = sortBy(byKind, (one) => kindRank(one) + 3 * turnOnLine(one) + turnOfKind(one));
  const turnInOwner = turnsWithin(spread, ({ owners }) => owners.join());
  return sortBy(
    spread,
    (one) => (turnInOwner(one) + 1) * (1 + distance(one)) + (one.isMarginal ? 3 : 0),
  );
}

/** For each mutant, how many mutants of the same file and group come before it. */
function turnsWithin(
  sorted: Mutant[],
  groupOf: (mutant: Mutant) => string,
): (mutant: Mutant) => number {
  const counts = new Map<string, number>();
  const turns = new Map<Mutant, number>();
  for (const mutant of sorted) {
    const group = `${mutant.parsed.path} ${groupOf(mutant)}`;
    const turn = counts.get(group) ?? 0;
    counts.set(group, turn + 1);
    turns.set(mutant, turn);
  }
  return (mutant) => turns.get(mutant) ?? 0;
}

/**
 * Distributes mutants over a number of runs. In a large change, a few single lines may all miss
 * what the tests check. So when there are more mutants than runs, the last runs combine several.
 */
export function intoRuns<One extends Mutant>(ordered: One[], runs: number): [One, ...One[]][] {
  const singles = ordered.length > runs ? runs - COMBINED_RUNS : runs;
  const groups = ordered.slice(0, runs).map((mutant): [One, ...One[]] => [mutant]);
  const clashes = (one: One, other: One) =>
    one.parsed === other.parsed &&
    (one.line === other.line || (one.edit.from <= other.edit.to && other.edit.from <= one.edit.to));
  const extra = ordered.slice(runs, singles + COMBINED_RUNS * MAX_MUTANTS_PER_RUN);
  for (const [index, mutant] of extra.entries()) {
    const group = groups[singles + (index % COMBINED_RUNS)] as One[];
    if (!group.some((other) => clashes(mutant, other))) group.push(mutant);
  }
  return groups;
}

/** A mutant's line as it is, and as it was changed. */
export function describeMutant({ parsed, edit, line }: Mutant, redact: (text: string) => string) {
  const { text } = parsed;
  const start = text.lastIndexOf("\n", edit.from - 1) + 1;
  const firstLine = (rest: string) => {
    const [whole = ""] = `${text.slice(start, edit.from)}${rest}`.split("\n", 1);
    return redact(whole.trim()).slice(0, MAX_LINE_WIDTH);
  };
  const to = firstLine((edit.shown ?? edit.text) + text.slice(edit.to));
  return { line, from: firstLine(text.slice(edit.from)), to };
}

/** The new text of each file that these mutants change. They must not overlap. */
export function mutate(mutants: Mutant[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { parsed, edit } of mutants.toSorted((a, b) => b.edit.from - a.edit.from)) {
    const text = texts.get(parsed.path) ?? parsed.text;
    texts.set(parsed.path, text.slice(0, edit.from) + edit.text + text.slice(edit.to));
  }
  return texts;
}
