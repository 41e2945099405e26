// A feature for the project in library/: its spec, its plan, and each task's test and code.
import { readFileSync } from "node:fs";
import { Scenario } from "./scenario.mjs";

export const LIBRARY = Object.fromEntries(
  ["package.json", "src/loan.js", "src/member.js", "test/member.test.js"].map((path) => [
    path,
    readFileSync(new URL(`library/${path}`, import.meta.url), "utf8"),
  ]),
);

export const DOCUMENTS = {
  "docs/spec.md": `# Longer loans, and late fees

Status: approved

## Goal

Members keep books longer, and pay when they are late.

## Requirements

- R1: A loan lasts 21 days.
- R2: A late book costs 20 cents a day, up to 500.

## Acceptance

- A1 (R1): A book lent on day 1 is due on day 22.
- A2 (R2): Three days late costs 60, and a year late costs 500.
`,
  "docs/plan.md": `# Plan: Longer loans, and late fees

Status: approved
Spec: spec.md
Test command: node --test

## Task 1: Lend for 21 days

Covers: R1
Files: src/loan.js, test/loan.test.js
Verify: node --test test/loan.test.js
Done when: the due day is 21 days on
Risk: low

## Task 2: Charge late fees

Covers: R2
Files: src/fee.js, test/fee.test.js
Verify: node --test test/fee.test.js
Done when: fees are charged, and capped
`,
};

/** A node:test file with one test, which imports `name` from a module in src/. */
export function testFile(module, name, title, body) {
  return `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "../src/${module}.js";

test("${title}", () => {
  ${body}
});
`;
}

export const LOAN = {
  tests: {
    "test/loan.test.js": testFile(
      "loan",
      "dueDay",
      "a loan lasts 21 days",
      "assert.equal(dueDay(1), 22);",
    ),
  },
  source: { "src/loan.js": LIBRARY["src/loan.js"].replace("14", "21") },
};

export const FEE = {
  tests: {
    "test/fee.test.js": testFile(
      "fee",
      "lateFee",
      "a late book costs 20 a day, up to 500",
      "assert.deepEqual([-1, 0, 3, 365].map(lateFee), [0, 0, 60, 500]);",
    ),
  },
  source: {
    "src/fee.js": `export function lateFee(daysLate) {
  if (daysLate <= 0) return 0;
  return Math.min(daysLate * 20, 500);
}
`,
  },
};

/** Task 2 with three functions. The test of `childFee` would pass whatever number it returned. */
export const FEES_WITH_A_GAP = {
  tests: {
    "test/fee.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { childFee, lateFee, totalOwed } from "../src/fee.js";

test("a late book costs 20 a day, up to 500", () => {
  assert.deepEqual([-1, 0, 3, 365].map(lateFee), [0, 0, 60, 500]);
});

test("a child pays half", () => {
  assert.equal(typeof childFee(60), "number");
});

test("the fees of several books add up", () => {
  assert.equal(totalOwed([1, 3]), 80);
});
`,
  },
  source: {
    "src/fee.js": `${FEE.source["src/fee.js"]}
export function childFee(fullFee) {
  return fullFee / 2;
}

export function totalOwed(daysLatePerBook) {
  return daysLatePerBook.reduce((sum, days) => sum + lateFee(days), 0);
}
`,
  },
};

/** The library on a branch `work`, with the plan committed and started. */
export function startedLoans(config) {
  const scenario = Scenario.create(LIBRARY, config).write(DOCUMENTS).commit("Plan longer loans");
  scenario.must("start", "docs/plan.md");
  return scenario;
}

/** The same, with both tasks done test-first, finished and committed. */
export function finishedLoans(config) {
  const scenario = startedLoans(config)
    .doTask(1, LOAN.tests, LOAN.source)
    .commit("Lend for 21 days");
  return scenario.doTask(2, FEE.tests, FEE.source).commit("Charge late fees").finish();
}
