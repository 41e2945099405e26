import { expect, test } from "vitest";
import { normalizedSource, parse } from "../../src/languages/parse.ts";

const areAlike = async (path, one, other) =>
  normalizedSource(await parse(path, one)) === normalizedSource(await parse(path, other));

const js = (body) => `async function* f() {\n${body}\n}`;
const go = (body) => `package a\n\nfunc f() {\n${body}\n}\n`;

test.each([
  ["a.js", js("return\n42"), js("return 42")],
  ["a.js", js("return /*\n*/ 42"), js("return /* */ 42")],
  ["a.js", js("yield\n42"), js("yield 42")],
  ["a.js", js("a\n++b"), js("a++\nb")],
  ["a.js", js("x = a + +b"), js("x = a++ +b")],
  ["a.js", js("x = a + +b"), js("x = a++ b")],
  ["a.js", js("l: for (;;) { continue\nl }"), js("l: for (;;) { continue l }")],
  ["a.js", js("async\nfunction g() {}"), js("async function g() {}")],
  ["a.js", js("a;\n(b)"), js("a\n(b)")],
  ["a.js", js("if (a); b()"), js("if (a) b()")],
  ["a.js", js("for (; a; );"), js("for (a; ; );")],
  ["a.js", js("typeof a"), js("typeofa")],
  ["a.js", "f('a b')", "f('ab')"],
  ["a.js", "f(`a b`)", "f(`a  b`)"],
  ["a.jsx", '<a b="c d" />', '<a b="c  d" />'],
  ["a.jsx", "/** @jsx h */\n<a />", "/** @jsx g */\n<a />"],
  ["a.js", "#!/usr/bin/env node\nf()", "#!/usr/bin/env bun\nf()"],
  ["a.js", "if (import.meta.vitest) {} else f(1)", "if (import.meta.vitest) {} else f(2)"],
  ["a.js", "f(a @\nb)", "f(a @ b)"],
  ["a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"],
  ["a.py", "for a in b:\n  if a: c()\n  else: d()\n", "for a in b:\n  if a: c()\nelse: d()\n"],
  ["a.py", "def f():\n  return\n  1\n", "def f():\n  return 1\n"],
  ["a.py", "def f():\n  yield\n  a\n", "def f():\n  yield a\n"],
  ["a.py", "a\n(b)\n", "a(b)\n"],
  ["a.py", '"a", f(1)\n', '"a", f(2)\n'],
  ["a.py", "if TYPE_CHECKING: pass\nelse: a = 1\n", "if TYPE_CHECKING: pass\nelse: a = 2\n"],
  ["a.py", "# coding: latin-1\na = 1\n", "# coding: utf-8\na = 1\n"],
  ["a.go", go("return\ng()"), go("return g()")],
  ["a.go", go("a = b\n-c"), go("a = b - c")],
  ["a.go", `//go:build linux\n\n${go("")}`, `//go:build windows\n\n${go("")}`],
  [
    "a.go",
    "package a\n//go:embed a.txt\nvar s string\n",
    "package a\n//go:embed b\nvar s string\n",
  ],
  ["a.go", 'package a\n// #define N 1\nimport "C"\n', 'package a\n// #define N 2\nimport "C"\n'],
  ["a.js", "x = (a + b) * c", "x = a + b * c"],
  ["a.js", "x = (a?.b).c", "x = a?.b.c"],
  ["a.js", "x = [,]", "x = []"],
  ["a.js", "x = '\\\\'", "x = ''"],
  ["a.py", "x = (a < b) < c\n", "x = a < b < c\n"],
  ["a.py", "x = (a,)\n", "x = (a)\n"],
  ["a.py", "x = a[1,]\n", "x = a[1]\n"],
  ["a.rs", "fn f() { g((a,)) }", "fn f() { g((a)) }"],
  ["a.rs", "fn f() { g() }", "fn f() { g(); }"],
  ["a.rs", "fn f() { a & &b; }", "fn f() { a && b; }"],
  ["a.rs", "fn f() {}", "fn f() {}\n#[cfg(not(test))]\nfn g() {}"],
  ["A.java", "class A { B<C<D>> x; }", "class A { B<C<E>> x; }"],
  ["A.java", "class A { int x = a - -b; }", "class A { int x = a-- - b; }"],
  ["A.java", "class A { void f() { if (a); g(); } }", "class A { void f() { if (a) g(); } }"],
])("in %s, %j and %j differ in behaviour", async (path, one, other) => {
  expect(await areAlike(path, one, other)).toBe(false);
});

test.each([
  [
    "a.ts",
    "export function f(a) { return a }",
    "// Hi\nimport type { A } from 'a';\nexport function f(a?: A): A {\n  return a as A;\n}",
  ],
  ["a.ts", "", "export interface A { a: 1 }\ntype B = 2;"],
  ["a.ts", "const a = new Map()", "const a: B = new Map<string, number>();"],
  ["a.js", "a.b(1).c(2)", "/*\n * Hi\n */\na\n  .b(/* one */ 1)\n  .c(2);"],
  ["a.py", "def f(a):\n  return a\n", 'def f(a: int) -> int:\n    """Hi."""\n    return a  # hi\n'],
  ["a.go", go("a(); b()"), go("\t// Hi\n\ta()\n\n\tb()")],
  ["a.rs", "fn f() {}", "/// Hi\nfn f() {}\n#[cfg(test)]\nmod tests {}"],
  ["A.java", "class A { int x = 1; }", "/** Hi */\nclass A {\n  int x=1; // one\n}"],
  ["a.js", "f(x => (x * 2) + 1, 'it\\'s')", 'f(\n  (x) => x * 2 + 1,\n  "it\'s",\n);'],
  ["a.py", "x = f('a', [1, 2])\n", 'x = f(\n    "a",\n    [1, 2,],\n)\n'],
  ["a.rs", "fn f() {}", "#![allow(dead_code)]\n#[inline]\nfn f() {}"],
  ["A.java", "class A { public void f() {} }", "class A { @Override public void f() {} }"],
  // The grammars have trouble with these, though they are valid.
  ["a.go", go("\tok := true\n\tif ok {}"), go("\tok := true // yes\n\t// Hi\n\tif ok {}")],
  ["A.java", "class A {\n  B<C<D>> x;\n}", "class A {\n  /** Hi */\n  B<C<D>> x;\n}"],
])("in %s, %j and %j behave the same", async (path, one, other) => {
  expect(await areAlike(path, one, other)).toBe(true);
});
