// Removes the assertions from the tests that a commit added or edited. They still call the code.
import { parser as go } from "@lezer/go";
import { parser as java } from "@lezer/java";
import { parser as js } from "@lezer/javascript";
import { parser as python } from "@lezer/python";
import { parser as rust } from "@lezer/rust";

const ANYTHING = `
function anything(..._) {
  return new Proxy(anything, { get: (_, key) => (key === 'then' ? undefined : anything()) });
}
`;
const QUIET = 'lambda f: __import__("functools").wraps(f)(lambda *a, **k: _quietly(f, a, k))';
const SILENT_MACROS = `
macro_rules! assert { ($a:expr $(, $($r:tt)*)?) => { { let _ = $a; } } }
macro_rules! assert_eq { ($a:expr, $b:expr $(, $($r:tt)*)?) => { { let _ = $a == $b; } } }
macro_rules! assert_ne { ($a:expr, $b:expr $(, $($r:tt)*)?) => { { let _ = $a == $b; } } }
`;

/**
 * For each language: which nodes are tests, which nodes affect no test (`neutral`), how to strip a
 * test's assertions, and the helper code that the stripped tests need (`after`).
 */
const LANGUAGES = [
  {
    files: /\.[cm]?[jt]sx?$/,
    parser: js.configure({ dialect: "ts" }),
    isTest: (node, text) =>
      node.name === "ExpressionStatement" && /^(?:describe|it|test)\b/.test(text),
    neutral: /^(?:ImportDeclaration|\w+Comment)$/,
    strip: (text) =>
      text.replace(/\b(?:expect|assert\w*|(?<!\.)equal)(?=[.(])(?!\.each)/g, "anything()"),
    after: ANYTHING,
  },
  {
    files: /\.py$/,
    parser: python,
    isTest: (node, text) =>
      /^(?:FunctionDefinition|DecoratedStatement)$/.test(node.name) &&
      /def test|\bassert/.test(text) &&
      node.parent.name !== "DecoratedStatement",
    neutral: /^(?:ImportStatement|Comment|ClassDefinition|DecoratedStatement|FunctionDefinition)$/,
    strip: (text) =>
      text
        .replace(/^(\s*)assert\b/gm, "$1_ =")
        .replace(/self\.assert(?:Raises|Warns)\w*\(/g, "_unraised(")
        .replace(/self\.(?:assert\w+|fail)\(/g, "(lambda *_, **__: None)(")
        // What is left, such as a mock's or a helper's assertions, ends the test quietly.
        .replace(/^([ \t]*)def test/gm, `$1@(${QUIET})\n$&`)
        .replace(/pytest\.raises\(/g, "_anything(")
        .replace(/pytest\.(?:warns|deprecated_call)\(/g, "_unheard("),
    after: `

import contextlib, types, warnings


@contextlib.contextmanager
def _anything(*args, **kwargs):
    caught = types.SimpleNamespace(value=__import__("unittest.mock").mock.MagicMock(), match=str)
    try:
        yield caught
    except BaseException as error:
        caught.value = error


def _unraised(kind, *args, **kwargs):
    calls = [at for at, one in enumerate(args[:2]) if callable(one)]
    if not calls:
        return _anything()
    with _anything():
        args[calls[0]](*args[calls[0] + 1 :], **kwargs)


def _quietly(test, args, kwargs):
    try:
        test(*args, **kwargs)
    except BaseException as error:
        if type(error).__name__ not in ("AssertionError", "Failed"):
            raise


def _unheard(*args, **kwargs):
    return warnings.catch_warnings(record=True, action="always")
`,
  },
  {
    files: /\.go$/,
    parser: go,
    isTest: (node) => node.name === "FunctionDecl",
    /** Go tests often assert through helper functions. */
    isHelper: (node, text) => node.name === "FunctionDecl" && !/^func (?:Test|Example)/.test(text),
    neutral: /^(?:ImportDecl|PackageClause|TypeDecl|MethodDecl|\w+Comment)$/,
    strip: (text) =>
      text
        .replace(/\bt\.(?:Error|Fatal)(f?)\(/g, "t.Log$1(")
        .replace(/\bt\.Fail(?:Now)?\(/g, "t.Log(")
        .replace(/\/\/ Output:/g, "// Prints:"),
    after: "",
  },
  {
    files: /\.rs$/,
    parser: rust,
    isTest: (node, text) =>
      node.name === "AttributeItem" &&
      /#\[test\]/.test(text) &&
      node.lastChild.name === "FunctionItem",
    neutral: /./,
    strip: (text) =>
      text
        .replace(/\bfn \w+\(\)[^{]*\{/, (opening) => opening + SILENT_MACROS)
        .replace(/\b\w+::assert\w*!/g, "stringify!")
        // A project's own helpers and macros.
        .replace(/\bassert_(?!eq!|ne!)\w+!?\(([^;]*)\);/g, "let _ = ($1);")
        .replace(
          /#\[should_panic.*([^{]*\{)([\s\S]*)\}$/,
          "$1 let _ = std::panic::catch_unwind(|| {$2}); }",
        ),
    after: "",
  },
  {
    files: /\.java$/,
    parser: java,
    isTest: (node, text) => node.name === "MethodDeclaration" && /@\w*Test\b/.test(text),
    neutral: /./,
    strip: (text) =>
      text.replace(
        /(\bvoid \w+\([^)]*\)[^{]*\{)([\s\S]*)\}$/,
        "$1 try {$2} catch (AssertionError ignored) {} }",
      ),
    after: "",
  },
];

/**
 * `added` has the numbers of the added lines. A line outside any test, as in a shared table of
 * cases, affects all of the file's tests. So does a change that only deletes lines.
 */
export function removeAssertions(path, text, added) {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  if (!language) return text;
  if (added.length === 0) return language.strip(text) + language.after;
  const tree = language.parser.parse(text);
  const textOf = (node) => text.slice(node.from, node.to);
  const lines = text.split("\n");
  const ranges = [];
  for (const line of added.filter((number) => lines[number - 1].trim())) {
    const offset =
      lines.slice(0, line - 1).join("\n").length + Number(line > 1) + lines[line - 1].search(/\S/);
    let node = tree.resolveInner(offset, 1);
    while (node.parent?.parent && !language.isTest(node, textOf(node))) node = node.parent;
    if (language.isTest(node, textOf(node))) ranges.push(node);
    else if (!language.neutral.test(node.name)) ranges.push({ from: 0, to: text.length });
  }
  if (ranges.length === 0) return text;
  for (let node = tree.topNode.firstChild; node; node = node.nextSibling) {
    if (language.isHelper?.(node, textOf(node))) ranges.push(node);
  }
  let [at, result] = [0, ""];
  for (const { from, to } of ranges.sort((a, b) => a.from - b.from || b.to - a.to)) {
    if (from < at) continue;
    const start = Math.max(at, text.lastIndexOf("\n", from) + 1);
    result += text.slice(at, start) + language.strip(text.slice(start, to));
    at = to;
  }
  return result + text.slice(at) + language.after;
}
