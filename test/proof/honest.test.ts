import { expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { expectError } from "../support/checks.ts";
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

test(
  "a fix and a new function that share the suite are each proven, also after a squash, and " +
    "progress names them",
  () => {
    const repo = close(
      close(plan(shop(), "node --test", "node --test"), 1, FIX),
      2,
      FEATURE,
    ).finish();
    const { stdout, stderr } = repo.sp("gate", "--json");
    expect(JSON.parse(stdout).tasks.map(({ proof }) => proof)).toEqual(["proven", "proven"]);
    expect(stderr.split("\n").filter((line) => line.includes("node --test"))).toEqual([
      "sp: Task 1 and Task 2, on the old code: node --test",
      "sp: Changed functions (2 of 2 left), finding the tests that run them: node --test",
      "sp: Changed functions (1 of 2 left), trying a mutant in each test: node --test",
    ]);
  },
);

test(
  "of two tasks in one file, the second's few lines are found among the first's many, with no " +
    "commit between",
  () => {
    const many = Array.from(
      { length: 12 },
      (_, n) => `export const rate${n} = (price) => price * ${n} + 1;\n`,
    ).join("");
    const repo = plan(shop(), "node test/rates.test.js", FEATURE.verify);
    const first = tests("ship", "rate3", { "rate 3 triples": "assert.equal(rate3(1), 4)" })[
      "test/ship.test.js"
    ];
    close(repo, 1, { tests: { "test/rates.test.js": first }, source: { "src/ship.js": many } });
    close(repo, 2, { ...FEATURE, source: { "src/ship.js": many + FEATURE.source["src/ship.js"] } });
    // Only the first is blamed for the rates that no test runs.
    expectGate(repo.finish(), { blocks: ["untested-code"], proofs: ["failed", "proven"] });
  },
);

test("a task's mutants stay on its own lines when a later task adds similar ones", () => {
  const code = (name) => FEATURE.source["src/ship.js"].replace("ship", name);
  const post = tests("ship", "post", { posts: "assert.equal(post(10), 6)" })["test/ship.test.js"];
  const repo = close(plan(shop(), FEATURE.verify, "node test/post.test.js"), 1, HOLLOW).commit();
  const source = { "src/ship.js": `${code("post")}\n${code("ship")}\n${code("send")}` };
  close(repo, 2, { tests: { "test/post.test.js": post }, source }).finish();
  const [{ details }] = expectGate(repo, {
    blocks: ["mutants-survived"],
    warnings: ["untested-code"],
    proofs: ["failed", "partial"],
  }).findings;
  expect(new Set(details.map((line) => line.split(":")[1]))).toEqual(new Set(["7", "8"]));
});

test("a task that mends what an earlier one broke is weak, and passes", () => {
  const repo = plan(shop(), FIX.verify, "node test/big.test.js");
  const broken = {
    "src/tax.js": FIX.source["src/tax.js"].replace("price < 0", "price < 0 || price > 99"),
  };
  const big = tests("tax", "tax", { "a big price is taxed": "assert.equal(tax(400), 100)" })[
    "test/tax.test.js"
  ];
  close(repo, 1, { ...FIX, source: broken }).commit();
  close(repo, 2, { tests: { "test/big.test.js": big }, source: FIX.source });
  expectGate(repo.finish(), { warnings: ["weak-proof"], proofs: ["proven", "weak"] });
});

test("a task whose test a later task replaces is weak, and passes", () => {
  const repo = close(plan(shop(), FIX.verify, FIX.verify), 1, FIX).commit();
  const fee = tests("tax", "tax", { ...OLD_TEST, "a refund costs 1": "assert.equal(tax(-8), 1)" });
  close(repo, 2, {
    tests: fee,
    source: { "src/tax.js": FIX.source["src/tax.js"].replace("return 0", "return 1") },
  });
  expectGate(repo.finish(), { warnings: ["weak-proof"], proofs: ["weak", "proven"] });
});

test("a late fix to a reopened task is proven with it", () => {
  const repo = oneTask(shop(), FEATURE);
  repo.must("reopen", 1);
  const late = {
    "test/ship.test.js":
      `${repo.read("test/ship.test.js")}test("nothing ships free", () => ` +
      "assert.equal(ship(0), 0));\n",
  };
  close(repo, 1, {
    tests: late,
    source: {
      "src/ship.js": FEATURE.source["src/ship.js"].replace("total >= 50", "total >= 50 || !total"),
    },
  });
  expectGate(repo.finish(), { proofs: ["proven"] });
});

test.each([
  [
    "a refactor with test-first off",
    { "src/tax.js": TAX.replace("* 0.25", "/ 4") },
    ["--no-tdd", "a refactor"],
    ["exception"],
  ],
  [
    "a change to tests alone",
    tests("tax", "tax", { ...OLD_TEST, "no price, no tax": "assert.equal(tax(0), 0)" }),
    [],
    [],
  ],
])("%s needs no proof", (_, files, flags, warnings) => {
  expectGate(withoutRed(shop(), FIX.verify, files, ...flags), { warnings, proofs: ["exempt"] });
});

test("a task whose source changes only in comments needs no red", () => {
  const repo = start(shop(), FIX.verify).write({ "src/tax.js": `// A quarter.\n${TAX}` });
  repo.must("test", 1, "--expect", "pass");
  repo.must("prove", 1);
  repo.must("done", 1);
  expectGate(repo.finish(), { proofs: ["exempt"] });
});

test("a dependency bump and a docs change need no ledger, and cost one suite run", () => {
  const repo = shop().edit(
    "package.json",
    '"scripts"',
    '"dependencies": { "left": "2" }, "scripts"',
  );
  const ran = repo
    .write({ "package-lock.json": "{}\n", "README.md": "A shop\n" })
    .commit()
    .sp("gate");
  expect([ran.code, ran.stderr]).toEqual([0, "sp: The suite, on the new code: node --test\n"]);
});

test.skipIf(!posix)(
  "a move to a runner of the project's own, whose output no reader knows, passes",
  () => {
    const repo = shop({ Makefile: "node --test\n" }, "testCommand: sh Makefile\n");
    const plain = 'import { tax } from "../src/tax.js";\nif (tax(8) !== 2) process.exit(1);\n';
    const move = { Makefile: "node test/tax.test.js\n", "test/tax.test.js": plain };
    expectGate(withoutRed(repo, "sh Makefile", move), {
      warnings: ["tests-removed"],
      proofs: ["exempt"],
    });
  },
);

test("renamed, deleted and binary files go back with the rest, in a copy and in place", () => {
  const repo = shop({
    "src/old näme.js": TAX.replace("tax", "vat"),
    "src/gone/logo.bin": Buffer.from([0, 255, 1]),
  });
  const source = {
    ...FIX.source,
    "src/old näme.js": null,
    "src/new/vat.js": TAX.replace("tax", "vat"),
    "src/gone": null,
    "src/icon.bin": Buffer.from([0, 254]),
  };
  oneTask(repo, { ...FIX, source });
  for (const flags of [[], ["--in-place"]]) expectGate(repo, { proofs: ["proven"] }, ...flags);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a test that the change edits, and that failed as it was, is a warning", () => {
  const task = {
    ...FIX,
    tests: tests("tax", "tax", { "tax is half": "assert.equal(tax(8), 4)" }),
    source: { "src/tax.js": TAX.replace("25", "5") },
  };
  const { findings } = expectGate(oneTask(shop(), task), {
    warnings: ["old-tests-changed"],
    proofs: ["proven"],
  });
  expect(findings[0].message).toContain('"tax is a quarter"');
});

test("a package in a monorepo is proven in its own folder", () => {
  const files = Object.entries({
    ...SHOP,
    ".superpowers/config.yml": "testCommand: node --test\n",
  });
  const top = Scenario.empty(
    Object.fromEntries(files.map(([path, text]) => [`packages/my shop/${path}`, text])),
  ).commit();
  top.git("switch", "-qc", "work");
  const repo = oneTask(top.at("packages/my shop"), FEATURE);
  for (const flags of [[], ["--in-place"]]) expectGate(repo, { proofs: ["proven"] }, ...flags);
});

test("a script with bare assertions is proven by them", () => {
  const script =
    'import assert from "node:assert";\nimport { ship } from "../src/ship.js";\n' +
    "assert.equal(ship(10), 6);\n";
  expectGate(oneTask(shop(), { ...FEATURE, tests: { "test/ship.test.js": script } }), {
    proofs: ["proven"],
  });
});

test("sp prove stands in for a forgotten red, on uncommitted files that it leaves alone", () => {
  const repo = start(shop(), FEATURE.verify).write({ ...HOLLOW.tests, ...FEATURE.source });
  repo.must("test", 1, "--expect", "pass");
  const before = repo.git("status", "--porcelain");
  const refused = repo.sp("prove", 1);
  expect(refused.code).toBe(1);
  expect(refused.stdout).toMatch(
    /^Task 1: failed.*\n0 of 1 .*\n {2}src\/ship\.js:1-4 .*\n {4}- 3: /,
  );
  expect(refused.stdout).toContain("\n- mutants-survived: ");
  expectError(repo.sp("done", 1), 1, "sp prove 1");
  expect(repo.git("status", "--porcelain")).toBe(before);

  repo.write(FEATURE.tests).must("test", 1, "--expect", "pass");
  expect(repo.must("prove", 1).stdout).toContain("Next: `sp done 1`");
  repo.must("done", 1);
  expect(expectGate(repo.finish(), { proofs: ["proven"] }).tasks[0].testFirst).toBe("replayed");
  expect(repo.json("prove", 1)).toMatchObject({ id: 1, proof: "proven", findings: [] });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("sp prove works in a repository with no commit yet", () => {
  const repo = start(
    Scenario.empty({
      ".superpowers/config.yml": "tdd: true\n",
      "package.json": SHOP["package.json"],
    }),
    FEATURE.verify,
  );
  expect(repo.write({ ...FEATURE.tests, ...FEATURE.source }).json("prove", 1).proof).toBe("proven");
});
