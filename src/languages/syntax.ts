import type { Parser, SyntaxNode } from "@lezer/common";
import { type Language, languageOf } from "./index.ts";

/** Files past this are generated, as a rule, and are not parsed. */
const MAX_CHARACTERS = 2 ** 20;

export interface Parsed {
  path: string;
  language: Language;
  text: string;
  top: SyntaxNode;
}

async function parserFor(language: Language, path: string): Promise<Parser> {
  switch (language) {
    case "js": {
      const dialect = /\.[cm]?ts$/.test(path) ? "ts" : path.endsWith(".tsx") ? "ts jsx" : "jsx";
      return (await import("@lezer/javascript")).parser.configure({ dialect });
    }
    case "python":
      return (await import("@lezer/python")).parser;
    case "go":
      return (await import("@lezer/go")).parser;
    case "rust":
      return (await import("@lezer/rust")).parser;
    case "java":
      return (await import("@lezer/java")).parser;
  }
}

export async function parse(path: string, text: string): Promise<Parsed | undefined> {
  const language = languageOf(path);
  if (!language || text.length > MAX_CHARACTERS) return undefined;
  // The grammars do not take a byte order mark for the white space that it is.
  const top = (await parserFor(language, path)).parse(text.replace(/^\uFEFF/, " ")).topNode;
  return { path, language, text, top };
}

export function textOf({ text }: Parsed, node: SyntaxNode | null | undefined): string {
  return node ? text.slice(node.from, node.to) : "";
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export const isComment = ({ name }: SyntaxNode): boolean => name.endsWith("Comment");

const TYPES: Partial<Record<Language, RegExp>> = {
  js: /^(?:Type(?:Annotation|AliasDeclaration|ParamList|ArgList|Predicate|Name)|(?:Interface|Ambient)Declaration|\w+Type|Optional|as|satisfies)$/,
  python: /^(?:TypeDef|TypeDefinition|TypeParamList)$/,
};
const RUST_TEST =
  /^#\[\s*(?:cfg\(\s*(?:all\((?:[^()]*,)?\s*)?(?:doc)?test\b|(?:\w+::)?test\b|rstest\b|test_case\b)/;

export function isRustTest(parsed: Parsed, node: SyntaxNode): boolean {
  return (
    node.name === "AttributeItem" &&
    node.getChildren("Attribute").some((one) => RUST_TEST.test(textOf(parsed, one)))
  );
}

/** Whether a node is no part of what the program does: a comment, a docstring, a type, or an inline test. */
export function isInert(parsed: Parsed, node: SyntaxNode): boolean {
  const { language } = parsed;
  if (isComment(node) || TYPES[language]?.test(node.name) || isRustTest(parsed, node)) return true;
  const start = () => parsed.text.slice(node.from, Math.min(node.to, node.from + 40));
  if (language === "python") {
    if (node.name === "ExpressionStatement")
      return /^(?:Continued)?String$/.test(node.firstChild?.name ?? "");
    return (
      node.name.endsWith("Statement") &&
      /^(?:if (?:\w+\.)?TYPE_CHECKING|from (?:typing|__future__) |import typing)/.test(start())
    );
  }
  return (
    language === "js" &&
    /^(?:(?:Im|Ex)portDeclaration|IfStatement)$/.test(node.name) &&
    /^(?:(?:im|ex)port (?:type|interface|declare)\b|if \(import\.meta\.vitest)/.test(start())
  );
}

/** A file's code without its inert parts and its layout. Two versions with the same essence do the same. */
export function essenceOf(parsed: Parsed): string {
  const parts: string[] = [];
  let at = 0;
  const takeUpTo = (end: number) => {
    // Python's arrow goes with the type after it, and a semicolon may be all that is left of a declaration.
    parts.push(
      parsed.text.slice(at, end).replace(parsed.language === "python" ? /\s|->/g : /[\s;]/g, ""),
    );
    at = end;
  };
  const isWhole = ({ name }: SyntaxNode) => /String|RegExp|Char|Rune|TextBlock|JSXText/.test(name);
  parsed.top.cursor().iterate(
    ({ node }) => {
      const inert = isInert(parsed, node);
      if (!inert && !isWhole(node)) return true;
      takeUpTo(node.from);
      if (!inert) parts.push(textOf(parsed, node));
      at = node.to;
      return false;
    },
    // Where a block ends is all that Python's indentation says.
    ({ name, to }) => {
      if (name !== "Body") return;
      takeUpTo(to);
      parts.push("}");
    },
  );
  takeUpTo(parsed.text.length);
  return parts.join("");
}
