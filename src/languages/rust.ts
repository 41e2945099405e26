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
  name: string;
  /** The same for the same item in two versions of a file. */
  key: string;
  body: SyntaxNode | null;
  isTest: boolean;
}

function itemsOf(parsed: Parsed, container: SyntaxNode): Item[] {
  const items: Item[] = [];
  const seen = new Map<string, number>();
  let from: number | undefined;
  for (const node of childrenOf(container)) {
    if (/^[{}]$/.test(node.name) || isModuleDoc(parsed, node)) continue;
    from ??= node.from;
    if (isComment(node)) continue;
    const bare = node.name === "AttributeItem" ? (node.lastChild ?? node) : node;
    const body = bare.getChild("DeclarationList");
    const name = textOf(
      parsed,
      bare.getChild("BoundIdentifier") ?? bare.getChild("TypeIdentifier"),
    );
    const isTest = isRustTest(parsed, node);
    const heading = `${isTest} ${bare.name === "ImplItem" && body ? parsed.text.slice(bare.from, body.from) : bare.name} ${name}`;
    // A type may have several impl blocks, and a function one body for each platform.
    const nth = (seen.get(heading) ?? 0) + 1;
    seen.set(heading, nth);
    items.push({ node, from, name, key: `${heading} ${nth}`, body, isTest });
    from = undefined;
  }
  return items;
}

function isModuleDoc(parsed: Parsed, node: SyntaxNode): boolean {
  return isComment(node) && /^\/[/*]!/.test(parsed.text.slice(node.from, node.from + 3));
}

/** Prose is part of the code, and may be what a test reads. It changes sides only along with its examples. */
function hasOtherExamples(docs: string, than: string): boolean {
  const examplesIn = (text: string) =>
    text
      .split(EXAMPLE)
      .filter((_, index) => index % 2 === 1)
      .join();
  return docs.includes(EXAMPLE) && examplesIn(docs) !== examplesIn(than);
}

/** One version's code with another version's tests and doc examples. */
export function withTestsOf(code: Parsed, tests: Parsed): string {
  const edits: { from: number; to: number; text: string }[] = [];
  const graft = (ours: SyntaxNode, theirs: SyntaxNode | null | undefined, end: number) => {
    const twins = new Map((theirs ? itemsOf(tests, theirs) : []).map((item) => [item.key, item]));
    const whole = (item?: Item) => (item ? tests.text.slice(item.from, item.node.to) : "");
    for (const { node, from, key, body, isTest } of itemsOf(code, ours)) {
      const twin = twins.get(key);
      twins.delete(key);
      const docs = twin ? tests.text.slice(twin.from, twin.node.from) : "";
      if (isTest) edits.push({ from, to: node.to, text: whole(twin) });
      else if (hasOtherExamples(docs, code.text.slice(from, node.from)))
        edits.push({ from, to: node.from, text: docs });
      if (body && !isTest) graft(body, twin?.body, body.to - 1);
    }
    const added = [...twins.values()].filter(({ isTest }) => isTest);
    edits.push({ from: end, to: end, text: added.map((item) => `\n${whole(item)}\n`).join("") });
  };
  const moduleDocs = (parsed: Parsed) =>
    childrenOf(parsed.top).filter((node) => isModuleDoc(parsed, node));
  const [ownDocs, otherDocs] = [code, tests].map((parsed) =>
    moduleDocs(parsed)
      .map((node) => `${textOf(parsed, node)}\n`)
      .join(""),
  );
  if (otherDocs && hasOtherExamples(otherDocs, ownDocs ?? "")) {
    edits.push(
      { from: 0, to: 0, text: otherDocs },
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

/** The stretches of a file that are tests. A doc example has the name of its item. */
export function testRanges(
  parsed: Parsed,
  container = parsed.top,
): { from: number; to: number; name?: string }[] {
  return itemsOf(parsed, container).flatMap(({ node, from, name, body, isTest }) => {
    if (isTest) return [{ from, to: node.to }];
    const start = parsed.text.slice(from, node.from).indexOf(EXAMPLE);
    const example = start >= 0 ? [{ from: from + start, to: node.from - 1, name }] : [];
    return [...example, ...(body ? testRanges(parsed, body) : [])];
  });
}

/** Whether a file is, or is under, a module that its parent declares as `#[cfg(test)] mod name;`. */
export function isTestModule(path: string, read: (path: string) => string | undefined): boolean {
  const module = path.replace(/(?:\/mod)?\.rs$/, "");
  const folder = posix.dirname(module);
  const declares = (parent: string) =>
    [...(read(parent) ?? "").matchAll(DECLARED_MODULE)].some(
      ([, name]) => name === posix.basename(module),
    );
  if ([`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`].some(declares))
    return true;
  return folder !== "." && posix.basename(folder) !== "src" && isTestModule(`${folder}.rs`, read);
}
