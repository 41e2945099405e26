import type { SyntaxNode } from "@lezer/common";
import { bareText } from "./comments.ts";
import { languageOf } from "./index.ts";
import type { ParsedFile, TextRange } from "./language.ts";
import { childrenOf, isComment, partsOf, textOf } from "./tree.ts";

/** Larger files are almost always generated, and are not parsed. */
const MAX_CHARACTERS = 2 ** 20;

/** Several steps read the same files. A tree takes a few times the memory of its text. */
const MAX_CACHED_CHARACTERS = 4 * MAX_CHARACTERS;
const cache = new Map<string, ParsedFile>();
let cachedCharacters = 0;

/** Undefined for a file that is too large, or in a language that sp does not know. */
export async function parse(path: string, text: string): Promise<ParsedFile | undefined> {
  const language = languageOf(path);
  if (!language || text.length > MAX_CHARACTERS) return undefined;
  const key = `${path}\0${text}`;
  if (cache.has(key)) return cache.get(key);
  const parser = await language.syntax.loadParser(path);
  // The grammars do not treat a byte order mark as white space.
  const spaced = text.replace(/^\uFEFF/, " ");
  const { topNode } = parser.parse(language.syntax.beforeParsing?.(spaced, path) ?? spaced);
  const file = { path, language, text, top: topNode };
  cachedCharacters += text.length;
  if (cachedCharacters <= MAX_CACHED_CHARACTERS) cache.set(key, file);
  return file;
}

/** Whether a node has no effect at run time: a comment, docstring, type or inline test. */
export function isInert(file: ParsedFile, node: SyntaxNode): boolean {
  const { syntax } = file.language;
  if (isComment(node)) return !syntax.isDirective?.(file, node);
  return syntax.isInert?.(file, node) ?? false;
}

/**
 * A file's syntax tree as text, without its inert nodes and its layout. Two versions of a file
 * with the same normalized source behave the same. `hides` picks nodes whose text is left out.
 */
export function normalizedSource(file: ParsedFile, hides?: (node: SyntaxNode) => boolean): string {
  const { syntax } = file.language;
  const errors: TextRange[] = [];
  file.top.cursor().iterate(({ type, from, to }) => {
    if (type.isError) errors.push({ from, to });
  });
  // After a quote that the parser did not understand, a string may look like a comment.
  if (errors.some(({ from, to }) => /["'`]/.test(file.text.slice(from, to)))) return file.text;

  const tokensIn = (parent: SyntaxNode, from: number, to: number) =>
    (file.text.slice(from, to).match(/\S+/g) ?? [])
      .filter((token) => !syntax.isOptionalToken?.(token, parent))
      .map((token) => JSON.stringify(token));

  const normalize = (node: SyntaxNode): string[] => {
    // The grammars have gaps. Where the parser failed, the tree cannot say which layout matters.
    const isMisread =
      node.parent?.type.isTop && errors.some(({ from }) => from >= node.from && from <= node.to);
    if (isMisread) return [JSON.stringify(withoutComments(file, node))];
    if (isInert(file, node)) return breaksLine(file, node) ? ["newline"] : [];
    const spelling = syntax.usualSpelling?.(file, node);
    if (spelling !== undefined) return spelling ? [JSON.stringify(spelling)] : [];
    if (isComment(node) || syntax.verbatim.test(node.name)) {
      return [JSON.stringify(withUsualQuotes(file, node))];
    }
    if (isTrailingComma(node)) return [];
    if (hides?.(node)) return ["hidden"];
    const [, grouped, closer] = /^Parenthesized(?:Expr|Expression)$/.test(node.name)
      ? partsOf(node)
      : [];
    if (grouped && closer?.name === ")" && !syntax.needsParentheses?.(file, node))
      return normalize(grouped);
    if (syntax.endedByLineBreak?.test(node.name) && endsLine(file, node)) return [`${node.name}\n`];
    if (!node.firstChild) return tokensIn(node.parent ?? node, node.from, node.to);
    // Some tokens have no node of their own, and are found between the children.
    let end = node.from;
    const parts = childrenOf(node).flatMap((child) => {
      const before = tokensIn(node, end, child.from);
      end = child.to;
      return [...before, ...normalize(child)];
    });
    parts.push(...tokensIn(node, end, node.to));
    // With its type taken away, `value as Type` is just `value`.
    return parts.length > 1 ? [`${node.name}(${parts.join(" ")})`] : parts;
  };
  return normalize(file.top).join("");
}

/** Whether two versions of a file differ only in comments, types, layout or inline tests. */
export async function behaveAlike(path: string, old: string, now: string): Promise<boolean> {
  if (old.length > MAX_CHARACTERS || now.length > MAX_CHARACTERS) return false;
  const [one, other] = [await parse(path, old), await parse(path, now)];
  if (one && other) {
    // Code before the first difference or after the last needs no closer look.
    const [start, end] = sharedEnds(old, now);
    const isShared = (text: string) => (node: SyntaxNode) =>
      node.to < start || node.from > text.length - end;
    return normalizedSource(one, isShared(old)) === normalizedSource(other, isShared(now));
  }
  // Bytes that are not UTF-8 all read alike.
  return !now.includes("\uFFFD") && bareText(path, old) === bareText(path, now);
}

/** The lengths of the whole lines with which two texts both start, and both end. */
function sharedEnds(one: string, other: string): [start: number, end: number] {
  const shortest = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && one[start] === other[start]) start++;
  while (end < shortest - start && one.at(-1 - end) === other.at(-1 - end)) end++;
  const nextLine = one.indexOf("\n", one.length - end);
  return [one.lastIndexOf("\n", start - 1), nextLine < 0 ? 0 : one.length - nextLine];
}

function withUsualQuotes(file: ParsedFile, node: SyntaxNode): string {
  const text = textOf(file, node);
  const [, prefix, , inside] = /^([bfu]?)(["'])(?!\2\2)(.*)\2$/.exec(text) ?? [];
  if (!file.language.syntax.hasAlternativeQuotes || inside === undefined) return text;
  const plain = inside.replace(/\\(.)/g, (escaped, next) => (/["']/.test(next) ? next : escaped));
  return `${prefix}"${plain}"`;
}

/** In Python, `a[1,]` has a tuple for its key. In JavaScript, `[,]` has a hole. */
function isTrailingComma({ name, prevSibling, nextSibling, parent }: SyntaxNode): boolean {
  if (name !== "," || /^[,[]$/.test(prevSibling?.name ?? "")) return false;
  let next = nextSibling;
  while (next && isComment(next)) next = next.nextSibling;
  return (
    /^[)\]}]$/.test(next?.name ?? "") &&
    !/^Subscript|Tokens$|^TuplePattern/.test(parent?.name ?? "")
  );
}

/** Whether nothing but a line comment follows a node on its line. */
function endsLine({ text }: ParsedFile, { to }: SyntaxNode): boolean {
  return /^[ \t]*(?:\r?\n|\/\/)/.test(text.slice(to, to + 200));
}

/** A node's exact text, except for the comments that end a line. */
function withoutComments(file: ParsedFile, outer: SyntaxNode): string {
  let [text, end] = ["", outer.from];
  outer.cursor().iterate(({ node }) => {
    if (!isComment(node) || !endsLine(file, node) || !isInert(file, node)) return true;
    text += file.text.slice(end, node.from).trimEnd();
    end = node.to;
    return false;
  });
  return text + file.text.slice(end, outer.to);
}

/** A comment that spans lines in the middle of code can end a statement, as a line break does. */
function breaksLine(file: ParsedFile, node: SyntaxNode): boolean {
  if (!isComment(node) || !textOf(file, node).trimEnd().includes("\n")) return false;
  const before = file.text.slice(file.text.lastIndexOf("\n", node.from) + 1, node.from);
  return /\S/.test(before) && /^[ \t]*\S/.test(file.text.slice(node.to, node.to + 200));
}
