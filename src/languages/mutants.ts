import type { SyntaxNode } from "@lezer/common";
import { type Edit, editsOf, isFunction, KINDS } from "./operators.ts";
import { isInert, type Parsed, textOf } from "./syntax.ts";

export interface Mutant {
  parsed: Parsed;
  edit: Edit;
  /** From 1. */
  line: number;
  /** The names of the functions, classes and constants around it, innermost first. */
  owners: string[];
  /** Whether it only rewords an error or stops passing one on, which few tests look at. */
  isMarginal: boolean;
}

const WIDE_RUNS = 4;
const MAX_WIDTH = 10;

/** Declarations, which say what code is and not what it does. */
const DECLARES =
  /^(?:Import\w+|DynamicImport|UseDeclaration|ExternCrateDeclaration|Package\w+|Decorator|(?:Marker)?Annotation|(?:Inner)?Attribute|TypeDecl|\w+Type|MacroDefinition|AssertStatement|WhereClause)$/;
const CALL = /^(?:CallExpr(?:ession)?|MethodInvocation|MacroInvocation)$/;
/** Calls that load code, log, or check an invariant. */
const ASIDE =
  /^(?:require|import|(?:\w+\.)?TypeVar|(?:\w+\.)?cast|(?:debug_)?assert\w*!|(?:trace|debug|info|warn|error|cfg|include_\w+|env)!|(?:\w+\.)*_?(?:log|logger|logging|slog|tracing)(?:\.|::)\w+!?|console\.(?:debug|trace))\s*\(/i;
/** The likes of __all__, code for when the file is run or for another version, and signatures that are only types. */
const PYTHON_ASIDE = /^(?:(?:if )?__\w+__ *[=:+]|if sys\.version_info|@(?:\w+\.)?overload\b)/;
const FAILS = /^(?:(?:Throw|Raise)Statement)$/;
const FAILING_CALL = /^(?:panic!?|unreachable!|fmt\.Errorf|errors\.New|(?:\w+\.)?warn)\s*\(/;

/** Every mutant that starts on one of these lines. */
export function mutantsOf(parsed: Parsed, lines: ReadonlySet<number>): Mutant[] {
  const lineAt = lineFinder(parsed.text);
  const mutants: Mutant[] = [];
  parsed.top.cursor().iterate(({ node }) => {
    if (isInert(parsed, node) || isAside(parsed, node)) return false;
    for (const edit of editsOf(parsed, node)) {
      const line = lineAt(edit.from);
      if (!lines.has(line)) continue;
      const around = ancestorsOf(node);
      const owners = around.flatMap((one) => nameOf(parsed, one) || []);
      mutants.push({
        parsed,
        edit,
        line,
        owners,
        isMarginal: around.some((one) => isMargin(parsed, one, edit)),
      });
    }
    return true;
  });
  return mutants;
}

function isMargin(parsed: Parsed, node: SyntaxNode, { kind }: Edit): boolean {
  if (node.name === "Block")
    return parsed.language === "go" && textOf(parsed, node.prevSibling) === "err != nil";
  return (
    kind === "text" &&
    (FAILS.test(node.name) || (CALL.test(node.name) && FAILING_CALL.test(startOf(parsed, node))))
  );
}

function isAside(parsed: Parsed, node: SyntaxNode): boolean {
  if (DECLARES.test(node.name)) return true;
  if (CALL.test(node.name)) return ASIDE.test(startOf(parsed, node));
  if (parsed.language === "python")
    return node.name.endsWith("Statement") && PYTHON_ASIDE.test(startOf(parsed, node));
  // The module in `export ... from`, and "use strict".
  return (
    node.name === "String" &&
    (node.prevSibling?.name === "from" || node.parent?.name === "ExpressionStatement") &&
    parsed.language === "js"
  );
}

function startOf({ text }: Parsed, { from, to }: SyntaxNode): string {
  return text.slice(from, Math.min(to, from + 80));
}

function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  const all = [];
  for (let one: SyntaxNode | null = node; one; one = one.parent) all.push(one);
  return all;
}

function nameOf(parsed: Parsed, node: SyntaxNode): string {
  const isOutermost = !node.parent?.parent || node.parent.name === "ExportDeclaration";
  const isNamed = isFunction(node)
    ? !/^(?:Arrow|Lambda|Closure)/.test(node.name)
    : /^(?:Class(?:De)|ImplItem)/.test(node.name);
  if (
    !isNamed &&
    !(isOutermost && /^(?:VariableDeclaration|AssignStatement|ConstItem)$/.test(node.name))
  )
    return "";
  const kinds = [
    "VariableDefinition",
    "PropertyDefinition",
    "VariableName",
    "DefName",
    "FieldName",
    "BoundIdentifier",
    "Definition",
    "TypeIdentifier",
  ];
  return textOf(parsed, kinds.map((kind) => node.getChild(kind)).find(Boolean));
}

export function lineFinder(text: string): (offset: number) => number {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}

/**
 * The likeliest to be noticed first: in the functions that the tests name (`distance` 0), then in others, taking
 * turns, and on a new line before any line is used again.
 */
export function inOrder<One extends Mutant>(
  mutants: One[],
  distance: (mutant: One) => number,
): One[] {
  const turns = (sorted: One[], groupOf: (mutant: One) => string) => {
    const counts = new Map<string, number>();
    return new Map(
      sorted.map((mutant) => {
        const group = `${mutant.parsed.path} ${groupOf(mutant)}`;
        const turn = counts.get(group) ?? 0;
        counts.set(group, turn + 1);
        return [mutant, turn];
      }),
    );
  };
  const by = (sorted: One[], rank: (mutant: One) => number) =>
    sorted.toSorted((a, b) => rank(a) - rank(b));
  const kindOf = ({ edit, isMarginal }: One) =>
    isMarginal ? 2 * KINDS.length : KINDS.indexOf(edit.kind);
  // A function's last result is its usual one; those before it are more often its edge cases.
  const byKind = by(
    by(mutants, ({ edit }) => (edit.kind === "result" ? -edit.from : 0)),
    kindOf,
  );
  const onLine = turns(byKind, ({ line }) => String(line));
  const ofKind = turns(byKind, ({ owners, edit }) => `${owners.join()} ${edit.kind}`);
  const spread = by(
    byKind,
    (mutant) =>
      kindOf(mutant) + 3 * (onLine.get(mutant) as number) + (ofKind.get(mutant) as number),
  );
  const inOwner = turns(spread, ({ owners }) => owners.join());
  return by(
    spread,
    (mutant) =>
      ((inOwner.get(mutant) as number) + 1) * (1 + distance(mutant)) + (mutant.isMarginal ? 3 : 0),
  );
}

/**
 * Shares mutants out over so many runs. In a large change a few single lines may all miss what the tests check, so
 * when there are more mutants than runs, the last runs each change several lines at once.
 */
export function intoRuns<One extends Mutant>(ordered: One[], runs: number): [One, ...One[]][] {
  const singles = ordered.length > runs ? runs - WIDE_RUNS : runs;
  const groups = ordered.slice(0, runs).map((mutant): [One, ...One[]] => [mutant]);
  const clashes = (one: One, other: One) =>
    one.parsed === other.parsed &&
    (one.line === other.line || (one.edit.from <= other.edit.to && other.edit.from <= one.edit.to));
  for (const [index, mutant] of ordered.slice(runs, singles + WIDE_RUNS * MAX_WIDTH).entries()) {
    const group = groups[singles + (index % WIDE_RUNS)] as One[];
    if (!group.some((other) => clashes(mutant, other))) group.push(mutant);
  }
  return groups;
}

/** The text of each file that these mutants change. They do not overlap. */
export function mutate(mutants: Mutant[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { parsed, edit } of mutants.toSorted((a, b) => b.edit.from - a.edit.from)) {
    const text = texts.get(parsed.path) ?? parsed.text;
    texts.set(parsed.path, text.slice(0, edit.from) + edit.text + text.slice(edit.to));
  }
  return texts;
}
