import type { SyntaxNode } from "@lezer/common";
import { languageOf } from "./index.ts";
import type { ParsedFile } from "./language.ts";
import { childrenOf, isComment, textOf } from "./tree.ts";

/** Larger files are almost always generated, and are not parsed. */
const MAX_CHARACTERS = 2 ** 20;

/** Undefined for a file that is too large, or in a language that sp does not know. */
export async function parse(path: string, text: string): Promise<ParsedFile | undefined> {
  const language = languageOf(path);
  if (!language || text.length > MAX_CHARACTERS) return undefined;
  const parser = await language.syntax.loadParser(path);
  // The grammars do not treat a byte order mark as white space.
  return { path, language, text, top: parser.parse(text.replace(/^\uFEFF/, " ")).topNode };
}

/** Whether a node has no effect at run time: a comment, docstring, type or inline test. */
export function isInert(file: ParsedFile, node: SyntaxNode): boolean {
  const { syntax } = file.language;
  if (isComment(node)) return !syntax.isDirective?.(file, node);
  return syntax.isInert?.(file, node) ?? false;
}

/**
 * A file's syntax tree as text, without its inert nodes and its layout. Two versions of a file
 * with the same normalized source behave the same.
 */
export function normalizedSource(file: ParsedFile): string {
  const { syntax } = file.language;
  const errors: number[] = [];
  file.top.cursor().iterate(({ type, from }) => void (type.isError && errors.push(from)));

  const tokensIn = (parent: SyntaxNode, from: number, to: number) =>
    (file.text.slice(from, to).match(/\S+/g) ?? [])
      .filter((token) => !syntax.isOptionalToken?.(token, parent))
      .map((token) => JSON.stringify(token));

  const normalize = (node: SyntaxNode): string[] => {
    // Where the parser failed, the tree cannot be trusted to say what is a comment or layout.
    const isMisread =
      node.parent?.type.isTop && errors.some((at) => at >= node.from && at <= node.to);
    if (isMisread) return [JSON.stringify(textOf(file, node))];
    if (isInert(file, node)) return breaksLine(file, node) ? ["newline"] : [];
    if (isComment(node) || syntax.verbatim.test(node.name)) {
      return [JSON.stringify(textOf(file, node))];
    }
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
  return file.top.getChild("⚠") ? file.text : normalize(file.top).join("");
}

/** A comment that spans lines in the middle of code can end a statement, as a line break does. */
function breaksLine(file: ParsedFile, node: SyntaxNode): boolean {
  if (!isComment(node) || !textOf(file, node).trimEnd().includes("\n")) return false;
  const before = file.text.slice(file.text.lastIndexOf("\n", node.from) + 1, node.from);
  return /\S/.test(before) && /^[ \t]*\S/.test(file.text.slice(node.to, node.to + 200));
}
