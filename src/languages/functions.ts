import type { SyntaxNode } from "@lezer/common";
import type { ParsedFile } from "./language.ts";
import { combinable, combined, inOrder, type Mutant, mutantsOf } from "./mutants.ts";
import { isInert, normalizedSource } from "./parse.ts";
import { lineFinder, textOf } from "./tree.ts";

export const TOP_LEVEL = "(top level)";
const IMPORTS = /^(?:Import(?:Statement|Decl\w*)|UseDeclaration)$/;
/** More mutants than this seldom change a function's status, and each one has to be compiled. */
const MAX_MUTANTS = 8;
const MAX_WITH_SPARE = 40;

/** A function, a method or a file's top-level code, with executable lines that were changed. */
export interface ChangedFunction {
  file: ParsedFile;
  /** The file's top node stands for its top-level code. */
  node: SyntaxNode;
  name: string;
  line: number;
  endLine: number;
  /** For each changed executable line, the innermost node that starts it. */
  changed: Map<number, SyntaxNode>;
  /** Those nodes, and each statement that starts on a changed line. */
  statements: { line: number; node: SyntaxNode }[];
  /** The likeliest to be killed come first. */
  mutants: Mutant[];
  /** More mutants, which get one run before the function is called untested. */
  spare?: Mutant[];
  /** As many of them as can be applied together, if that is several. */
  allAtOnce?: Mutant;
}

/**
 * The functions that contain these lines. An anonymous function is part of the function around it.
 * One that `oldForms` has was only moved, reformatted or commented, and is left out.
 */
export function changedFunctions(
  file: ParsedFile,
  lines: ReadonlySet<number>,
  oldForms: ReadonlySet<string>,
): ChangedFunction[] {
  const lineAt = lineFinder(file.text);
  const all = new Map<number, ChangedFunction>();
  const add = (node: SyntaxNode, name: string): ChangedFunction => {
    const [line, endLine] = [lineAt(node.from), lineAt(lastOffset(file, node))];
    return { file, node, name, line, endLine, changed: new Map(), statements: [], mutants: [] };
  };
  const top = add(file.top, TOP_LEVEL);
  walk(file, (node, owner) => {
    if (owner && !all.has(owner.node.from)) all.set(owner.node.from, add(owner.node, owner.name));
    const line = lineAt(node.from);
    const fn = owner && lines.has(line) ? all.get(owner.node.from) : undefined;
    // A new name or parameter does nothing by itself.
    if (!fn || node.from < (fn.node.lastChild?.from ?? 0)) return;
    const isCode = !node.firstChild && /[^\s()[\]{},;:]/.test(file.text.slice(node.from, node.to));
    const startsLine = isCode && !fn.changed.has(line);
    if (startsLine) fn.changed.set(line, node);
    if (startsLine || node.name.endsWith("Statement")) fn.statements.push({ line, node });
  });
  for (const mutant of mutantsOf(file, lines)) {
    let node: SyntaxNode | null = mutant.node;
    while (node && all.get(node.from)?.node.to !== node.to) node = node.parent;
    ((node && all.get(node.from)) ?? top).mutants.push(mutant);
  }
  // Top-level code is mostly imports, exports and declarations. What can be mutated is not.
  for (const { mutants, changed } of [top, ...all.values()]) {
    for (const { line, node } of mutants) if (!changed.has(line)) changed.set(line, node);
  }
  const topLines = [...top.changed.keys()].sort((a, b) => a - b);
  Object.assign(top, { line: topLines[0], endLine: topLines.at(-1) });
  const isNew = (one: ChangedFunction) =>
    one === top
      ? topLines.some((line) => !oldForms.has(formOf(file, outermost(one.changed.get(line)))))
      : one.changed.size > 0 && !oldForms.has(formOf(file, one.node));
  return [top, ...all.values()].filter(isNew).map((one) => {
    const ordered = inOrder(one.mutants);
    const [mutants, spare] = [
      ordered.slice(0, MAX_MUTANTS),
      ordered.slice(MAX_MUTANTS, MAX_WITH_SPARE),
    ];
    const together = combinable(mutants);
    return {
      ...one,
      mutants,
      spare,
      allAtOnce: together.length > 1 ? combined(together) : undefined,
    };
  });
}

/** A function or a top-level statement. `form` is its normalized source. */
export interface Form {
  name: string | undefined;
  text: string;
  form: string;
}

export function formsOf(file: ParsedFile): Form[] {
  const forms: Form[] = [];
  walk(file, (node, owner) => {
    if (owner?.node !== node && !node.parent?.type.isTop) return;
    forms.push({ name: nameOf(file, node), text: textOf(file, node), form: formOf(file, node) });
  });
  return forms;
}

function formOf(file: ParsedFile, node = file.top): string {
  // In `const name = () => {}` the name is outside the function.
  const form = `${nameOf(file, node) ?? ""} ${normalizedSource({ ...file, top: node })}`;
  // No mutant could show whether a test notices which of these declares a variable.
  return form.replace(/(?<=VariableDeclaration\()"(?:var|let|const)"/g, "");
}

/** Undefined for what is no function, or is always part of the code around it. */
function nameOf(file: ParsedFile, node: SyntaxNode): string | undefined {
  const { isFunction, functionName, declaredName } = file.language.syntax;
  if (!isFunction(node)) return undefined;
  return functionName ? functionName(file, node) : declaredName(file, node) || undefined;
}

function outermost(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.parent && !node.parent.type.isTop ? outermost(node.parent) : node;
}

/** Some grammars count the blank lines after a function as part of it. */
function lastOffset({ text }: ParsedFile, { from, to }: SyntaxNode): number {
  let end = to - 1;
  while (end > from && /\s/.test(text.charAt(end))) end--;
  return end;
}

type Owner = { node: SyntaxNode; name: string } | undefined;

/** Visits each node that has an effect at run time, with the function that it belongs to. */
function walk(file: ParsedFile, visit: (node: SyntaxNode, owner: Owner) => void): void {
  const owners: Owner[] = [];
  file.top.cursor().iterate(
    ({ node }) => {
      if (isInert(file, node) || IMPORTS.test(node.name)) return false;
      const outer = owners.at(-1);
      const name = nameOf(file, node);
      const isOwner = name !== undefined && (name !== "" || !outer);
      const owner = isOwner ? { node, name: name || "(anonymous)" } : outer;
      owners.push(owner);
      visit(node, owner);
      return true;
    },
    () => owners.pop(),
  );
}
