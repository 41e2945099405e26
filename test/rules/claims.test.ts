import { expect, test } from "vitest";
import { classifier } from "../../src/languages/file-kinds.ts";
import { compareClaims, fileListMatcher, latestClaims } from "../../src/ledger/rules/claims.ts";
import { riskAssessor } from "../../src/ledger/rules/risk.ts";
import { summariser } from "../../src/ledger/summary.ts";
import { AS_BASE, DELETED, differences, matches } from "../../src/model/fingerprint.ts";
import { BOTH, RULES, Story, TEST } from "../support/story.ts";

test.each([
  ["b1:d1", "b1:d2", true],
  ["b1:d1", "b2:d1", true],
  ["b1", "b1:d1", true],
  ["b1:d1", "b2:d2", false],
  ["b1", "b2", false],
  [undefined, "b1", false],
  ["b1", undefined, false],
])("fingerprints %s and %s match: %s", (one, other, result) => {
  expect(matches(one, other)).toBe(result);
});

test("two file lists differ in every file that either one lacks", () => {
  expect(
    differences(
      Object.entries({ a: "1", b: "1", c: "1" }),
      Object.entries({ b: "1", c: "2", d: "1" }),
    ).sort(),
  ).toEqual(["a", "c", "d"]);
});

test.each([
  ["as claimed", { a: "b1:d1" }, { a: "b2:d1" }, {}, {}],
  ["edited, or new", { a: "b1:d1" }, { a: "b2:d2", b: "b3" }, {}, { a: "b2:d2", b: "b3" }],
  [
    "put back",
    { a: "b1:d1", b: "b2", c: DELETED },
    {},
    { a: "b0", c: "b0" },
    { a: "base", b: "base", c: "base" },
  ],
  ["claimed as put back", { a: AS_BASE }, {}, { a: "b0" }, {}],
  ["taken in by the base", { a: "b1:d1", c: "deleted" }, {}, { a: "b1" }, {}],
  ["renamed by the base", { a: "b1:d1" }, { b: "b2:d1" }, { b: "b0" }, {}],
  ["renamed again by the author", { a: "b1:d1" }, { b: "b1:d1" }, {}, { a: "base", b: "b1:d1" }],
  [
    "renamed once, not twice",
    { a: "b1:d1" },
    { b: "b2:d1", c: "b3:d1" },
    { b: "b0", c: "b0" },
    { c: "b3:d1" },
  ],
  [
    "moved to another file by the author",
    { a: "b1:d1" },
    { b: "b2:d1" },
    { a: "b0", b: "b0" },
    { a: "base", b: "b2:d1" },
  ],
  ["a new file swapped for another", { a: "b1" }, { b: "b2" }, {}, { a: "base", b: "b2" }],
])("open changes, when files are %s", (_, claimed, changed, atBase, open) => {
  const claims = new Map(
    Object.entries(claimed).map(([path, fingerprint]) => [path, { fingerprint }]),
  );
  const found = compareClaims(claims, Object.entries(changed), (paths) =>
    paths.map((path) => atBase[path]),
  );
  expect(Object.fromEntries(found.open)).toEqual(open);
  expect([...found.moved]).toEqual(atBase.b && !atBase.a ? [["a", "b"]] : []);
});

test("the latest claim on a file wins across works, and a deferral withdraws claims", () => {
  const early = new Story([{}, {}]).on(2).close({ a: "1", b: "1" }).on(1).close({ a: "2", c: "1" });
  const late = new Story([{}, {}], { id: "late", clock: 50 })
    .close({ b: "2" })
    .on(2)
    .close({ c: "2" })
    .reopen()
    .rule("defer");
  const claims = [...latestClaims([late.work, early.work])].map(([path, claim]) => [
    path,
    claim.fingerprint,
    claim.work.id,
    claim.task.id,
  ]);
  expect(claims).toEqual([
    ["a", "2", "w", 1],
    ["b", "2", "late", 1],
    ["c", "1", "w", 1],
  ]);
});

test("Files: takes paths as typed, folders and globs", () => {
  const isListed = fileListMatcher([
    "./src/a.js",
    "lib/",
    "app/[id].ts",
    "test/*.js",
    "../up",
    "x/./y",
  ]);
  const yes = ["src/a.js", "lib/deep/b.js", "app/[id].ts", "test/c.js", "../up", "x/./y"];
  expect([...yes, "src/b.js", "library/b.js", "app/i.ts"].filter(isListed)).toEqual(yes);
});

test("risk only rises: by riskPaths, and by a file that a high-risk task claimed before", () => {
  const story = new Story([
    { risk: "low" },
    { risk: "low" },
    { risk: "low" },
    { risk: "high" },
    { risk: "low" },
  ]);
  story
    .close({ shared: "1", "db/x": "1" })
    .on(2)
    .close({ "auth/x": "1", shared: "2" })
    .on(3)
    .close({ shared: "3", other: "1" });
  const { work } = story;
  const assess = riskAssessor([work], {
    ...RULES,
    riskPaths: { auth: "high", "db/**": "normal", "**": "low" },
  });
  expect(work.tasks.map((task) => assess(task))).toEqual([
    { risk: "normal", because: "db/x is under riskPaths db/**" },
    { risk: "high", because: "auth/x is under riskPaths auth" },
    { risk: "high", because: "a high-risk task claimed shared" },
    { risk: "high", because: null },
    { risk: "low", because: null },
  ]);
  expect([["other"], ["db/x"]].map((paths) => assess(work.tasks[4], paths).risk)).toEqual([
    "high",
    "normal",
  ]);
});

test("a file stays high risk after its task is deferred, for the tasks that close later", () => {
  const story = new Story([{ risk: "low" }, { risk: "high" }, { risk: "low" }])
    .close({ a: "1" })
    .on(2)
    .close({ a: "2" });
  const { work } = story.reopen().rule("defer").on(3).close({ a: "3" });
  expect(work.tasks.map((task) => riskAssessor([work], RULES)(task).risk)).toEqual([
    "low",
    "high",
    "high",
  ]);
});

test.each([
  [
    "source",
    "src/a.ts lib/license.js src/contest.py src/testing.go app/setup.py src/ab-test.js " +
      "lib/test-runner.js app/ab_test.py src/abTest/a.js Sources/App/SpeedTest.swift " +
      "src/build.rs " +
      "okio/src/commonMain/kotlin/a/test/A.kt src/docs/render.js site/app.js " +
      "src/spec/openapi.yml src/app.config.ts data/words.txt src/main/java/x/test/A.java",
  ],
  [
    "test",
    "test/a.js a.test.tsx pkg/a_test.go tests/data/a.md test_a.py src/tests.rs " +
      "src/test/java/ATest.java x/testdata/a x/__snapshots__/a.snap " +
      "okio/src/nonWasmTest/kotlin/A.kt app/src/androidTest/java/A.kt db/db_test.cc " +
      "util/testutil.h Shop.UnitTests/Fee.cs Tests/AppTests/A.swift AppUITests/A.swift " +
      "spec/a_spec.rb spec/fixtures/a.json features/a.feature src/Cart/Tests/ATest.php " +
      "test/a_test.exs integration_test/a.dart cypress/support/a.js src/a.cy.ts " +
      "src/test-utils/loan.js pkg/a/fixtures/a.json fee-test.js test/golden/a.png",
  ],
  [
    "support",
    "vendor/x/y.go node_modules package.json tests/conftest.py " +
      "Makefile .superpowers/config.yml go.sum " +
      "Cargo.lock pom.xml vitest.config.ts " +
      ".github/workflows/a.yml requirements-dev.txt docs/conf.py build.rs setup.py " +
      "mix.lock pubspec.yaml Package.resolved src/A/A.csproj a.gemspec .terraform.lock.hcl " +
      "web/.eslintrc.cjs phpunit.xml.dist cmake/a.cmake examples/a.py " +
      "A.xcodeproj/project.pbxproj script/release tools/build-docs.py completions/a.fish",
  ],
  [
    "ignored",
    "README.md LICENSE img/a.png docs/a.yml src/notes.MD test/README.md " +
      ".superpowers/ledger/x/events.jsonl .superpowers/sdd/a.js a/__pycache__/a.pyc",
  ],
])("%s files", (kind, paths) => {
  expect(paths.split(" ").filter((path) => classifier(RULES)(path) !== kind)).toEqual([]);
});

test("a team's own globs come first", () => {
  const kindOf = classifier({
    docsDir: "./papers/",
    paths: { tests: ["checks/"], support: ["*.gen.ts"], ignore: ["tests/old"] },
  });
  expect(
    ["checks/a.md", "src/a.gen.ts", "tests/old/a.js", "papers/a.tex", "notes/a.tex"].map(kindOf),
  ).toEqual(["test", "support", "ignored", "ignored", "source"]);
});

function summary(story, rules = RULES) {
  const { work } = story;
  return summariser([work], rules)(work, work.tasks[0]);
}

test("a task's summary", () => {
  const content = { ...BOTH, "src/b.js": "1", Makefile: "1", "a.md": "1" };
  const story = new Story([{ files: ["src/a.js"], covers: ["R1"], testFirstReason: "unused" }]).red(
    TEST,
    {
      failed: ["a"],
    },
  );
  story
    .green(content, { passed: ["a"] })
    .review("changes")
    .review("changes")
    .review("approve", { by: "user" })
    .done(content)
    .rule("accept-mutants");
  expect(summary(story)).toEqual({
    ...{
      work: "w",
      id: 1,
      title: "Do it",
      status: "done",
      risk: "normal",
      covers: ["R1"],
      verify: "verify",
    },
    files: { source: ["src/a.js", "src/b.js"], test: ["test/a.test.js"], support: ["Makefile"] },
    ...{ unlisted: ["src/b.js"], ownTests: ["a"], testFirst: "test-first", testFirstReason: null },
    ...{
      review: { approved: true, by: "user", rounds: 3, accepted: null },
      deferred: null,
      mutantsAccepted: "why accept-mutants",
    },
  });
  expect(summary(new Story().review("changes").rule("accept", "user").done())).toMatchObject({
    ...{ unlisted: [], deferred: null, mutantsAccepted: null, testFirst: "missing" },
    review: { approved: false, accepted: "why accept" },
  });
  expect(summary(new Story().rule("defer"))).toMatchObject({
    deferred: "why defer",
    review: null,
    testFirst: "no-source",
  });
  expect(summary(new Story().prove("weak").done()).testFirst).toBe("replayed");
  expect(summary(new Story().close(), { ...RULES, tdd: false }).testFirst).toBe("off");
  expect(summary(new Story([{ testFirst: false, testFirstReason: "data" }]).close())).toMatchObject(
    {
      testFirst: "off",
      testFirstReason: "data",
    },
  );
});
