import { expect, test } from "vitest";
import { LIBRARY, LOAN, startedLoans } from "../../examples/loans.mjs";
import { Scenario } from "../../examples/scenario.mjs";
import { expectError, onMain, shared } from "../support/checks.ts";

const STALE = /src\/loan.js changed after the proof; run `sp prove 1` again/;
const UNTESTED = "export const isLate = (day) => day > 22;\n";

const append = (scenario, path, text) => scenario.write({ [path]: scenario.read(path) + text });
const pass = (scenario) => scenario.must("test", 1, "--expect", "pass") && scenario;
const loans = shared(startedLoans);
const proven = shared(() => {
  const scenario = loans().write({ ...LOAN.tests, ...LOAN.source });
  scenario.must("prove", 1);
  return scenario;
});

test("a proof of a comment does not cover code that is added after it", () => {
  const scenario = Scenario.create(LIBRARY, "testCommand: node --test\n");
  scenario.must("quick", "Explain due days");
  append(scenario, "src/loan.js", "// Days are counted from 1.\n");
  expect(scenario.json("prove", 1).proof).toBe("exempt");
  expectError(pass(append(scenario, "src/loan.js", UNTESTED)).sp("done", 1), 1, STALE);
});

test("a proof survives a review, a docs edit, a commit and a rebase", () => {
  const scenario = proven().write({ "README.md": "Loans last 21 days.\n" }).commit();
  onMain(scenario, (main) => main.write({ "src/other.js": "export const other = 1;\n" }));
  scenario.git("rebase", "-q", "main");
  pass(scenario).must("review", 1, "--verdict", "approve");
  scenario.must("done", 1);
});

test("a reopened task needs another proof only if its source changes", () => {
  const scenario = pass(proven());
  scenario.must("done", 1);
  scenario.must("reopen", 1);
  pass(scenario).must("done", 1);
  scenario.must("reopen", 1);
  expectError(pass(scenario.edit("src/loan.js", "+ 21", "+ 3 * 7")).sp("done", 1), 1, STALE);
  scenario.must("prove", 1);
  scenario.must("done", 1);
});

test("the gate blocks a ledger in which a task closed on a stale proof", () => {
  const scenario = pass(proven());
  scenario.must("done", 1);
  const [ledger] = scenario.ledgers();
  scenario.edit(ledger, /("type":"prove".*"src\/loan.js",")[^"]+/, "$1older").commit();
  expect(scenario.gate().findings).toContainEqual(
    expect.objectContaining({ rule: "ledger-invalid", message: expect.stringMatching(STALE) }),
  );
});
