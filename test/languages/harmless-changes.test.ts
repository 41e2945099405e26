import { expect, test } from "vitest";
import { layoutHash } from "../../src/languages/comments.ts";
import { declaredTests } from "../../src/languages/declared-tests.ts";
import { behaveAlike, parse } from "../../src/languages/parse.ts";
import { rearrangementOf } from "../../src/languages/rearrangement.ts";

test.each([
  [true, "a.sh", "# a\necho 1 # b\n", "echo 1\n"],
  [true, "a.rb", "def a\n  1\nend\n", "# A.\ndef a\n    1\nend"],
  [true, "a.cs", 'var a = "x"; // b\n', '/* c */ var a = "x";\n'],
  [true, "a.json", '{"a": [1, 2]}', '{\n  "a": [1,2]\n}'],
  [true, "a.yml", "a: 1\n", "# A.\n\na: 1\n"],
  [true, "a.js", "f({'a':.50}, 0XFF, new Date)", "f({ a: 0.5 }, 0xff, new Date());"],
  [true, "a.py", "f(.5, 0XFF)\n", "f(0.5, 0xFF)\n"],
  [false, "a.js", "f({ ['a']: 1 })", "f({ [a]: 1 })"],
  [false, "a.js", "f(1n)", "f(1)"],
  [false, "a.py", "f(1.0)\n", "f(1)\n"],
  [false, "a.sh", "#!/bin/sh\n", "#!/bin/bash\n"],
  [false, "a.sh", "echo $# a\n", "echo $# b\n"],
  [false, "a.sh", "cat <<END\n# a\nEND\n", "cat <<END\n# b\nEND\n"],
  [false, "a.rb", "# frozen_string_literal: true\n", ""],
  [false, "a.c", 'puts("// a");', 'puts("// b");'],
  [false, "a.c", "#define A 1\n", "#define A 2\n"],
  [false, "a.kt", "a\n-b", "a -b"],
  [false, "a.php", "#[Route('/a')]", "#[Route('/b')]"],
  [false, "a.json", '{"a": "b c"}', '{"a": "bc"}'],
  [false, "a.yml", "a: |\n  # b\n", "a: |\n  # c\n"],
])("%s: in %s, %j behaves like %j", async (isAlike, path, old, now) => {
  expect(await behaveAlike(path, old, now)).toBe(isAlike);
});

test("a formatter leaves the layout hash as it is, and new code does not", () => {
  const hash = (text) => layoutHash("a.py", text);
  const written = hash("import sys\nimport os\nx = f('a',[1,2])\n");
  expect(hash('import os\nimport sys\n\nx = f(\n    "a",\n    [1, 2],\n)\n')).toBe(written);
  expect(hash("import sys\nimport os\nx = f('a',[1,3])\n")).not.toBe(written);
});

const F = "function f(a) { return a + 1; }\n";
test.each([
  ["only moves", { "a.js": [F, 'export * from "./b.js";'], "b.js": ["", `export ${F}`] }],
  ["only deletes", { "a.js": [`${F}function g() {}`, F] }],
  ["only renames", { "a.js": [F, F.replaceAll(/\ba\b/g, "count")] }],
  ["only renames", { "a.py": ["def f(a):\n    return a\n", "def g(b):\n    return b\n"] }],
  ["imports", { "a.py": ["import sys, os\nfrom a import b, c\n", "import os\nfrom a import b\n"] }],
  ["imports", { "a.go": ['import (\n"b"\n"a"\n)', 'import (\n"a"\n"b"\n)'] }],
  [undefined, { "a.go": ['import (\n_ "b"\n"a"\n)', 'import (\n"a"\n)'] }],
  ["only renames", { "a.js": [`import { x } from "x";\n${F}`, F.replace(" f(", " g(")] }],
  ["only deletes", { "a.js": [`${F}function g() {}\nexport { f, g };`, `${F}export { f };`] }],
  [undefined, { "a.js": [`export ${F}`, 'export { f } from "./other.js";'] }],
  [undefined, { "a.js": [`export ${F}`, 'export * from "./other.js";'] }],
  [undefined, { "a.js": ['import { a } from "x";\na();', 'import { b } from "x";\nb();'] }],
  [undefined, { "a.js": [F, F.replace("1", "2")] }],
  [undefined, { "a.js": [`app.use(auth);\n${F}`, F] }],
  [undefined, { "a.js": ["a();\nb();", "b();\na();"] }],
  [undefined, { "a.js": ['import { a } from "x";', 'import { a } from "y";'] }],
  [undefined, { "a.js": ["function escape() {}\nescape();", "escape();"] }],
  [undefined, { "a.js": ["function f(a, b) { return a; }", "function f(a, b) { return b; }"] }],
  [
    undefined,
    { "a.js": ["function f(a) { return floor(a); }", "function f(a) { return ceil(a); }"] },
  ],
  [undefined, { "a.js": ["function f(a) { return { a }; }", "function f(b) { return { b }; }"] }],
])("%s: %j", async (words, files) => {
  const edited = [];
  for (const [path, [old, now]] of Object.entries(files))
    edited.push([await parse(path, old), await parse(path, now)]);
  expect(rearrangementOf(edited)).toEqual(words && expect.stringContaining(words));
});

test.each([
  [
    "a.js",
    'it("a", () => {});\ndescribe.skip("g", () => {\n  it("b", () => {});\n});\ntest(\n  ' +
      '"c",\n  f);',
  ],
  [
    "a.py",
    "def test_a():\n    pass\n@pytest.mark.skip(\n    reason='x'\n)\ndef test_b():\n    " +
      "pass\n@pytest.mark.skipif(WIN)\ndef test_c():\n    pass\n",
  ],
  [
    "a.go",
    'func Test_a(t *T) {\n}\nfunc Test_b(t *T) {\n\tt.Skip("x")\n}\nfunc Test_c(t *T) {\n' +
      "\tif win {\n\t\tt.Skip()\n\t}\n}\n",
  ],
  [
    "a.rs",
    "#[test]\nfn a() {}\nfn helper() {}\n#[test]\n#[ignore]\nfn b() {}\n#[tokio::test]\n" +
      "async fn c() {}\n",
  ],
  [
    "A.java",
    "  @Test\n  void a() {}\n\n  @Disabled\n  @Test\n  void b() {}\n\n  @Test void c() {}\n",
  ],
])("in %s, only a test that never runs counts as skipped", (path, text) => {
  const found = declaredTests(path, text).map(({ title, isSkipped }) => [title.at(-1), isSkipped]);
  expect(found).toEqual([
    ["a", false],
    ["b", true],
    ["c", false],
  ]);
});
