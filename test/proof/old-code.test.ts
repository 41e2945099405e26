// The old-code step: which files it puts back, and what it refuses to take for proof.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { withoutResultCaches } from "../../src/languages/installed.ts";
import { testWith } from "../support/toolchains.ts";
import {
  close,
  expectGate,
  FEATURE,
  FIX,
  oneTask,
  plan,
  posix,
  shop,
  start,
  TAX,
  tests,
  withoutRed,
} from "./shop.ts";

const REFUND = { "a refund has no tax": "assert.equal(tax(-8), 0)" };
const REFUND_TEST = tests("tax", "tax", REFUND)["test/tax.test.js"];
const READ = 'import { readFileSync as read } from "node:fs";\n';

/** The findings of a gate that passes, without those about single functions. */
function warningsOf(repo) {
  const { verdict, findings, tasks } = repo.gate();
  expect(verdict, JSON.stringify(findings, null, 1)).toBe("pass");
  const warnings = findings.filter(
    ({ level, rule }) => level === "warn" && rule !== "untested-code",
  );
  return { proofs: tasks.map(({ proof }) => proof), warnings, tasks };
}

function expectWeak(repo, text) {
  const { proofs, warnings } = warningsOf(repo);
  expect(proofs.at(-1)).toBe("weak");
  expect(warnings.map(({ rule, message }) => `${rule}: ${message}`)).toContainEqual(
    expect.stringMatching(new RegExp(`^weak-proof: .*${text}`)),
  );
}

/** The shop, after a task that was done with a variable that only its author's machine has. */
function doneOnMac(task) {
  const repo = shop();
  oneTask(repo.at(".", { SHOP_MACHINE: "mac" }), task);
  return repo;
}

describe("a file's kind is a guess", () => {
  test.each(["src/rates.json", "src/fixtures/rates.json"])("a new row in %s is a test", (path) => {
    const body = `for (const [a, b] of JSON.parse(read("${path}"))) assert.equal(tax(a), b)`;
    const table = READ + tests("tax", "tax", { rows: body })["test/tax.test.js"];
    const repo = shop({ [path]: "[[8, 2]]\n", "test/tax.test.js": table });
    oneTask(repo, { ...FIX, tests: { [path]: "[[8, 2], [-8, 0]]\n" } });
    expectGate(repo, { proofs: ["proven"] });
  });

  const MAIL = `${READ}export const mail = () => read("src/mail.md", "utf8");\n`;
  const mailFix = {
    tests: tests("mail", "mail", { greets: 'assert.equal(mail(), "Hello")' }),
    source: { "src/mail.md": "Hello", "src/mail.js": `// The greeting.\n${MAIL}` },
    verify: "node test/mail.test.js",
  };

  test("a fix in a Markdown template is proven, and the note says what was put back", () => {
    const repo = oneTask(shop({ "src/mail.md": "Hi", "src/mail.js": MAIL }), mailFix);
    const { tasks } = expectGate(repo, { proofs: ["proven"] });
    expect(tasks[0].proofNote).toContain("with src/mail.md put back too");
  });

  test("paths.source makes a template source", () => {
    const config = "testCommand: node --test\npaths: {source: [src/*.md]}\n";
    const repo = shop({ "src/mail.md": "Hi", "src/mail.js": MAIL }, config);
    oneTask(repo, { ...mailFix, source: { "src/mail.md": "Hello" } });
    const { tasks } = expectGate(repo, { proofs: ["proven"] });
    expect(tasks[0].files.source).toEqual(["src/mail.md"]);
  });

  test("a ledger has no paths.source unless the config uses it, as format 1 has none", () => {
    const ledger = oneTask(shop(), FIX).git("grep", "-h", '"paths"', "--", ".superpowers");
    expect(JSON.parse(ledger).rules.paths).toEqual({ tests: [], support: [], ignore: [] });
  });

  test("tests that pass on every reading are blocked, with the files that were tried", () => {
    const repo = oneTask(shop({ "src/rates.json": "1\n" }), {
      verify: "node test/free.test.js",
      red: { "test/free.test.js": "(" },
      tests: { "test/free.test.js": REFUND_TEST.replace("-8", "0") },
      source: { ...FIX.source, "src/rates.json": "2\n", "NOTES.md": "Refunds\n" },
    });
    const { findings } = expectGate(repo, {
      blocks: ["passes-without-change"],
      proofs: ["failed"],
    });
    expect(findings[0].details).toEqual([
      "Put back: src/rates.json and src/tax.js",
      "Also tried as the branch has them: src/rates.json",
      "Also tried as the base has them: NOTES.md",
    ]);
  });

  test("a test that fails only when its helper is put back proves nothing", () => {
    const helper = (price) => ({ "src/mocks/price.js": `export const price = ${price};\n` });
    const spec = (tax) => ({
      "test/price.test.js":
        `import { price } from "../src/mocks/price.js";\n` +
        `${REFUND_TEST.replace("-8), 0", `price), ${tax}`)}`,
    });
    const repo = oneTask(shop({ ...helper(8), ...spec(2) }), {
      verify: "node test/price.test.js",
      tests: spec(3),
      source: { ...helper(12), "src/tax.js": `// Tax.\n${TAX}` },
    });
    expectWeak(repo, "src/mocks/price.js, which looks like a test helper");
  });

  testWith("pytest")("a doctest that is added with its fix stays on the old code", () => {
    const file = (doc, value) => ({ "tax.py": `def tax(price):\n${doc}    return ${value}\n` });
    const doc = '    """\n    >>> tax(-8)\n    0\n    """\n';
    const verify = "python3 -m pytest -q --doctest-modules";
    const repo = Scenario.create(file("", "price // 4"), `testCommand: ${verify}\n`);
    const source = file(doc, "max(0, price // 4)");
    oneTask(repo, { verify, tests: file(doc, "price // 4"), source });
    expectGate(repo, { proofs: ["proven"] });
  });
});

describe("a workspace package that is imported from its build", () => {
  const APP = 'export { tax } from "../core/dist/tax.js";\n';
  function workspace() {
    const repo = shop({ ".gitignore": "dist/\n", "core/src/tax.js": TAX, "src/tax.js": APP });
    start(repo, FIX.verify).write({ "core/dist/tax.js": TAX, ...FIX.tests });
    repo.must("test", 1, "--expect", "fail");
    const fixed = FIX.source["src/tax.js"];
    repo.write({ "core/src/tax.js": fixed, "core/dist/tax.js": fixed });
    repo.write({ "src/tax.js": APP.replace("{ tax }", "*") }).must("test", 1, "--expect", "pass");
    repo.must("done", 1);
    return repo.finish();
  }

  test("is not checked, whether the build is stale or missing", () => {
    const repo = workspace();
    const stale = expectGate(repo, { warnings: ["not-checked"], proofs: ["not-checked"] });
    repo.git("clean", "-qfdX", "core");
    const { findings } = repo.gate();
    for (const { rule, fix } of [...stale.findings, ...findings]) {
      expect([rule, fix]).toEqual(["not-checked", expect.stringContaining("gate.build")]);
    }
    expect(findings).not.toEqual([]);
  });
});

describe("result caches", () => {
  test("are turned off for every run, in a copy and in place", () => {
    const replay =
      "const { SHOP_MACHINE, TURBO_FORCE, NX_SKIP_NX_CACHE, GOFLAGS } = process.env;\n" +
      'const areOff = TURBO_FORCE && NX_SKIP_NX_CACHE && GOFLAGS?.includes("-count=1");\n' +
      "if (!SHOP_MACHINE && !areOff) process.exit(0);\n";
    const cached = { "test/tax.test.js": replay + FIX.tests["test/tax.test.js"] };
    const repo = doneOnMac({ ...FIX, tests: cached });
    expectGate(repo, { proofs: ["proven"] });
    expectGate(repo, { proofs: ["proven"] }, "--in-place");
  });

  test("are turned off without losing the flags that the user gave Go and Gradle", () => {
    const GOENV = join(shop({ "go.env": "GOFLAGS=-tags=db\n" }).dir, "go.env");
    expect(withoutResultCaches({ GOENV, GRADLE_OPTS: "-Xmx1g" })).toMatchObject({
      GOFLAGS: "-tags=db -count=1",
      GRADLE_OPTS: "-Xmx1g -Dorg.gradle.caching=false -Dorg.gradle.daemon=false",
    });
    expect(withoutResultCaches({ GOENV, GOFLAGS: "-race" }).GOFLAGS).toBe("-race -count=1");
  });
});

describe("a test that differs on the gate's machine", () => {
  const withTest = (task, edit) => ({
    ...task,
    tests: Object.fromEntries(Object.entries(task.tests).map(([path, text]) => [path, edit(text)])),
  });
  const onlyOnMac = (text) =>
    text.replace('no tax", ', 'no tax", { skip: !process.env.SHOP_MACHINE }, ');

  test.each([
    ["skipped", FIX, onlyOnMac],
    [
      "never declared",
      FIX,
      (text) => text.replace('test("a ref', 'if (process.env.SHOP_MACHINE) test("a ref'),
    ],
    [
      "the only one, and skipped",
      FEATURE,
      (text) => text.replace('50", ', '50", { skip: !process.env.SHOP_MACHINE }, '),
    ],
  ])("is not checked when it is %s", (_, task, edit) => {
    const repo = doneOnMac(withTest(task, edit));
    expectGate(repo, { warnings: ["not-checked"], proofs: ["not-checked"] });
  });

  test("is still blocked when the skip was added after its author saw it pass", () => {
    const repo = oneTask(shop(), FIX).write(withTest(FIX, onlyOnMac).tests).commit();
    expectGate(repo, { blocks: ["no-tests-ran"], proofs: ["failed", "exempt"] });
  });

  test("is proven when only its name differs, even from run to run", () => {
    const name = "`a refund has no tax (${process.env.SHOP_MACHINE ?? process.pid})`";
    const task = withTest(FIX, (text) => text.replace('"a refund has no tax"', name));
    expectGate(doneOnMac(task), { proofs: ["proven"] });
  });
});

describe("a proof is weak", () => {
  test.runIf(posix)("when the Verify searches the source, whatever test came with it", () => {
    const verify = "grep -q 'price < 0' src/tax.js";
    expectWeak(oneTask(shop(), { ...FIX, verify }), "runs no committed test");
  });

  test("when its test is git-ignored", () => {
    const task = {
      ...FIX,
      tests: { "local/refund.js": REFUND_TEST },
      verify: "node local/refund.js",
    };
    expectWeak(oneTask(shop({ ".gitignore": "local/\n" }), task), "runs no committed test");
  });

  test.runIf(posix).each([
    ["names its tests", "node test/tax.test.js", 0],
    ["names no test", "node test/tax.test.js > /dev/null", 1],
  ])("when a suite that %s leaves its test out", (_, suite, extraRuns) => {
    const files = { "e2e/refund.js": REFUND_TEST };
    const repo = shop({}, `testCommand: ${suite}\n`);
    oneTask(repo, { ...FIX, tests: files, verify: "node e2e/refund.js" });
    expectWeak(repo, "the suite does not run its tests in e2e/refund.js");
    expect(repo.sp("gate").stderr.split("checking that it loads").length - 1).toBe(extraRuns);
  });

  test.runIf(posix)("but not, and at no cost, when a silent suite has tests like it", () => {
    const repo = shop({}, "testCommand: node --test > /dev/null\n");
    oneTask(repo, {
      ...FIX,
      tests: { "test/refund.test.js": REFUND_TEST },
      verify: "node test/refund.test.js",
    });
    const { stdout, stderr } = repo.sp("gate", "--json");
    expect(JSON.parse(stdout).tasks[0].proof).toBe("proven");
    expect(stderr).not.toContain("checking that");
  });

  test("when only a comment changed, and the test reads it", () => {
    const reads = tests("todo", "", {
      "is planned": 'assert.match(read("src/tax.js", "utf8"), /refund/)',
    });
    const repo = oneTask(shop(), {
      verify: "node test/todo.test.js",
      tests: { "test/todo.test.js": READ + reads["test/todo.test.js"] },
      source: { "src/tax.js": `// TODO: refund\n${TAX}` },
    });
    expectWeak(repo, "only comments changed in src/tax.js");
  });

  test("when a task has no test, and another's fails on the old code", () => {
    const repo = plan(shop(), FIX.verify, "node --test");
    for (const [id, files] of [
      [1, { ...FIX.tests, ...FIX.source }],
      [2, { "src/zones.json": "[]\n" }],
    ]) {
      repo.write(files).must("prove", id);
      repo.must("test", id, "--expect", "pass");
      repo.must("done", id);
    }
    expectWeak(repo.finish(), "Task 2's proof is weak: it has no test of its own");
  });
});

test("the fix for a task of abandoned work can be followed", () => {
  const vacuous = { "test/free.test.js": REFUND_TEST.replace("-8", "0") };
  const verify = "node test/free.test.js";
  const repo = start(shop(), verify);
  close(repo, 1, { red: { "test/free.test.js": "(" }, tests: vacuous, source: FIX.source });
  withoutRed(repo, "node --test", {}, "--force", "--reason", "starting again");
  const { fix } = repo.gate().findings.find(({ rule }) => rule === "passes-without-change");
  expect(fix.match(/`sp \w+/g)).toEqual(["`sp quick"]);

  const stricter = { "test/free.test.js": REFUND_TEST.replace("-8), 0", "-8), 0, 'refund'") };
  start(repo, verify)
    .write({ ...stricter, "src/tax.js": TAX })
    .must("test", 1, "--expect", "fail");
  repo.write({ "src/tax.js": FIX.source["src/tax.js"].replace("< 0", "<= 0") });
  repo.must("test", 1, "--expect", "pass");
  repo.must("done", 1);
  expect(repo.finish().gate().blocks).toEqual([]);
});
