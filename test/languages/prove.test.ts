import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { OLD_TEST, shop, start, TAX, tests } from "../proof/shop.ts";

test.each([
  ["a line break after return", "return\n  42", "return 42", "failed"],
  ["the spaces in an operator", "return a + + +b", "return a++ + b", "failed"],
  ["a comment", "return 42", "// The answer.\n  return 42;", "exempt"],
])("a change to %s is exempt from proof only if it has no effect", (_, before, after, proof) => {
  const source = (body) => ({ "src/answer.js": `export function answer(a, b) {\n  ${body}\n}\n` });
  const repo = start(shop(source(before)), "node test/tax.test.js").write(source(after));
  expect(JSON.parse(repo.sp("prove", 1, "--json").stdout).proof).toBe(proof);
});

test("after an uncommitted rename, only the added lines are mutated", () => {
  const old = `${TAX}\n${"// These lines make git see the move as a rename.\n".repeat(5)}`;
  const ship = "export function ship(total) {\n  return total >= 50 ? 0 : 5 + total / 10;\n}\n";
  const repo = start(shop({ "src/tax.js": old }), "node test/fees.test.js").write({
    "src/tax.js": null,
    "test/tax.test.js": null,
    // The new name sorts before the old one.
    "src/fees.js": old + ship,
    ...tests("fees", "ship, tax", { "fees work": `ship(10); ${OLD_TEST["tax is a quarter"]}` }),
  });
  const { proof, findings } = JSON.parse(repo.sp("prove", 1, "--json").stdout);
  expect([proof, findings.map(({ rule }) => rule)]).toEqual(["failed", ["untested-code"]]);
  expect(findings[0].details.join()).not.toContain("price");
});

test("a dry run stays a dry run, and the code next to it is still mutated", () => {
  const repo = start(shop(), "node test/clean.test.js").write({
    "src/clean.js": `import { rmSync } from "node:fs";
export function clean(file, { dryRun }) {
  if (!dryRun) rmSync(file);
  return file.length * 2 + 1;
}
`,
    "notes.txt": "the only copy",
  });
  const call = `clean(${JSON.stringify(repo.path("notes.txt"))}, { dryRun: true })`;
  repo.write(tests("clean", "clean", { "a dry run works": call }));
  const [{ rule, details }] = JSON.parse(repo.sp("prove", 1, "--json").stdout).findings;
  expect(rule).toBe("untested-code");
  expect(details).toEqual([expect.stringMatching(/^src\/clean.js:4 .*file.length/)]);
  expect(existsSync(repo.path("notes.txt"))).toBe(true);
});
