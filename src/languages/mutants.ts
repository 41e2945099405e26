import type { SyntaxNode } from "@lezer/common";
import { protectedCode } from "./effects/protected-code.ts";
import type { ParsedFile } from "./language.ts";
import { EDIT_KINDS, type Edit, MUTATORS, returnEarly } from "./mutators.ts";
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
  /** Whether it is in a loop or a wait that it could keep from ending. */
  mayHang?: boolean;
  /** For several mutants that are applied as one, each of them. */
  parts?: Mutant[];
}

const MAX_LINE_WIDTH = 160;

const FOR_EACH = /^(?:async )?for\b[^;\n]*(?: in | of |range | : )/;
const LOG_CALL = /^(?:\w+\.)*_?(?:log|logger|logging|slog|tracing)(?:\.|::)\w+!?\s*\(/i;

/** Every mutant that starts on one of these lines, and is safe to run. */
export function mutantsOf(file: ParsedFile, lines: ReadonlySet<number>): Mutant[] {
  const { syntax, mutation } = file.language;
  const lineAt = lineFinder(file.text);
  const isLogCall = (node: SyntaxNode) =>
    (syntax.calls.test(node.name) || mutation.statements.test(node.name)) &&
    startsWith(file, node, LOG_CALL);
  const mayNeverEnd = (node: SyntaxNode) =>
    file.language.effects.loops.test(node.name)
      ? !startsWith(file, node, FOR_EACH)
      : syntax.calls.test(node.name) && startsWith(file, node, /^[\w.()]*\.wait\w*\(/i);
  const sorted = [...lines].sort((a, b) => a - b);
  const [first = 0, last = 0] = [sorted[0], sorted.at(-1)];
  const isProtected = protectedCode(file);
  const mutants: Mutant[] = [];
  file.top.cursor().iterate(({ node }) => {
    if (lineAt(node.to) < first || lineAt(node.from) > last) return false;
    if (isInert(file, node) || mutation.isSkipped(file, node) || isLogCall(node)) return false;
    const isOnlyLog = node.firstChild !== null && mutation.isSkipped(file, node.firstChild);
    for (const edit of (isOnlyLog ? MUTATORS : [...MUTATORS, returnEarly]).flatMap((mutator) =>
      mutator(file, node),
    )) {
      const line = lineAt(edit.from);
      if (!lines.has(line) || isProtected(edit)) continue;
      const around = ancestorsOf(node);
      // A call to another file may be the check that guards a dangerous call in this function.
      const skipsCall =
        edit.kind === "call" ||
        edit.kind === "return" ||
        startsWith(file, node, /^(?:raise|throw) /);
      if (skipsCall && isProtected(around.findLast(syntax.isFunction) ?? file.top)) continue;
      const owners = around.flatMap((one) => syntax.declaredName(file, one) || []);
      const isMarginal = around.some(
        (one) =>
          mutation.forwardsError?.(file, one) ||
          (edit.kind === "text" && mutation.raisesError(file, one)),
      );
      const mayHang = edit.kind !== "result" && around.some(mayNeverEnd);
      mutants.push({ parsed: file, edit, node, line, owners, isMarginal, mayHang });
    }
    return true;
  });
  // An early return says little about the line itself, so only a function with no other gets one.
  const functionOf = ({ node }: Mutant) => ancestorsOf(node).find(syntax.isFunction)?.from;
  const isFallback = ({ edit }: Mutant) => edit.kind === "return";
  const served = new Set(
    mutants.filter((one) => !isFallback(one) && !one.isMarginal).map(functionOf),
  );
  return mutants.filter((one) => !isFallback(one) || !served.has(functionOf(one)));
}

/**
 * Sorts mutants so that those likeliest to be killed come first. Lines and kinds of edit take
 * turns.
 */
export function inOrder(mutants: Mutant[]): Mutant[] {
  const sortBy = (list: Mutant[], rank: (mutant: Mutant) => number) =>
    list.toSorted((a, b) => rank(a) - rank(b));
  const kindRank = ({ edit, isMarginal }: Mutant) =>
    isMarginal ? 2 * EDIT_KINDS.length : EDIT_KINDS.indexOf(edit.kind);
  // A function's last `return` is its usual result. Earlier ones are more often edge cases.
  const lastResultFirst = sortBy(mutants, ({ edit }) => (edit.kind === "result" ? -edit.from : 0));
  const byKind = sortBy(lastResultFirst, kindRank);
  const turnOnLine = turnsWithin(byKind, ({ line }) => String(line));
  const turnOfKind = turnsWithin(byKind, ({ owners, edit }) => `${owners.join()} ${edit.kind}`);
  return sortBy(byKind, (one) => kindRank(one) + 3 * turnOnLine(one) + turnOfKind(one));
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

/** Those of one function's mutants that can be applied together, and cannot cancel each other. */
export function combinable(mutants: Mutant[]): Mutant[] {
  // `if (!a) return false; return true` is the same as `if (a) return true; return false`.
  const negates = ({ edit }: Mutant) => edit.kind === "condition";
  const flipsBoolean = ({ edit }: Mutant) => /^(?:true|false)$/i.test(edit.text);
  const first = mutants.find((mutant) => negates(mutant) || flipsBoolean(mutant));
  const clashes = first && negates(first) ? flipsBoolean : negates;
  return withoutOverlaps(mutants.filter((mutant) => !clashes(mutant)));
}

/** Keeps the first of the mutants that share a line or any text. */
export function withoutOverlaps(mutants: Mutant[]): Mutant[] {
  const byPath = new Map<string, Mutant[]>();
  return mutants.filter((mutant) => {
    const { parsed, edit, line } = mutant;
    const kept = byPath.get(parsed.path) ?? [];
    const clashes = kept.some(
      (other) => other.line === line || (edit.from <= other.edit.to && other.edit.from <= edit.to),
    );
    if (!clashes) kept.push(mutant);
    byPath.set(parsed.path, kept);
    return !clashes;
  });
}

/** One or more mutants of a file, which do not overlap, as a single edit. */
export function combined(parts: Mutant[]): Mutant {
  const first = parts[0] as Mutant;
  if (parts.length === 1) return first;
  const { parsed } = first;
  const from = Math.min(...parts.map(({ edit }) => edit.from));
  const to = Math.max(...parts.map(({ edit }) => edit.to));
  const whole = mutate(parts).get(parsed.path) as string;
  const text = whole.slice(from, whole.length - (parsed.text.length - to));
  const mayHang = parts.some((one) => one.mayHang);
  return { ...first, edit: { from, to, text, kind: first.edit.kind }, mayHang, parts };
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
