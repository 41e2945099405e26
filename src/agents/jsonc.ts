import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { Refusal } from "../errors.ts";

// The library's own `modify` reformats the lines around an edit. Here `append` only inserts and `cut` is its inverse,
// so taking sp's entries out gives the user's file back byte for byte.

/** Reads JSON that may have comments and trailing commas. Undefined when there is no value in it. */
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
  throw new Refusal(`${file}:${line} is not valid JSON (${problem.toLowerCase()}); mend that line`);
}

/** An object's value for a key. Of two with one key, hosts read the last. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)
    ?.children?.[1];
}

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

const endOf = (node: Node): number => node.offset + node.length;

/** Where the comma after a node stands, if there is one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Adds a last item to an array or, with a key, to an object. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const eol = lineEndOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = eol + /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0];
  const json = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const item = json.replaceAll("\n", outer + step);
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const last = parent.children?.at(-1);
  if (!last) return text.slice(0, at) + item + (parent.length === 2 ? outer : "") + text.slice(at);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${item},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${item}${text.slice(at)}`;
}

/** Takes a value out of its array or object, with its key and its comma. */
export function cut(text: string, value: Node): string {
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
  // What follows must not be drawn up into a line comment.
  const afterComment = kept.includes(
    "//",
    Math.max(kept.lastIndexOf("\n"), previous ? endOf(previous) : 0),
  );
  return (afterComment && !/^[ \t]*\r?\n/.test(after) ? before : kept) + after;
}
