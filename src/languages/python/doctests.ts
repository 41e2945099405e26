// Python keeps some tests in source files, as examples in docstrings.
import type { SyntaxNode } from "@lezer/common";
import type { InlineTests, ParsedFile } from "../language.ts";
import { ancestorsOf, childText, partsOf, textOf } from "../tree.ts";

const EXAMPLE = /^ *(?:[rRuU]?["']{3})?>>> .*(?:\n *(?!"{3}|'{3})\S.*)*/gm;
const DEFINITION = /^(?:Function|Class)Definition$/;

/** The first statement of the module, and of each class and function, by its qualified name. */
function firstStatements(file: ParsedFile): Map<string, SyntaxNode | undefined> {
  const statements = new Map([["", partsOf(file.top)[0]]]);
  file.top.cursor().iterate(({ name, node }) => {
    const body = DEFINITION.test(name) && node.getChild("Body");
    if (!body) return;
    let key = ancestorsOf(node)
      .filter((one) => DEFINITION.test(one.name))
      .map((one) => childText(file, one, "VariableName"))
      .join(".");
    // A property's getter and setter have the same name.
    while (statements.has(key)) key += "+";
    statements.set(
      key,
      partsOf(body).find((part) => part.name !== ":"),
    );
  });
  return statements;
}

function docstringOf(file: ParsedFile, statement: SyntaxNode | undefined): string {
  const [string, more] = statement?.name === "ExpressionStatement" ? partsOf(statement) : [];
  return string?.name === "String" && !more ? textOf(file, string) : "";
}

const examplesIn = (docstring: string): string => docstring.match(EXAMPLE)?.join("\n") ?? "";

/**
 * One version's code with another version's doctests. A docstring's prose counts as code, since a
 * test may read it, so a docstring is replaced only when its examples differ.
 */
function withDoctestsOf(code: ParsedFile, tests: ParsedFile): string {
  const counterparts = firstStatements(tests);
  let [text, at] = ["", 0];
  for (const [key, statement] of firstStatements(code)) {
    const [ours, theirs] = [
      docstringOf(code, statement),
      docstringOf(tests, counterparts.get(key)),
    ];
    if (!statement || ["", examplesIn(ours)].includes(examplesIn(theirs))) continue;
    const { from } = statement;
    const indent = code.text.slice(code.text.lastIndexOf("\n", from) + 1, from);
    const separator = /\S/.test(indent) ? "; " : `\n${indent}`;
    text += code.text.slice(at, from) + theirs + (ours ? "" : separator);
    at = from + ours.length;
  }
  return text + code.text.slice(at);
}

export const doctests: InlineTests = {
  hint: />>> /,
  ranges: ({ text }) =>
    [...text.matchAll(EXAMPLE)].map(({ index, 0: example }) => ({
      from: index,
      to: index + example.length,
    })),
  combine: withDoctestsOf,
};
