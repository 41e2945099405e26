import { posix } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import { childrenOf, isComment, isRustTest, type Parsed, textOf } from "./syntax.ts";

// Rust keeps tests in the files of the code that they test: under #[cfg(test)], and as examples in doc comments.

const EXAMPLE = "```";
const DECLARED_MODULE = /#\[cfg\(test\)\]\s*(?:pub(?:\(\w+\))?\s+)?mod\s+(\w+)\s*;/g;

interface Item {
  node: SyntaxNode;
  /** Where the comments above it start. */
  from: number;
  /** The same for the same item in two versions of a file. */
  key: string;
  body: SyntaxNode | null;
  isTest: boolean;
}

function itemsOf(parsed: Parsed, container: SyntaxNode): Item[] {
  const items: Item[] = [];
  let from: number | undefined;
  for (const node of childrenOf(container)) {
    if (/^[{}]$/.test(node.name) || isModuleDoc(parsed, node)) continue;
    from ??= node.from;
    if (isComment(node)) continue;
    const bare = node.name === "AttributeItem" ? (node.lastChild ?? node) : node;
    const body = bare.getChild("DeclarationList");
    const name = textOf(parsed, bare.getChild("BoundIdentifier") ?? bare.getChild("TypeIdentifier"));
    const key = bare.name === "ImplItem" && body ? parsed.text.slice(bare.from, body.from) : `${bare.name} ${name}`;
    items.push({ node, from, key, body, isTest: isRustTest(parsed, node) });
    from = undefined;
  }
  return items;
}

function isModuleDoc(parsed: Parsed, node: SyntaxNode): boolean {
  return isComment(node) && /^\/[/*]!/.test(parsed.text.slice(node.from, node.from + 3));
}

/** One version's code with another version's tests and doc examples. */
export function withTestsOf(code: Parsed, tests: Parsed): string {
  const edits: { from: number; to: number; text: string }[] = [];
  const graft = (ours: SyntaxNode, theirs: SyntaxNode | null | undefined, end: number) => {
    const [own, other] = [itemsOf(code, ours), theirs ? itemsOf(tests, theirs) : []];
    const whole = (parsed: Parsed, items: Item[]) =>
      items.map(({ isTest, from, node }) => (isTest ? `\n${parsed.text.slice(from, node.to)}\n` : "")).join("");
    const isSame = whole(code, own) === whole(tests, other);
    const twins = new Map(other.filter(({ isTest }) => !isTest).map((item) => [item.key, item]));
    for (const { node, from, key, body, isTest } of own) {
      const twin = twins.get(key);
      const docs = twin && tests.text.slice(twin.from, twin.node.from);
      if (isTest && !isSame) edits.push({ from, to: node.to, text: "" });
      if (isTest) continue;
      // Examples of an item that the other version lacks are no tests of that version.
      if (`${docs}${code.text.slice(from, node.from)}`.includes(EXAMPLE))
        edits.push({ from, to: node.from, text: docs ?? "" });
      if (body) graft(body, twin?.body, body.to - 1);
    }
    if (!isSame) edits.push({ from: end, to: end, text: whole(tests, other) });
  };
  const moduleDocs = (parsed: Parsed) => childrenOf(parsed.top).filter((node) => isModuleDoc(parsed, node));
  const [ownDocs, otherDocs] = [code, tests].map((parsed) =>
    moduleDocs(parsed)
      .map((node) => `${textOf(parsed, node)}\n`)
      .join(""),
  );
  if (ownDocs !== otherDocs && `${ownDocs}${otherDocs}`.includes(EXAMPLE)) {
    edits.push(
      { from: 0, to: 0, text: otherDocs as string },
      ...moduleDocs(code).map(({ from, to }) => ({ from, to, text: "" })),
    );
  }
  graft(code.top, tests.top, code.text.length);
  let at = 0;
  const pieces = edits
    .sort((a, b) => a.from - b.from)
    .map(({ from, to, text }) => {
      const kept = code.text.slice(at, from);
      at = to;
      return kept + text;
    });
  return pieces.join("") + code.text.slice(at);
}

/** The stretches of a file that are tests. A doc example runs on to its item's first line, which names the test. */
export function testRanges(parsed: Parsed, container = parsed.top): { from: number; to: number; name?: string }[] {
  return itemsOf(parsed, container).flatMap(({ node, from, key, body, isTest }) => {
    if (isTest) return [{ from, to: node.to }];
    const start = parsed.text.indexOf(EXAMPLE, from);
    const example = start >= 0 && start < node.from ? [{ from: start, to: node.from - 1, name: key }] : [];
    return [...example, ...(body ? testRanges(parsed, body) : [])];
  });
}

/** Whether a file is, or is under, a module that its parent declares as `#[cfg(test)] mod name;`. */
export function isTestModule(path: string, read: (path: string) => string | undefined): boolean {
  const module = path.replace(/(?:\/mod)?\.rs$/, "");
  const folder = posix.dirname(module);
  const declares = (parent: string) =>
    [...(read(parent) ?? "").matchAll(DECLARED_MODULE)].some(([, name]) => name === posix.basename(module));
  if ([`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`].some(declares)) return true;
  return folder !== "." && posix.basename(folder) !== "src" && isTestModule(`${folder}.rs`, read);
}
