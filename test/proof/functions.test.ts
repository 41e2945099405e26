import { symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { testWith } from "../support/toolchains.ts";
import { go, java, javascript, python, rust } from "./function-projects.ts";
import { expectGate, FIX, oneTask, posix, shop, start, TAX, tests, withoutRed } from "./shop.ts";

const statusesOf = ({ functions }) =>
  Object.fromEntries(functions.map(({ name, status }) => [name, status]));

/** Proves an open task, and counts the runs beyond those on the new and the old code. */
function prove(repo, { verify, tests, source }) {
  start(repo, verify).write({ ...tests, ...source });
  const { stdout, stderr } = repo.sp("prove", 1, "--json");
  const runs = stderr.split("\n").filter((line) => line.endsWith(`: ${verify}`)).length - 2;
  return { ...JSON.parse(stdout), runs, log: stderr };
}

function create({ base, verify }) {
  const repo = Scenario.create(base, `testCommand: ${JSON.stringify(verify)}\n`);
  return repo.at(".", { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" });
}

function expectStatuses(project, repo = create(project)) {
  const result = prove(repo, project);
  const tested = project === java ? ["ship"] : ["ship", "double", "isFree", "add"];
  expect(statusesOf(result), JSON.stringify(result, null, 1)).toEqual({
    ...Object.fromEntries(tested.map((name) => [name, "tested"])),
    label: "unasserted",
    vat: "unreached",
  });
  const named = (name) => result.functions.find((one) => one.name === name);
  const [source] = Object.values(project.source);
  const refund = source.split("\n").findIndex((line) => line.includes("return -1")) + 1;
  expect(named("ship").unreachedLines).toEqual([refund]);
  expect(named("label").survivors[0].from).toMatch(/upper/i);
  expect(result.proof).toBe("partial");
  expect(result.runs, result.log).toBeGreaterThan(1);
  expect(result.runs, result.log).toBeLessThanOrEqual(6);
}

test("node:test: each changed function gets its status, in a few runs", () => {
  expectStatuses(javascript("node:test", "node --test"));
});

test.runIf(posix)("Vitest: each changed function gets its status", () => {
  const project = javascript("vitest", "node node_modules/vitest/vitest.mjs run");
  const repo = create(project);
  symlinkSync(resolve("node_modules"), repo.path("node_modules"));
  expectStatuses(project, repo);
});

testWith("pytest").each(["pytest -q -p no:cacheprovider", "unittest"])(
  "Python with %s: each changed function gets its status",
  (runner) => expectStatuses(python(`python3 -m ${runner}`)),
);
testWith("go")("Go: each changed function gets its status", () => expectStatuses(go));
testWith("cargo")("Rust: each changed function gets its status", () => expectStatuses(rust));
testWith("java")("Java: each changed function gets its status", () => expectStatuses(java));

testWith("pytest")("Python: a fix of indentation is a change, also beside `nonlocal`", () => {
  const code = (indent) => `def counter():
    count = 0
    def add(step):
        nonlocal count
        if step > 1:
            step = 1
        ${indent}count += step
        return count
    return add
`;
  const verify = "python3 -m unittest";
  const test = `import unittest
from counter import counter
class Counter(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(counter()(1), 1)
`;
  const repo = create({ base: { "counter.py": code("    "), ".gitignore": "*.pyc\n" }, verify });
  const change = { tests: { "test_counter.py": test }, source: { "counter.py": code("") } };
  const result = prove(repo, { verify, ...change });
  expect([result.proof, statusesOf(result), result.runs]).toEqual(["proven", { add: "tested" }, 1]);
});

test("a fix to one function takes one more run", () => {
  const result = prove(shop(), { ...FIX, verify: "node --test" });
  expect([result.proof, statusesOf(result), result.runs]).toEqual(["proven", { tax: "tested" }, 1]);
});

const untested = (lines) =>
  `export function report(rows) {\n${"  rows = rows.map((row) => row + 1);\n".repeat(lines)} ` +
  " return rows;\n}\n";
const fixWith = (code) => ({ ...FIX, source: { ...FIX.source, "src/report.js": code } });

test("a little untested code warns, and much of it blocks until it is accepted", () => {
  expectGate(oneTask(shop(), fixWith(untested(1))), {
    warnings: ["untested-code"],
    proofs: ["partial"],
  });

  const repo = oneTask(shop(), fixWith(untested(12)));
  expectGate(repo, { blocks: ["untested-code"], proofs: ["failed"] });
  repo.must("rule", 1, "--accept-mutants", "the report is checked by eye");
  repo.commit("Accept it");
  expect(repo.gate()).toMatchObject({ blocks: [], tasks: [{ proof: "partial" }] });
});

test("a test that reads the source is weak, also where an older test runs the function", () => {
  const reads =
    'assert.match(process.getBuiltinModule("fs").readFileSync("src/tax.js", "utf8"), /Math/)';
  const source = { "src/tax.js": TAX.replace("price * 0.25", "Math.min(price * 0.25, 99)") };
  const cap = tests("cap", "", { "tax is a quarter at most": reads });
  expect(prove(shop(), { verify: "node --test", tests: cap, source })).toMatchObject({
    proof: "weak",
    functions: [{ status: "tested", test: "tax is a quarter" }],
  });
});

test("a test that only reads the source proves nothing", () => {
  const reads =
    'assert.match(process.getBuiltinModule("fs").readFileSync("src/tax.js", "utf8"), /< 0/)';
  const greps = {
    "test/refund.test.js": Object.values(tests("refund", "", { refunds: reads }))[0],
  };
  const source = {
    "src/tax.js": `${TAX}export const refund = (price) => (price < 0 ? price : 0);\n`,
  };
  const repo = oneTask(shop(), { verify: "node --test", tests: greps, source });
  expect(statusesOf(repo.gate())).not.toEqual({ refund: "tested" });
  expect(repo.gate().blocks).toEqual(["untested-code"]);
});

test("a crash fix whose test only calls the code is weak, and is not blocked", () => {
  const repo = shop({ "src/name.js": "export function name(user) {\n  return user.name;\n}\n" });
  oneTask(repo, {
    verify: "node --test",
    tests: tests("name", "name", { "no user is fine": "name(null)" }),
    source: { "src/name.js": 'export function name(user) {\n  return user?.name ?? "guest";\n}\n' },
  });
  expectGate(repo, { warnings: ["mutants-survived", "untested-code"], proofs: ["weak"] });
});

test("with test-first off, an unguarded refactor only warns", () => {
  const files = { "src/report.js": untested(12), "src/tax.js": TAX.replace("* 0.25", "/ 4") };
  const verdict = withoutRed(shop(), "node --test", files, "--no-tdd", "a refactor").gate();
  expect(statusesOf(verdict)).toEqual({ report: "unreached", tax: "tested" });
  expect(verdict.blocks).toEqual([]);
  expect(verdict.warnings).toContain("untested-code");
});

test("a function that only an older test in the suite checks is tested", () => {
  const repo = shop();
  const result = prove(repo, {
    verify: "node test/ship.test.js",
    tests: tests("ship", "ship", { ships: "assert.equal(ship(10), 11)" }),
    source: {
      "src/ship.js": "export const ship = (total) => total + 1;\n",
      "src/tax.js": TAX.replace("* 0.25", "/ 4"),
    },
  });
  expect([result.proof, statusesOf(result)]).toEqual(["proven", { ship: "tested", tax: "tested" }]);
});

test("a function that was only moved or reformatted is not listed", () => {
  const moved = {
    "src/tax.js": 'export * from "./rates.js";\n',
    "src/rates.js": `// Rates.\n${TAX.replace("\n  ", " ")}`,
  };
  expect(withoutRed(shop(), "node --test", moved, "--no-tdd", "a move").gate().functions).toEqual(
    [],
  );
});

test("the script of a Vue file is checked, and an unknown language is not blamed", () => {
  const vue =
    '<template><p>{{ total(2) }}</p></template>\n<script setup lang="ts">\nfunction ' +
    "total(count: number) {\n  return count * 3;\n}\n</script>\n";
  const source = {
    ...FIX.source,
    "src/Cart.vue": vue,
    "src/cart.rb": "def total(n)\n  n * 3\nend\n",
  };
  const { functions } = oneTask(shop(), { ...FIX, source }).gate();
  expect(functions.map(({ path, line, status }) => [path, line, status])).toEqual([
    ["src/cart.rb", 1, "not-checked"],
    ["src/Cart.vue", 3, "unreached"],
    ["src/tax.js", 1, "tested"],
  ]);
});
