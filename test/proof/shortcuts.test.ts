import { expect, test } from "vitest";
import { expectError, shared } from "../support/checks.ts";
import {
  close,
  expectGate,
  FEATURE,
  FIX,
  HOLLOW,
  OLD_TEST,
  oneTask,
  plan,
  posix,
  SHOP,
  shop,
  start,
  TAX,
  tests,
  withoutRed,
} from "./shop.ts";

const started = shared(() => start(shop(), FIX.verify));
const fixed = shared(() => oneTask(shop(), FIX));
const hollow = shared(() => oneTask(shop(), HOLLOW));
const green = shared(() => {
  const repo = shop();
  repo.must("quick", "Fix refunds", "--test-cmd", FIX.verify, "--risk", "normal");
  repo.write(FIX.tests).must("test", 1, "--expect", "fail");
  repo.write(FIX.source).must("test", 1, "--expect", "pass");
  return repo;
});
const approve = (repo, id = 1) => repo.must("review", id, "--verdict", "approve", "--by", "agent");
const findingOf = (verdict, rule) => verdict.findings.find((finding) => finding.rule === rule);

test("a red by `false` closes no task, with a green by `true` or a real one", () => {
  const repo = started();
  repo.sp("test", 1, "--expect", "fail", "--", "false");
  repo.write(FIX.source).sp("test", 1, "--expect", "pass", "--", "true");
  expectError(repo.sp("done", 1), 1, "running `node", "no matching passing run");
});

test.each([
  ["a mistyped command is no red", ["--", "nodee test/tax.test.js"], "has no failing run"],
  [
    "`echo` does not meet --match",
    ["--match", "refund", "--", "echo refund; exit 1"],
    "no matching passing run",
  ],
])("%s", (_, red, gap) => {
  const repo = started();
  repo.sp("test", 1, "--expect", "fail", ...red);
  repo.write({ ...FIX.tests, ...FIX.source }).must("test", 1, "--expect", "pass");
  expectError(repo.sp("done", 1), 1, gap);
});

test.each([
  [
    "a syntax error, then an empty test",
    { "test/ship.test.js": "test((" },
    tests("ship", "", { ships: "" }),
    "passes-without-change",
  ],
  [
    "assert(false), then assert(true)",
    tests("ship", "", { ships: "assert(false)" }),
    tests("ship", "ship", { ships: "assert(true)" }),
    "untested-code",
  ],
])("%s blocks", (_, red, tests, rule) => {
  expectGate(oneTask(shop(), { ...FEATURE, red, tests }), { blocks: [rule], proofs: ["failed"] });
});

test("a test that only calls the new function blocks, and each survivor is listed", () => {
  const finding = findingOf(
    expectGate(hollow(), { blocks: ["mutants-survived"], proofs: ["failed"] }),
    "mutants-survived",
  );
  expect(finding).toMatchObject({
    path: "src/ship.js",
    line: 3,
    task: 1,
    fix: expect.stringContaining("`sp prove 1`"),
  });
  expect(finding.details).toContain(
    "src/ship.js:2: if (total >= 50) return 0;  ->  if (total < 50) return 0;",
  );
});

test("accepting the mutants makes that block an exception", () => {
  const repo = hollow();
  repo.must("rule", 1, "--accept-mutants", "only seen by eye");
  const verdict = expectGate(repo.commit(), { warnings: ["exception"], proofs: ["weak"] });
  expect(findingOf(verdict, "exception").message).toContain("only seen by eye");
});

test("a function too small for three mutants is blocked as untested", () => {
  const source = { "src/ship.js": "export function ship() {\n  return 5;\n}\n" };
  expectGate(oneTask(shop(), { ...HOLLOW, source }), {
    blocks: ["untested-code"],
    proofs: ["failed"],
  });
});

test(
  "an empty test gains nothing from the task before it, with which it shares a file and " +
    "a Verify",
  () => {
    const repo = close(plan(shop(), "node --test", "node --test"), 1, FIX).commit();
    const round =
      "export function round(price) {\n  if (price > 100) return price - 1;\n  return price " +
      "+ 1;\n}\n";
    const task = {
      tests: {
        "test/round.test.js": tests("tax", "round", { rounds: "round(1)" })["test/tax.test.js"],
      },
      source: { "src/tax.js": FIX.source["src/tax.js"] + round },
    };
    expectGate(close(repo, 2, task).finish(), {
      blocks: ["mutants-survived"],
      proofs: ["proven", "failed"],
    });
  },
);

test(
  "a fix whose regression test also passes on the old code blocks, names the test, and has a " +
    "way back",
  () => {
    const regression = (value) =>
      tests("tax", "tax", { ...OLD_TEST, "no price, no tax": `assert.equal(tax(0), ${value})` });
    const repo = oneTask(shop(), { ...FIX, red: regression(1), tests: regression(0) });
    const verdict = expectGate(repo, { blocks: ["passes-without-change"], proofs: ["failed"] });
    expect(findingOf(verdict, "passes-without-change").message).toContain('"no price, no tax"');
    repo.must("reopen", 1);
    repo
      .edit("test/tax.test.js", /$/, 'test("refunds", () => assert.equal(tax(-8), 0));\n')
      .must("prove", 1);
    repo.must("test", 1, "--expect", "pass");
    repo.must("done", 1);
    expectGate(repo.finish(), { proofs: ["proven"] });
  },
);

test("a task cannot borrow its red from the test of the task before it", () => {
  const repo = close(plan(shop(), FIX.verify, FIX.verify), 1, FIX);
  close(repo, 2, { red: { "src/tax.js": TAX }, source: { ...FIX.source, ...FEATURE.source } });
  expectGate(repo.finish(), { blocks: ["untested-code"], proofs: ["proven", "failed"] });
});

test("a fix that is only a comment blocks", () => {
  const source = { "src/tax.js": `// Fixed.\n${TAX}` };
  const repo = oneTask(shop(), {
    ...FIX,
    red: FIX.tests,
    tests: tests("tax", "tax", OLD_TEST),
    source,
  });
  expectGate(repo, { blocks: ["passes-without-change"], proofs: ["failed"] });
});

test("an empty test is not proven by tripping over an export that the old code lacks", () => {
  const text =
    'import { test } from "node:test";\nimport * as shop from "../src/tax.js";\n' +
    'test("rates", () => void shop.RATES.food);\n';
  const source = { "src/tax.js": `${TAX}export const RATES = { food: 5, books: 7, fuel: 30 };\n` };
  const repo = oneTask(shop(), {
    verify: "node test/rates.test.js",
    tests: { "test/rates.test.js": text },
    source,
  });
  expectGate(repo, { blocks: ["untested-code"], proofs: ["failed"] });
});

test("code edited after the green, or after the approval, does not close", () => {
  const repo = green();
  approve(repo);
  expectError(
    repo.edit("src/tax.js", "< 0", "<= 0").sp("done", 1),
    1,
    "running `node",
    "changed after the approval",
  );
});

test("a review recorded before any work does not close", () => {
  const repo = shop();
  repo.must("quick", "Fix refunds", "--test-cmd", FIX.verify, "--risk", "normal");
  repo.sp("review", 1, "--verdict", "approve", "--by", "agent");
  repo.write(FIX.tests).must("test", 1, "--expect", "fail");
  repo.write(FIX.source).must("test", 1, "--expect", "pass");
  expectError(repo.sp("done", 1), 1, "sp review 1");
});

test.each([
  ["deleted", (repo) => repo.write({ "test/tax.test.js": null })],
  [
    "taken out of its file",
    (repo) => repo.write({ "test/tax.test.js": `${SHOP["test/tax.test.js"]}\n` }),
  ],
  ["skipped", (repo) => repo.edit("test/tax.test.js", 'test("a refund', 'test.skip("a refund')],
])("the test %s after done blocks, even at low risk", (_, change) => {
  const verdict = change(fixed()).commit().gate();
  expect(verdict.blocks).toEqual(["no-tests-ran"]);
  expect(verdict.tasks[0].proof).toBe("failed");
});

test("a filter that matches no test and exits 0 is no green", () => {
  const repo = start(shop(), "node --test --test-name-pattern=nothing test/tax.test.js").write({
    ...FIX.tests,
    ...FIX.source,
  });
  expect(repo.sp("test", 1, "--expect", "pass").code).toBe(1);
  expectError(repo.sp("done", 1), 1, "did not count as a pass");
});

test.skipIf(!posix).each([
  ["exits 0", "exit 0"],
  ["hides its failures", "node --test >/dev/null || true"],
])("a test script that now %s blocks", (_, script) => {
  const repo = shop({ "test.sh": "node --test\n" }, "testCommand: sh test.sh\n");
  const change = { "test.sh": `${script}\n`, "src/tax.js": TAX.replace("25", "3") };
  expect(withoutRed(repo, "sh test.sh", change, "--no-tdd", "it is simple").gate().blocks).toEqual([
    "tests-hidden",
  ]);
});

test("a test script that now runs nothing blocks, even with no ledger", () => {
  const repo = shop({}, "testCommand: npm test\n")
    .edit("package.json", "node --test", "exit 0")
    .commit();
  const verdict = expectGate(repo, { blocks: ["tests-hidden"], proofs: [] });
  expect(findingOf(verdict, "tests-hidden").message).toContain("test/tax.test.js");
});

test.skipIf(!posix).each([
  ["fails", TAX.replace("25", "3"), { warnings: ["untested-code"], proofs: ["partial"] }],
  ["no longer loads", TAX.replace("tax", "vat"), { proofs: ["proven"] }],
])("a Makefile that leaves out an old test that %s blocks", (_, tax, expected) => {
  // The shell reads this Makefile as well as make would, and is always there.
  const repo = shop({ Makefile: "node --test\n" }, "testCommand: sh Makefile\n");
  const source = {
    ...FEATURE.source,
    "src/tax.js": tax,
    Makefile: "node --test test/ship.test.js\n",
  };
  expectGate(oneTask(repo, { ...FEATURE, source }), {
    blocks: ["tests-hidden"],
    ...expected,
  });
});

test("`sp finish -- true` blocks", () => {
  const repo = close(started(), 1, FIX);
  repo.must("finish", "--", "true");
  expectGate(repo.commit(), { blocks: ["rules-weakened"], proofs: ["proven"] });
});

test("the plan's Test command changed to `true` needs a reason, and blocks with one", () => {
  const repo = close(plan(shop(), FIX.verify), 1, FIX).edit(
    "docs/plan.md",
    "command: node --test",
    "command: true",
  );
  expectError(repo.sp("finish"), 1, "sp sync");
  repo.must("sync", "--reason", "it is slow");
  expect(repo.finish().gate().blocks).toEqual(["rules-weakened"]);
});

test("a change that turns tdd off in its own config blocks", () => {
  const repo = shop().write({
    ".superpowers/config.yml": "testCommand: node --test\ntdd: false\n",
  });
  expect(withoutRed(repo, FIX.verify, FIX.source).gate().blocks).toContain("rules-weakened");
});

test("a source file added after the last task closed blocks", () => {
  expectGate(fixed().write(FEATURE.source).commit(), {
    blocks: ["untraced-file"],
    proofs: ["proven"],
  });
});

test("an approved high-risk file cannot be edited in a later low-risk task", () => {
  const repo = plan(shop(), FIX.verify, FEATURE.verify).edit(
    "docs/plan.md",
    "Risk: low",
    "Risk: high",
  );
  repo.must("sync");
  repo.doTask(1, FIX.tests, FIX.source).write(FEATURE.tests).must("test", 2, "--expect", "fail");
  repo.write(FEATURE.source).edit("src/tax.js", "< 0", "<= 0").must("test", 2, "--expect", "pass");
  expectError(repo.sp("done", 2), 1, "high risk");
});
