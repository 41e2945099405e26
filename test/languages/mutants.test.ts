import fc from "fast-check";
import { expect, test } from "vitest";
import {
  combinable,
  combined,
  describeMutant,
  inOrder,
  mutantsOf,
  mutate,
} from "../../src/languages/mutants.ts";
import { parse } from "../../src/languages/parse.ts";
import { inlineTests } from "../../src/languages/rust/inline-tests.ts";
import { mentions, titleOf } from "../../src/proof/written.ts";

const everyLine = (text) => new Set(text.split("\n").map((_, index) => index + 1));
const textOf = (mutant) => mutate([mutant]).get(mutant.parsed.path);
const lineOf = (mutant) => describeMutant(mutant, (text) => text).to;
const mutantsIn = async (path, text) => mutantsOf(await parse(path, text), everyLine(text));

/** In each sample, the lines that contain 7 or "seven" must have no mutant. */
const SAMPLES = {
  "a.ts": `"use seven";
import seven from "seven";
export { a } from "seven";
/** 7 + 7 */
export type Seven = 7 | "seven";
interface Sevens { a: 7 }
@tagged("seven")
class A {}
const lib = require("seven");
function f(a: number, b: boolean) {
  // return 7
  logger.info("seven", 7);
  if (b) a += 1;
  switch (a) {
    default:
      this.items.push(a);
  }
  if (a >= 2) throw new Error("big");
  return b ? /x/ : !b && a;
}`,
  "a.py": `"""Seven: 7 + 7."""
__all__ = ["seven"]
if TYPE_CHECKING:
    SEVEN = 7
@overload
def f(a=7): ...
@tagged("seven")
def f(a: "Seven") -> Literal[7]:
    """Return 7."""
    assert a == 7  # 7
    self.a = a
    if a is not None and a in b:
        return None
    return True if a else f"a{a}"
`,
  "a.go": `package a
import "seven"
type Seven struct { A [7]int \`json:"seven"\` }
// 7 + 7
func F(a int) (int, error) {
	log.Printf("seven")
	if ok := g(); !ok {
		return 0, errors.New("no")
	}
	a++
	*p = a
	switch {
	case b.Output():
		_, _ = h(a)
	}
	return a * 2, nil
}
func (b B) Output() bool { return b.on }`,
  "a.rs": `//! 7 + 7
use seven::*;
#[doc = "seven"]
fn f(a: [u8; 7]) -> bool {
    debug_assert!(a[7] == 7);
    if let Some(b) = g('c') { h(1u8) }
    self.a[i] = a;
    a.is_empty()
}
#[cfg(test)]
mod tests { fn t() -> u8 { 7 + 7 } }`,
  "A.java": `package seven;
/** 7 + 7 */
@Tag("seven")
class A {
  String f(int a) {
    a -= 1;
    this.a = a;
    return a < 2L ? "a" : g();
  }
}`,
};

test.each(Object.keys(SAMPLES))(
  "%s: mutants land in code, never in comments, types, imports or inline tests",
  async (path) => {
    const lines = SAMPLES[path].split("\n");
    const mutants = await mutantsIn(path, SAMPLES[path]);
    expect(
      mutants.map(({ line }) => lines[line - 1]).filter((line) => /7|seven/i.test(line)),
    ).toEqual([]);
    for (const mutant of mutants) {
      const errors = (text) =>
        parse(path, text).then(({ top }) => top.toString().split("⚠").length);
      expect(await errors(textOf(mutant)), lineOf(mutant)).toBe(await errors(SAMPLES[path]));
    }
    expect(mutants.map(lineOf).join("\n")).toMatchSnapshot();
  },
);

test("the result comes first, and the wording of an error last", async () => {
  const text = `function b(x) {
  if (x > 1) throw new Error('no');
  return x * 2;
}
`;
  const ordered = inOrder(await mutantsIn("a.js", text)).map(lineOf);
  expect(ordered.slice(0, 2)).toEqual([
    "return changed(x * 2);",
    "if (x <= 1) throw new Error('no');",
  ]);
  expect(ordered.at(-1)).toContain("mutantno");
});

test("mutants that are applied together change each line once", async () => {
  const text = `function f(x) {\n${"  x = x + 1;\n".repeat(5)}}\n`;
  const parts = combinable(inOrder(await mutantsIn("a.js", text)));
  expect(parts.map(({ line }) => line).sort()).toEqual([2, 3, 4, 5, 6]);
  expect(mutate([combined(parts)])).toEqual(mutate(parts));
});

test("any damaged file yields mutants that differ from it, on the lines asked for", async () => {
  const damage = fc.tuple(
    fc.constantFrom(...Object.keys(SAMPLES)),
    fc.nat(400),
    fc.nat(30),
    fc.string(),
  );
  await fc.assert(
    fc.asyncProperty(damage, async ([path, at, length, put]) => {
      const text = SAMPLES[path].slice(0, at) + put + SAMPLES[path].slice(at + length);
      const parsed = await parse(path, text);
      for (const mutant of mutantsOf(parsed, new Set([6, 11, 13]))) {
        expect([6, 11, 13]).toContain(mutant.line);
        expect(textOf(mutant)).not.toBe(text);
      }
      if (path === "a.rs") expect(inlineTests.combine(parsed, parsed)).toBe(text);
    }),
    { seed: 4, numRuns: 150 },
  );
});

test("Rust's old code gets only the new tests and doc examples, at any depth", async () => {
  const file = (age) => `//! \`\`\`${age} crate example\`\`\`
/// \`\`\`${age} example\`\`\`
pub fn f() { ${age}_code() }
mod inner {
    impl A {
        /// \`\`\`${age} inner example\`\`\`
        fn g() { ${age}_inner_code() }
    }
    impl A {}
    #[test]
    fn ${age}_inner_test() {}
}
#[cfg(all(unix, test))]
mod ${age}_tests { const BRACE: &str = "}"; }
`;
  const mixed = inlineTests.combine(
    await parse("a.rs", file("old")),
    await parse("a.rs", file("new")),
  );
  expect(mixed.match(/(?:old|new)[\w ]*\w/g)).toEqual([
    "new crate example",
    "new example",
    "old_code",
    "new inner example",
    "old_inner_code",
    "new_inner_test",
    "new_tests",
  ]);
  expect((await parse("a.rs", mixed)).top.toString()).not.toContain("⚠");
});

test("a Rust file is a module of tests when a parent declares it so", () => {
  const files = { "src/lib.rs": "mod real;\n#[cfg(test)]\npub(crate) mod checks;\n" };
  const paths = [
    "src/checks.rs",
    "src/checks/mod.rs",
    "src/checks/more/deep.rs",
    "src/real.rs",
    "main.rs",
  ];
  expect(paths.map((path) => inlineTests.isTestModule(path, (parent) => files[parent]))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test.each([
  ["test/a.test.js > cart > adds (a.b)", "adds (a.b)"],
  ["adds two things", "adds two things"],
  ["tests/test_a.py::TestCart::test_adds[x.y::z]", "test_adds"],
  ["tests/test_a.py::test_adds[a > b]", "test_adds"],
  ["unit.test_a.CartTest.test_adds", "test_adds"],
  ["example.com/shop.TestAdds/two_things", "TestAdds"],
  ["cart::tests::adds", "adds"],
  ["src/lib.rs - cart::Cart<'a>::add", "add"],
  ["shop.CartTest.adds(int)[1]", "adds"],
])("the test %s is written as %s", (name, title) => {
  expect(titleOf(name)).toBe(title);
  expect([mentions(`it("${title}")`, title), mentions(`${title}_too`, title)]).toEqual([
    true,
    false,
  ]);
});
