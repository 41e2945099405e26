import { expect, test } from "vitest";
import { isReplayed } from "../../src/ledger/rules/proofs.ts";
import {
  isCounted,
  isGreen,
  isRed,
  lastVerify,
  ownTests,
  pairedReds,
  verifyOf,
} from "../../src/ledger/rules/runs.ts";
import { BOTH, RULES, Story, TEST } from "../support/story.ts";

const TESTS_RAN = { counts: { passed: 1, failed: 0, skipped: 0 } };
const named = (...passed) => ({ ...TESTS_RAN, passed, namesEveryPass: true });

test.each([
  // expected, exit, outcome, matched: red, green, counts
  ["fail", 1, "failed", true, [true, false, true]],
  ["fail", 137, "unknown", true, [true, false, true]],
  ["fail", 1, "did-not-load", false, [true, false, true]],
  ["fail", 1, "failed", false, [false, false, false]],
  ["fail", 0, "failed", true, [false, false, false]],
  ["fail", null, "failed", true, [false, false, false]],
  ["fail", 5, "no-tests", true, [false, false, false]],
  ["fail", 127, "not-runnable", true, [false, false, false]],
  ["fail", 0, "passed", true, [false, false, false]],
  ["pass", 0, "passed", true, [false, true, true]],
  ["pass", 0, "passed", false, [false, false, false]],
  ["pass", 1, "passed", true, [false, false, false]],
  ["pass", 0, "no-tests", true, [false, false, false]],
  ["pass", 1, "failed", true, [true, false, false]],
])(
  "a run expected to %s that exits %s as %s (matched: %s)",
  (expected, exit, outcome, matched, result) => {
    const run = { expect: expected, exit, outcome, match: "x", found: matched ? ["x"] : ["y"] };
    expect([isRed(run), isGreen(run), isCounted(run)]).toEqual(result);
  },
);

test.each([
  ["the same command", (s) => s.red().green(), 1],
  ["a green that came first", (s) => s.green().red(), 0],
  ["no file changed", (s) => s.red(BOTH).green(BOTH), 0],
  ["a file that was only taken away", (s) => s.red(BOTH).green(TEST), 1],
  ["a run that is no red", (s) => s.red(TEST, { outcome: "no-tests" }).green(), 0],
  ["a run that is no green", (s) => s.red().green(BOTH, { outcome: "no-tests" }), 0],
  ["another command", (s) => s.red(TEST, { cmd: "false" }).green(BOTH, TESTS_RAN), 0],
  [
    "another command that passes one of its tests",
    (s) => s.red(TEST, { cmd: "x", failed: ["a", "b"] }).green(BOTH, named("b")),
    1,
  ],
  [
    "another command that passes other tests",
    (s) => s.red(TEST, { cmd: "x", failed: ["a"] }).green(BOTH, named("b")),
    0,
  ],
  [
    "another command that ran tests and names none",
    (s) => s.red(TEST, { cmd: "x", failed: ["a"] }).green(BOTH, TESTS_RAN),
    1,
  ],
  [
    "another command that shows no tests",
    (s) => s.red(TEST, { cmd: "x", failed: ["a"] }).green(),
    0,
  ],
  [
    "a match that the green meets",
    (s) => s.red(TEST, { outcome: "did-not-load", match: "a" }).green(BOTH, { found: ["a"] }),
    1,
  ],
  [
    "a match that neither meets",
    (s) => s.red(TEST, { outcome: "did-not-load", match: "a" }).green(),
    0,
  ],
])("which failing runs pair with a pass, given %s", (_, tell, pairs) => {
  expect(pairedReds(tell(new Story()).first)).toHaveLength(pairs);
});

test("runs from two worktrees with the same counter do not pair", () => {
  const story = new Story().red();
  story.clock--;
  expect(pairedReds(story.green().first)).toEqual([]);
});

test("a task with no Verify uses the command that last passed", () => {
  const story = new Story([{ verify: null }]);
  expect(verifyOf(story.first)).toBeNull();
  expect(verifyOf(story.green(BOTH, { cmd: "a" }).green(BOTH, { cmd: "b" }).red().first)).toBe("b");
});

test("a run from before a task was reopened, or from the same moment, is not its Verify", () => {
  const story = new Story().close().reopen();
  story.clock--;
  expect(lastVerify(story.green().first)).toBeUndefined();
  expect(lastVerify(story.green().green(BOTH, { cmd: "other" }).first).n).toBe(7);
});

test("only the latest proof counts, and only if it succeeded", () => {
  const after = (...proofs) =>
    isReplayed(proofs.reduce((story, proof) => story.prove(proof), new Story()).first, RULES);
  expect([after("proven"), after("weak"), after("exempt")]).toEqual([true, true, true]);
  expect([after(), after("not-checked"), after("proven", "proven", "failed")]).toEqual([
    false,
    false,
    false,
  ]);
});

test.each([
  ["no green", (s) => s.red(TEST, { failed: ["a"] }), []],
  [
    "those that went from red to green",
    (s) =>
      s
        .red(TEST, { failed: ["a", "gone"] })
        .red(TEST, { failed: ["a", "b"] })
        .green(BOTH, named("a", "b")),
    ["a", "b"],
  ],
  [
    "those that a red's match names",
    (s) =>
      s
        .red(TEST, { failed: ["fee: a", "old"], match: "fee", found: ["fee"] })
        .green(BOTH, { ...TESTS_RAN, match: "z", found: ["z"] }),
    ["fee: a"],
  ],
  [
    "those that the green's match names",
    (s) => s.green(BOTH, { ...named("fee: a", "b"), match: "fee", found: ["fee"] }),
    ["fee: a"],
  ],
  [
    "all of them, when the match is no name",
    (s) =>
      s
        .red(TEST, { failed: ["a"], match: "15 !== 22", found: ["15 !== 22"] })
        .green(BOTH, TESTS_RAN),
    ["a"],
  ],
  [
    "not one that only passed",
    (s) => s.red(TEST, { failed: ["a"] }).green(BOTH, named("a", "null")),
    ["a"],
  ],
])("a task's own tests: %s", (_, tell, tests) => {
  expect(ownTests(tell(new Story()).first)).toEqual(tests);
});
