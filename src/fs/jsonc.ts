import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { Refusal } from "../errors.ts";
import { lineEndingOf } from "./pending-changes.ts";

// The library's own `modify` reformats the lines around an edit. Here `append` only inserts and
// `remove` is its inverse, so removing sp's entries restores the user's file byte for byte.

/** Parses JSON that may have comments and trailing commas. Undefined if it contains no value. */
export function readTree(text: string, file: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [error] = errors;
  if (!error) return tree;
  const line = text.slice(0, error.offset).split("\n").length;
  const problem = printParseErrorCode(error.error).replace(/(?<=.)[A-Z]/g, " $&");
  throw new Refusal(
    "invalid-json",
    `${file}:${line} is not valid JSON (${problem.toLowerCase()})`,
    "fix that line",
  );
}

/** An object's value for a key. If the key appears twice, hosts use the last one. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)
    ?.children?.[1];
}

const endOf = (node: Node): number => node.offset + node.length;

/** The offset of the comma after a node, if there is one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Adds a last item to an array or, with a key, to an object. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const eol = lineEndingOf(text);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const parentIndent =
    eol + /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0];
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const json = `\n${label}${JSON.stringify(value, null, indent)}`;
  const item = json.replaceAll("\n", parentIndent + indent);
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const last = parent.children?.at(-1);
  if (!last)
    return text.slice(0, at) + item + (parent.length === 2 ? parentIndent : "") + text.slice(at);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${item},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${item}${text.slice(at)}`;
}

/** Removes a value from its array or object, with its key and its comma. */
export function remove(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const rest = comma === undefined ? text : text.slice(0, comma) + text.slice(comma + 1);
  const shift = comma !== undefined && comma < node.offset ? 1 : 0;
  const before = rest.slice(0, node.offset - shift);
  const after = rest.slice(endOf(node) - shift);
  const kept = before.trimEnd();
  if (kept.length - 1 === node.parent?.offset && /^\s*[\]}]/.test(after))
    return kept + after.trimStart();
  // The text that follows must not end up inside a line comment.
  const afterComment = kept.includes(
    "//",
    Math.max(kept.lastIndexOf("\n"), previous ? endOf(previous) : 0),
  );
  return (afterComment && !/^[ \t]*\r?\n/.test(after) ? before : kept) + after;
}
