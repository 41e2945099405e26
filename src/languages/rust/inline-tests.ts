// Rust keeps tests next to the code that they test: under #[cfg(test)], and as doc examples.
import { posix } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import type { InlineTests, ParsedFile, TextRange } from "../language.ts";
import { childrenOf, childText, isComment, startsWith, textOf } from "../tree.ts";

const TEST_ATTRIBUTE =
  /^#\[\s*(?:cfg\(\s*(?:all\((?:[^()]*,)?\s*)?(?:doc)?test|(?:\w+::)?test|rstest|test_case)\b/;
const CODE_FENCE = "```";
const DECLARED_MODULE = /#\[cfg\(test\)\]\s*(?:pub(?:\(\w+\))?\s+)?mod\s+(\w+)\s*;/g;

interface Item {
  node: SyntaxNode;
  /** Where the comments above it start. */
  from: number;
  name: string;
  /** Identifies the item across versions of a file. */
  key: string;
  body: SyntaxNode | null;
  isTest: boolean;
}

export function isTestItem(parsed: ParsedFile, node: SyntaxNode): boolean {
  return (
    node.name === "AttributeItem" &&
    node.getChildren("Attribute").some((one) => TEST_ATTRIBUTE.test(textOf(parsed, one)))
  );
}

function itemsOf(parsed: ParsedFile, container: SyntaxNode): Item[] {
  const items: Item[] = [];
  const counts = new Map<string, number>();
  let from: number | undefined;
  for (const node of childrenOf(container)) {
    if (/^[{}]$/.test(node.name) || isModuleDoc(parsed, node)) continue;
    from ??= node.from;
    if (isComment(node)) continue;
    const bare = node.name === "AttributeItem" ? (node.lastChild ?? node) : node;
    const body = bare.getChild("DeclarationList");
    const name = childText(parsed, bare, "BoundIdentifier", "TypeIdentifier");
    const isTest = isTestItem(parsed, node);
    const kind =
      bare.name === "ImplItem" && body ? parsed.text.slice(bare.from, body.from) : bare.name;
    const heading = `${isTest} ${kind} ${name}`;
    // A type may have several impl blocks, and a function one body for each platform.
    const nth = (counts.get(heading) ?? 0) + 1;
    counts.set(heading, nth);
    items.push({ node, from, name, key: `${heading} ${nth}`, body, isTest });
    from = undefined;
  }
  return items;
}

function isModuleDoc(parsed: ParsedFile, node: SyntaxNode): boolean {
  return isComment(node) && startsWith(parsed, node, /^\/[/*]!/);
}

/**
 * A doc comment's prose counts as code, since a test may read it. So the comment is taken from the
 * version with the tests only when its examples differ.
 */
function hasOtherExamples(docs: string, than: string): boolean {
  const examplesIn = (text: string) =>
    text
      .split(CODE_FENCE)
      .filter((_, index) => index % 2 === 1)
      .join();
  return docs.includes(CODE_FENCE) && examplesIn(docs) !== examplesIn(than);
}

/** One version's code with another version's tests and doc examples. */
function withTestsOf(code: ParsedFile, tests: ParsedFile): string {
  const edits: (TextRange & { text: string })[] = [];
  const merge = (ours: SyntaxNode, theirs: SyntaxNode | null | undefined, end: number) => {
    const counterparts = new Map(
      (theirs ? itemsOf(tests, theirs) : []).map((item) => [item.key, item]),
    );
    const whole = (item?: Item) => (item ? tests.text.slice(item.from, item.node.to) : "");
    for (const { node, from, key, body, isTest } of itemsOf(code, ours)) {
      const counterpart = counterparts.get(key);
      counterparts.delete(key);
      const docs = counterpart ? tests.text.slice(counterpart.from, counterpart.node.from) : "";
      if (isTest) edits.push({ from, to: node.to, text: whole(counterpart) });
      else if (hasOtherExamples(docs, code.text.slice(from, node.from)))
        edits.push({ from, to: node.from, text: docs });
      if (body && !isTest) merge(body, counterpart?.body, body.to - 1);
    }
    const added = [...counterparts.values()].filter(({ isTest }) => isTest);
    edits.push({ from: end, to: end, text: added.map((item) => `\n${whole(item)}\n`).join("") });
  };
  const moduleDocs = (parsed: ParsedFile) =>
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
  merge(code.top, tests.top, code.text.length);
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

function testRanges(parsed: ParsedFile, container = parsed.top): (TextRange & { name?: string })[] {
  return itemsOf(parsed, container).flatMap(({ node, from, name, body, isTest }) => {
    if (isTest) return [{ from, to: node.to }];
    const start = parsed.text.slice(from, node.from).indexOf(CODE_FENCE);
    const example = start >= 0 ? [{ from: from + start, to: node.from - 1, name }] : [];
    return [...example, ...(body ? testRanges(parsed, body) : [])];
  });
}

/** Whether a file is in a module that its parent declares as `#[cfg(test)] mod name;`. */
function isTestModule(path: string, read: (path: string) => string | undefined): boolean {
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

export const inlineTests: InlineTests = {
  hint: /test|```/,
  ranges: testRanges,
  combine: withTestsOf,
  isTestModule,
};
