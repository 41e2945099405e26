import { expect, test } from "vitest";
import { parse } from "../../src/languages/parse.ts";
import { doctests } from "../../src/languages/python/doctests.ts";

const combine = async (code, tests) =>
  doctests.combine(await parse("a.py", code), await parse("a.py", tests));
const doc = (indent, result) => `"""\n${indent}>>> f()\n${indent}${result}\n${indent}"""`;

test.each([
  [
    "a changed example",
    `def f():\n  ${doc("  ", 1)}\n  return 1\n`,
    `def f():\n  ${doc("  ", 2)}\n`,
  ],
  ["a first docstring", "def f():\n  return 1\n", `def f():\n  ${doc("  ", 2)}\n`],
  ["the module's docstring", "def f():\n  return 1\n", `${doc("", 2)}\ndef f():\n`],
])("the old code gets the new doctest: %s", async (_, old, head) => {
  expect(await combine(old, `${head}  return 2\n`)).toBe(`${head}  return 1\n`);
});

test("a doctest goes to the method of its own class, even one written on one line", async () => {
  const other = "class A:\n  def f(self): return 0\nclass B:\n  def f(self):";
  expect(
    await combine(`${other} return 1\n`, `${other}\n    ${doc("    ", 2)}\n    return 2\n`),
  ).toBe(`${other} ${doc("    ", 2)}; return 1\n`);
});

test("a docstring whose examples did not change stays as the old code has it", async () => {
  const old = 'def f():\n  """Old.\n\n  >>> f()\n  1\n  """\n  return 1\n';
  expect(await combine(old, old.replace("Old", "New"))).toBe(old);
});
