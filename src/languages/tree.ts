// Helpers for reading a syntax tree, which the language files share.
import type { SyntaxNode } from "@lezer/common";
import type { ParsedFile } from "./language.ts";

/** The text that mutants use. An empty string would be unsafe: as a path, it means its folder. */
export const MUTANT_TEXT = "mutant";

export function textOf({ text }: ParsedFile, node: SyntaxNode | null | undefined): string {
  return node ? text.slice(node.from, node.to) : "";
}

/** Whether a node's text matches a pattern. Only its start is read, since a node may be huge. */
export function startsWith({ text }: ParsedFile, node: SyntaxNode, pattern: RegExp): boolean {
  return pattern.test(text.slice(node.from, Math.min(node.to, node.from + 80)));
}

/** The text of the child that has the first of these names. */
export function childText(file: ParsedFile, node: SyntaxNode, ...names: string[]): string {
  return textOf(file, names.map((name) => node.getChild(name)).find(Boolean));
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** A node's children, without comments, separators and the closing brace. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  return childrenOf(node).filter((child) => !isComment(child) && !/^[;,}]$/.test(child.name));
}

/** A node and the nodes around it, innermost first. */
export function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  const all = [];
  for (let one: SyntaxNode | null = node; one; one = one.parent) all.push(one);
  return all;
}

/** The nearest node around this one that passes a test. */
export function closest(
  node: SyntaxNode,
  passes: (ancestor: SyntaxNode) => boolean,
): SyntaxNode | undefined {
  for (let one = node.parent; one; one = one.parent) if (passes(one)) return one;
  return undefined;
}

export const isComment = ({ name }: SyntaxNode): boolean => name.endsWith("Comment");

export const isTopLevel = (node: SyntaxNode): boolean => !node.parent?.parent;

/** The values of a `return` statement. */
export function valuesOfReturn(node: SyntaxNode): SyntaxNode[] {
  return node.name.startsWith("Return") ? partsOf(node).slice(1) : [];
}

/** The condition of `if (condition)` or of `condition ? a : b`, without its parentheses. */
export function cStyleConditions(file: ParsedFile, node: SyntaxNode): SyntaxNode[] {
  const [first, second] = partsOf(node);
  const condition = first?.name === "if" ? second : textOf(file, second) === "?" ? first : null;
  const inner = condition?.name === "ParenthesizedExpression" ? partsOf(condition)[1] : condition;
  return inner ? [inner] : [];
}

/** Returns a function from an offset in the text to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return (offset) => firstIndex(starts.length, (index) => (starts[index] as number) > offset);
}

/** Binary search for the first index that passes a test, which all later indexes pass too. */
export function firstIndex(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
