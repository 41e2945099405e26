import { describe, expect, it } from "vitest";
import { readChunks, readRecording, readText, recordings } from "./recordings.ts";

const OUTCOMES = {
  passed: `*/pass */pass-* go/cached go/cover go/here go/some-match go/skip
    pytest/report-all tap/tape-pass junit/beside-report`,
  "did-not-load": `*/load */load-xml */syntax */missing */mixed */suite
    cargo/doc-load go/exits mocha/hook
    vitest/hook unittest/hook pytest/conftest pytest/load-id junit/pytest-load shell/node-load`,
  "no-tests": `*/skip */skip-* */empty */no-match */no-match-* */no-id */no-file-allowed
    go/none go/here-no-match go/no-subtest-v jest/no-file vitest/no-file mocha/no-file
    pytest/no-file unittest/no-file maven/no-method pytest/collect-only`,
  "not-runnable": "*/no-file */*-no-* */*-not-found shell/no-pytest pytest/bad-flag",
  unknown: "cargo/aborts shell/make-later-step vitest/coverage vitest/unhandled",
  failed: "*/*",
};

function expectedOutcome(name) {
  const matches = (glob) => new RegExp(`^${glob.replaceAll("*", ".*")}$`).test(name);
  return Object.keys(OUTCOMES).find((outcome) => OUTCOMES[outcome].split(/\s+/).some(matches));
}

const names = ({ failed }) => failed.map(({ name }) => name);
const causes = ({ failed }) => failed.map(({ cause }) => cause[0]).join("");

describe("the outcome of a real run", () => {
  it.each([...recordings.keys()].map((name) => [name, expectedOutcome(name)]))(
    "%s is %s",
    async (name, outcome) => {
      const reading = await readRecording(name);
      expect(reading.outcome).toBe(outcome);
      expect(reading.why.length > 0).toBe(outcome !== "passed");
      expect(reading.why.length).toBeLessThanOrEqual(6);
      expect(JSON.stringify(reading)).not.toMatch(/\/project|\/opt\/|\/home\/|\\u001b/);
      // The passing tests print "not ok 1 - printed", "FAILED ..." and the like.
      expect(names(reading).join()).not.toMatch(/printed|x\.py|x\.test|TestX/i);
    },
  );
});

describe("the names of tests", () => {
  const js = ["cart > adds", "cart > when empty > costs #0 (free)", "GET /api/users"];
  const under = (prefix, tests) => tests.map((name) => prefix + name);
  const each = (runner, variants, expected) =>
    variants.split(" ").map((name) => [`${runner}/${name}`, expected]);
  const python = ["test_adds", "TestCart::test_empty", "test_each[a - b]", "test_each[x.y::z]"];
  const long =
    "test_with_a_name_so_long_that_the_summary_line_has_no_room_left_for_any_message_at_all";

  it.each([
    ...each("node20", "fail direct spec", js),
    ...each("node24", "fail direct", js),
    ...each("shell", "npm-test make-test npm-or-true", js),
    ...each("shell", "pnpm-recursive turbo", under("test/fail.test.mjs > ", js)),
    ...each(
      "vitest",
      "fail verbose actions agent projects projects-colour v0 v1-verbose",
      under("test/fail.test.mjs > ", js),
    ),
    ...each("junit", "vitest", under("test/fail.test.mjs > ", js)),
    ...each("jest", "fail many verbose colour", under("test/fail.test.cjs > ", js)),
    ...each("mocha", "fail dot", js),
    ...each(
      "pytest",
      "fail fail-q fail-qq fail-v",
      under("tests/test_fail.py::", [...python, long]),
    ),
    ...each(
      "unittest",
      "fail fail-v python-3.8",
      under("unit.test_fail.CartTest.test_", ["adds", "doc", "each"]),
    ),
    ...each(
      "go",
      "fail fail-v many",
      under("example.com/shop/fail.", ["TestAdds", "TestTable/when_empty", "ExampleAdd"]),
    ),
    ...each("cargo", "fail", ["tests::adds", "refuses", "totals", "src/lib.rs - add"]),
    ...each("cargo", "quiet nocapture", ["tests::adds"]),
    ...each("maven", "fail fail-q", ["shop.FailTest.adds", "shop.FailTest.each(int)[1]"]),
    ...each("tap", "tape-fail", ["totals"]),
  ])("%s names each failed assertion", async (name, expected) => {
    // With no repository to vouch for them, unusual names would be masked.
    const { text, exit } = recordings.get(name);
    const { reading, unredacted } = await readChunks([text], exit);
    expect(names(name.startsWith("pytest") ? unredacted : reading).sort()).toEqual(
      expected.toSorted(),
    );
    expect(causes(reading)).toMatch(/^a+$/);
  });

  it("include an assertion that Mocha calls uncaught", async () => {
    const text = recordings
      .get("mocha/fail")
      .text.replaceAll(" AssertionError", " Uncaught AssertionError");
    expect(causes(await readText(text, 3))).toBe("aaa");
  });

  it("are the same in both reporters of node:test", async () => {
    for (const run of ["pass", "kinds", "hook", "mixed", "missing", "pass-noisy", "suite"]) {
      const [tap, spec] = await Promise.all([
        readRecording(`node20/${run}`),
        readRecording(`node24/${run}`),
      ]);
      expect({ ...spec, passed: spec.passed.sort(), why: [] }).toEqual({
        ...tap,
        passed: tap.passed.sort(),
        why: [],
      });
    }
  });

  it("are the names that the same tests pass under", async () => {
    expect((await readRecording("cargo/pass")).passed).toEqual(
      names(await readRecording("cargo/fail")),
    );
  });

  it("do not include a file that did not load", async () => {
    for (const runner of ["node20", "node24", "vitest", "jest", "pytest", "unittest"]) {
      expect(await readRecording(`${runner}/load`)).toMatchObject({
        failed: [],
        counts: { failed: 0 },
      });
    }
  });

  it("are left out where a test's own output makes Mocha's tree doubtful", async () => {
    expect(await readRecording("mocha/pass-noisy")).toMatchObject({
      passed: ["cart > adds"],
      namesEveryPass: false,
    });
  });

  it("may end in the name of a file", async () => {
    const text = recordings
      .get("node24/pass")
      .text.replace("GET /api/users", "classifies src/a.test.js");
    expect((await readText(text, 0)).passed).toContain("classifies src/a.test.js");
  });
});

it.each([
  ["node20/crash", "mcc"],
  ["node20/missing", "mmm"],
  ["node20/kinds", "aaacamm"],
  ["node24/twice", "mccaaa"],
  ["vitest/crash", "mcc"],
  ["vitest/kinds", "aaacaaaammaa"],
  ["jest/crash", "mcc"],
  ["jest/kinds", "aaacaaaammaa"],
  ["mocha/kinds", "aac"],
  ["pytest/crash", "mcc"],
  ["pytest/missing", "mmmmm"],
  ["pytest/kinds", "aaaacm"],
  ["pytest/doctest", "a"],
  ["pytest/tb-short", "aaaaammmmm"],
  ["pytest/tb-native", "aaaaammmmm"],
  ["pytest/report-skips", "aaaaa"],
  ["unittest/crash", "c"],
  ["go/crash", "c"],
  ["go/crash-v", "c"],
  ["go/slow", "c"],
  ["go/testify", "a"],
  ["cargo/kinds", "acacccca"],
  ["maven/junit4", "ac"],
  ["maven/v2", "aacm"],
  ["junit/pytest", "aaaaammmmmccc"],
  ["junit/node", "aaa"],
  ["tap/mocha", "aaa"],
  ["ava/files", "aacc"],
  ["bun/colour", "accaaa"],
  ["go-json/subtests", "ac"],
  ["gotestsum/subtests", "ac"],
  ["rspec/matchers", "aamaac"],
])("%s tells assertions (a) from missing names (m) and crashes (c): %s", async (name, expected) => {
  expect(causes(await readRecording(name))).toBe(expected);
});

it.each(["node20/crash", "vitest/crash", "jest/crash", "pytest/crash"])(
  "%s: an absent value is a crash when the code trips on it, and not the test",
  async (name) => {
    const { text, exit } = recordings.get(name);
    const inSource = text.replace(/tests?\/[\w.]+\.(\w+)(?=:\d)/g, "src/cart.$1");
    expect(causes(await readText(inSource, exit))).toBe("ccc");
  },
);

it.each([
  ["node20/pass", [3, 0, 1], 3],
  ["node24/pass", [3, 0, 1], 3],
  ["vitest/pass", [3, 0, 1], 0],
  ["vitest/verbose", [4, 3, 1], 4],
  ["jest/many", [4, 3, 1], 0],
  ["jest/verbose", [4, 3, 1], 4],
  ["mocha/pass", [3, 0, 1], 3],
  ["pytest/pass-q", [4, 0, 2], 0],
  ["pytest/pass-vs", [4, 0, 2], 4],
  ["unittest/pass-v", [2, 0, 1], 2],
  ["go/pass-v", [3, 0, 1], 3],
  ["cargo/pass", [4, 0, 1], 4],
  ["maven/v2", [2, 4, 2], 0],
  ["tap/tape-pass", [2, 0, 1], 2],
  ["junit/beside-report", [4, 0, 2], 0],
  ["jest/pass-agent", [1, 0, 0], 0],
  ["bun/pass-agent", [1, 0, 1], 0],
  ["bun/pass", [1, 0, 1], 1],
  ["ava/pass", [1, 0, 1], 1],
  ["go-json/pass", [3, 0, 1], 3],
  ["gotestsum/pass", [3, 0, 1], 0],
  ["nextest/pass", [1, 0, 1], 1],
  ["gradle/pass", [1, 0, 1], 1],
  ["rspec/pass", [1, 0, 1], 0],
  ["minitest/pass", [1, 0, 1], 0],
  ["minitest/kinds-v", [1, 3, 1], 1],
  ["phpunit/pass", [1, 0, 1], 0],
  ["exunit/pass", [1, 0, 1], 0],
  ["ctest/pass", [1, 0, 1], 1],
])("%s counts %j and names %i passes", async (name, [passed, failed, skipped], named) => {
  const reading = await readRecording(name);
  expect(reading.counts).toEqual({ passed, failed, skipped });
  expect(reading.passed).toHaveLength(named);
  expect(reading.namesEveryPass).toBe(named === passed);
});

it.each([
  ["node24/fail", "-1 !== 3"],
  [
    "node20/load",
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find module 'nope.mjs' imported from test/load.test.mjs",
  ],
  ["node20/hook", "no database"],
  ["jest/syntax", "SyntaxError: Unexpected end of input"],
  ["pytest/crash", "ValueError: boom"],
  ["go/load", "load/cart_test.go:5:32: undefined: Total"],
  ["cargo/load", "error[E0425]: cannot find function `total` in crate `shop`"],
  ["maven/load", "[ERROR] src/test/java/shop/LoadTest.java:[3,23] cannot find symbol"],
])("%s says why: %s", async (name, line) => {
  const { why } = await readRecording(name);
  expect(why).toContain(line);
  expect(why.join("\n")).not.toMatch(/^at /m);
});

describe("one test that asserts, one that crashes and one that calls a missing function", () => {
  const byName = ({ failed }) => Object.fromEntries(failed.map(({ name, cause }) => [name, cause]));
  const named = (pattern, missing = "missing") => {
    const nameOf = (title) =>
      pattern.replace("@", title).replace("^", title[0].toUpperCase() + title.slice(1));
    const causes = { caps: "assertion", refuses: "crash", ...(missing && { waives: missing }) };
    return Object.fromEntries(Object.entries(causes).map(([title, one]) => [nameOf(title), one]));
  };

  it.each([
    ["bun/kinds", named("test/fee.test.js > fee > @")],
    ["ava/kinds", named("@")],
    ["rspec/kinds", named("Fee @")],
    ["minitest/kinds", named("FeeTest#test_@")],
    ["phpunit/kinds", named("FeeTest::test^")],
    ["exunit/kinds", named("FeeTest > @")],
    // A compiler rejects a missing function. CTest's third program exits with an error instead.
    ["go-json/kinds", named("example.com/shop/fee.Test^", null)],
    ["gotestsum/kinds", named("fee.Test^", null)],
    ["gotestsum/kinds-names", named("fee.Test^", null)],
    ["nextest/kinds", named("@", null)],
    ["ctest/kinds", named("@", "assertion")],
    ["ctest/kinds-xml", named("@", "assertion")],
  ])("are told apart in %s", async (name, expected) => {
    const { text, exit, reports } = recordings.get(name);
    const { unredacted, reading } = await readChunks([text], exit, { reports });
    expect(byName(unredacted)).toEqual(expected);
    expect(reading.counts.failed).toBe(Object.keys(expected).length);
  });

  it.each([
    ["gradle/kinds", named("shop.FeeTest > @()")],
    ["bun/kinds-xml", named("fee > @")],
    ["rspec/kinds-xml", named("spec.fee_spec > Fee @")],
    ["phpunit/kinds-xml", named("FeeTest > test^")],
    ["gotestsum/kinds-xml", named("example.com/shop/fee > Test^", null)],
    ["nextest/kinds-xml", named("shop::fee > @", null)],
  ])("are told apart, and counted once, in the report of %s", async (name, expected) => {
    const { text, exit, reports } = recordings.get(name);
    for (const printed of [text, ""]) {
      const { unredacted, reading } = await readChunks([printed], exit, { reports });
      expect(byName(unredacted)).toEqual(expected);
      expect(reading.counts.failed).toBe(Object.keys(expected).length);
    }
  });

  it("are told apart in what Gradle prints", async () => {
    const { unredacted } = await readChunks([recordings.get("gradle/kinds").text], 1);
    expect(byName(unredacted)).toEqual(named("FeeTest > @()"));
  });

  it("are not a failed assertion under a formatter that names none of them", async () => {
    const totals = recordings
      .get("rspec/kinds")
      .text.replace(/^Failures:.*^Finished/ms, "Finished");
    expect((await readText(totals, 1)).outcome).toBe("unknown");
  });
});

describe("a report file", () => {
  const { reports } = recordings.get("gradle/pass");

  it("is added to what another runner printed", async () => {
    const printed = recordings.get("ava/kinds").text.replaceAll("daily", "weekly");
    expect(await readText(printed, 1, { reports })).toMatchObject({
      outcome: "failed",
      runners: ["ava", "junit"],
      counts: { passed: 2, failed: 3, skipped: 2 },
    });
  });

  it("does not vouch for printed tests that only match it in number", async () => {
    const reading = await readText(recordings.get("rspec/pass").text, 0, { reports });
    expect(reading).toMatchObject({ counts: { passed: 1 }, namesEveryPass: false });
  });

  it("gives no counts if another was cut off", async () => {
    const cutOff = recordings.get("gradle/kinds").reports[0].slice(0, 300);
    expect((await readText("", 1, { reports: [...reports, cutOff] })).counts).toBeNull();
  });
});

describe("output and exit code together", () => {
  const text = (...runs) => runs.map((run) => recordings.get(run).text).join("");

  it("adds up several runners in one command", async () => {
    expect(await readRecording("shell/several")).toMatchObject({
      outcome: "failed",
      runners: ["node:test", "pytest", "unittest", "mocha"],
      counts: { passed: 8, failed: 3, skipped: 3 },
    });
  });

  it("reads a run the same after any other runner", async () => {
    const runners = [
      "node20",
      "node24",
      "vitest",
      "jest",
      "mocha",
      "pytest",
      "unittest",
      "go",
      "cargo",
      "maven",
    ];
    for (const first of runners) {
      for (const second of runners) {
        const expected = await Promise.all(
          [`${first}/fail`, `${second}/fail`].map((run) => readRecording(run)),
        );
        const both = await readText(text(`${first}/fail`, `${second}/pass`, `${second}/fail`), 1);
        expect(both.failed, `${first}, ${second}`).toEqual(
          expected.flatMap(({ failed }) => failed),
        );
      }
    }
  });

  it("is no-tests only when no package ran any", async () => {
    expect((await readText(text("jest/no-file-allowed", "vitest/pass"), 0)).outcome).toBe("passed");
    expect((await readText(text("jest/no-file-allowed", "vitest/skip"), 0)).outcome).toBe(
      "no-tests",
    );
  });

  it("takes a whole failed run that a passing test prints for text", async () => {
    for (const printed of [
      "pytest/fail",
      "node20/fail",
      "go/fail",
      "tap/tape-fail",
      "junit/pytest",
    ]) {
      const output = text("vitest/pass").replace("FAILED tests/x.py::y", () => text(printed));
      expect(await readText(output, 0), printed).toMatchObject({
        outcome: "passed",
        runners: ["vitest"],
      });
    }
  });

  it("goes by the exit code when it knows no runner", async () => {
    expect(await readText("0 tests\nnot ok 1\nFAILED\n", 0)).toMatchObject({
      outcome: "passed",
      counts: null,
    });
    expect(await readText("one\n\ntwo", 3)).toMatchObject({
      outcome: "unknown",
      runners: [],
      why: ["one", "two"],
    });
  });

  it("reads Windows line ends", async () => {
    expect(await readText(text("pytest/fail").replaceAll("\n", "\r\n"), 1)).toEqual(
      await readRecording("pytest/fail"),
    );
  });

  it("stops naming passes after 50,000, and says so", async () => {
    const points = Array.from({ length: 50_001 }, (_, n) => `✔ t${n} (0.1ms)\n`).join("");
    const reading = await readText(`${points}ℹ pass 50001\nℹ duration_ms 1\n`, 0);
    expect(reading.passed).toHaveLength(50_000);
    expect(reading).toMatchObject({ namesEveryPass: false, counts: { passed: 50_001 } });
  });
});

it.each(["subtests", "subtests-v", "subtests-summary"])(
  "a pytest test has the cause of its failed subtests: %s",
  async (name) => {
    const { failed, passed } = await readRecording(`pytest/${name}`);
    expect(Object.fromEntries(failed.map(({ name, cause }) => [name, cause]))).toEqual({
      "test_s.py::TestA::test_asserts": "assertion",
      "test_s.py::TestA::test_bare": "assertion",
      "test_s.py::TestA::test_missing": "missing",
      "test_s.py::test_fix": "assertion",
      "test_s.py::test_fix_missing[a b]": "missing",
      "test_s.py::test_mixed": "assertion",
    });
    expect(passed).not.toContain("test_s.py::TestA::test_asserts");
  },
);
