import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../examples/scenario.mjs";
import { expectGate, FIX, OLD_TEST, oneTask, shop, start, TAX, tests } from "../proof/shop.ts";

const TEAM = "testCommand: node --test\ngate:\n  rules: {no-ledger: note}\n";
const fix = { ...FIX.tests, ...FIX.source };
const broken = tests("broken", "", { "was broken before": "assert.equal(1, 2)" });

/** A test that fails in these runs of the suite, counted from 1. */
function failingIn(...runs) {
  const counter = JSON.stringify(`${scratchFolder()}/count`);
  const body =
    `const fs = process.getBuiltinModule("fs"); fs.appendFileSync(${counter}, "x");` +
    `assert.ok(![${runs}].includes(fs.statSync(${counter}).size))`;
  return tests("clock", "", { "depends on the time": body });
}

describe("a failure that is not the change's", () => {
  test("is flaky if it goes away, and then proves nothing", () => {
    expectGate(shop(failingIn(1), TEAM).write(fix).commit(), {
      warnings: ["flaky"],
      proofs: ["proven"],
    });
    expectGate(shop(failingIn(2), TEAM).write(FIX.source).commit(), {
      ...{ blocks: ["passes-without-change"], warnings: ["flaky"], proofs: ["failed"] },
    });
  });

  test("only warns if the base has it too, in sp finish as in the gate", () => {
    const repo = oneTask(shop(broken), FIX);
    expectGate(repo, { warnings: ["base-failing"], proofs: ["proven"] });
  });

  test("does not excuse a test that now fails an earlier assertion", () => {
    const body = 'assert.equal(tax(8), 2); assert.ok(false, "the bank is down")';
    const repo = shop(
      { ...tests("tax", "tax", { pays: body }), ...tests("a", "", { a: "" }) },
      TEAM,
    );
    expect(repo.edit("src/tax.js", "0.25", "0.5").commit().gate().blocks).toEqual(["suite-failed"]);
  });

  test("does not excuse a new failure, a new dependency, or a suite that cannot start", () => {
    const breaking = shop(broken, TEAM).edit("src/tax.js", "0.25", "0.5").commit();
    const [failure] = breaking.gate().findings;
    expect(failure).toMatchObject({ rule: "suite-failed", level: "block" });
    expect(failure.message).toMatch(/fails: "tax is a quarter"$/);

    const bumped = shop(broken, TEAM).write({ "package-lock.json": "{}" }).commit();
    expect(bumped.gate().findings[0].message).toContain("installed for this change's package-lock");

    const uninstalled = shop({ "test/tax.test.js": 'import "left-pad";\n' }, TEAM);
    expect(uninstalled.write(FIX.source).commit().gate().blocks).toEqual(["suite-failed"]);
  });
});

describe("the base's tests", () => {
  const two = { ...OLD_TEST, "nothing is free of tax": "assert.equal(tax(0), 0)" };
  const withTwo = (files) => shop({ ...tests("tax", "tax", two), ...files }, TEAM);

  test("warn when one is deleted, even beside a new one, and not when one is renamed", () => {
    const { findings } = expectGate(withTwo().write(fix).commit(), {
      warnings: ["tests-removed"],
      proofs: ["proven"],
    });
    expect(findings[0].message).toContain('"nothing is free of tax"');
    const renamed = withTwo().edit("test/tax.test.js", "nothing is free of tax", "zero has none");
    expectGate(renamed.commit(), { proofs: ["exempt"] });
  });

  test("warn when a failing test is skipped to get to green", () => {
    const both = tests("tax", "tax", {
      ...{ ...OLD_TEST, "a refund has no tax": "assert.equal(tax(-8), 0)" },
      "tax is rounded": "assert.equal(tax(1), 0)",
    });
    const repo = start(shop(), "node --test").write(both);
    repo.must("test", 1, "--expect", "fail");
    repo.write(FIX.source).edit("test/tax.test.js", 'test("tax is r', 'test.skip("tax is r');
    repo.must("test", 1, "--expect", "pass");
    repo.must("done", 1);
    expectGate(repo.finish(), { warnings: ["tests-removed"], proofs: ["proven"] });
  });

  test("warn when an assertion follows a dependency or a fixture", () => {
    const files = (rate) => ({
      "vendor/rate.js": `export const rate = ${rate};\n`,
      "test/rate.test.js": tests("rate", "", { rate: `assert.equal(rate, ${rate})` })[
        "test/rate.test.js"
      ].replace("\n\n", '\nimport { rate } from "../vendor/rate.js";\n'),
    });
    const warned = { warnings: ["old-tests-changed"], proofs: ["exempt"] };
    expectGate(shop(files(1), TEAM).write(files(2)).commit(), warned);
    const inFixture = (rate) =>
      JSON.parse(JSON.stringify(files(rate)).replaceAll("vendor/", "fixtures/"));
    expectGate(shop(inFixture(1), TEAM).write(inFixture(2)).commit(), warned);
  });

  test("are quiet when code is moved, or deleted with its test, unless a value changes too", () => {
    const repo = shop(
      {
        "src/old.js": "export const old = () => 1;\n",
        ...tests("old", "old", { one: "assert.equal(old(), 1)" }),
      },
      TEAM,
    );
    repo.write({
      "src/old.js": null,
      "test/old.test.js": null,
      "src/tax.js": null,
      "src/vat.js": TAX,
    });
    repo.edit("test/tax.test.js", "src/tax.js", "src/vat.js").commit();
    expect(expectGate(repo, { proofs: ["exempt"] }).tasks[0].proofNote).toContain("only moves");
    repo.edit("src/vat.js", "0.25", "0.5").edit("test/tax.test.js", "8), 2", "8), 4").commit();
    expect(repo.gate().warnings).toContain("old-tests-changed");
  });
});
