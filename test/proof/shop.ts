// A small Node project, and the ways in which the stories about proof take a task through sp.
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";

export const posix = process.platform !== "win32";

/** A node:test file that imports `names` from a module in src/, with a test for each title. */
export function tests(module, names, bodies) {
  const imports = names ? `import { ${names} } from "../src/${module}.js";\n` : "";
  const cases = Object.entries(bodies).map(
    ([title, body]) => `\ntest("${title}", () => {\n  ${body};\n});\n`,
  );
  const head = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';
  return { [`test/${module}.test.js`]: head + imports + cases.join("") };
}

export const TAX = "export function tax(price) {\n  return price * 0.25;\n}\n";
export const OLD_TEST = { "tax is a quarter": "assert.equal(tax(8), 2)" };
export const SHOP = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/tax.js": TAX,
  ...tests("tax", "tax", OLD_TEST),
};

/** A fix, whose test fails an assertion on the old code. */
export const FIX = {
  tests: tests("tax", "tax", { ...OLD_TEST, "a refund has no tax": "assert.equal(tax(-8), 0)" }),
  source: { "src/tax.js": TAX.replace("  return", "  if (price < 0) return 0;\n  return") },
  verify: "node test/tax.test.js",
};

/** A new function, whose test does not load on the old code. */
export const FEATURE = {
  tests: tests("ship", "ship", {
    "shipping is free from 50": "assert.deepEqual([ship(10), ship(50)], [6, 0])",
  }),
  source: {
    "src/ship.js":
      "export function ship(total) {\n  if (total >= 50) return 0;\n  return 5 + total / 10;\n}\n",
  },
  verify: "node test/ship.test.js",
};
export const HOLLOW = {
  ...FEATURE,
  tests: tests("ship", "ship", { "shipping works": "ship(10)" }),
};

export function shop(files = {}, config = "testCommand: node --test\n") {
  return Scenario.create({ ...SHOP, ...files }, config);
}

export function start(repo, verify, ...flags) {
  repo.must("quick", "Change the shop", "--test-cmd", verify, "--risk", "low", ...flags);
  return repo;
}

/** Starts a plan with a low-risk task for each Verify. */
export function plan(repo, ...verifies) {
  const tasks = verifies.map(
    (verify, index) =>
      `\n## Task ${index + 1}: Step ${index + 1}\n\nCovers: none - example\nVerify: ` +
      `\`${verify}\`\nDone when: it passes\nRisk: low\n`,
  );
  const head =
    "# Plan: Shop\n\nStatus: approved\nSpec: none - example\nTest command: node --test\n";
  repo.write({ "docs/plan.md": head + tasks.join("") }).must("start", "docs/plan.md");
  return repo;
}

/** Red on `red` (by default the tests), then green on the tests and the source, then done. */
export function close(repo, id, { tests, source, red = tests }) {
  repo.write(red).must("test", id, "--expect", "fail");
  repo.write({ ...tests, ...source }).must("test", id, "--expect", "pass");
  repo.must("done", id);
  return repo;
}

/** A quick task, from start to a committed finish. */
export function oneTask(repo, task) {
  return close(start(repo, task.verify), 1, task).finish();
}

/** The same with test-first off, or with no source: there is no red. */
export function withoutRed(repo, verify, files, ...flags) {
  start(repo, verify, ...flags)
    .write(files)
    .must("test", 1, "--expect", "pass");
  repo.must("done", 1);
  return repo.finish();
}

/** Asserts the gate's blocks, its warnings and each task's proof at once. */
export function expectGate(repo, { blocks = [], warnings = [], proofs }, ...flags) {
  const verdict = repo.gate(...flags);
  const seen = {
    blocks: verdict.blocks,
    warnings: verdict.warnings,
    proofs: verdict.tasks.map(({ proof }) => proof),
  };
  expect(seen, JSON.stringify(verdict.findings, null, 1)).toEqual({ blocks, warnings, proofs });
  return verdict;
}

/** Every file's bytes and mode; with `stamps`, its time too, and what git and sp keep. */
export function contents(dir, { stamps = false } = {}) {
  return readdirSync(dir, { recursive: true })
    .filter((path) => stamps || !/^\.git[\\/]|^\.superpowers[\\/]local/.test(path))
    .sort()
    .map((path) => [path, lstatSync(join(dir, path))])
    .map(([path, stat]) => [
      path,
      stat.mode,
      stamps && stat.mtimeMs,
      stat.isFile() && readFileSync(join(dir, path), "latin1"),
    ]);
}

/** The task, with `code` at the end of its test files. */
export const withCode = (task, code) => ({
  ...task,
  tests: Object.fromEntries(
    Object.entries(task.tests).map(([path, text]) => [
      path,
      `import fs from "node:fs";\n${text}${code}\n`,
    ]),
  ),
});
