import { describe, expect, test } from "vitest";
import { planRuns } from "../../src/gate/plan.ts";
import { judgeTrial } from "../../src/gate/rules/proof.ts";
import { judgeRuns } from "../../src/gate/rules/runs.ts";
import { summariser } from "../../src/ledger/summary.ts";
import { fateOf } from "../../src/proof/mutant-status.ts";
import { BOTH, RULES, Story, TEST, treeOf } from "../support/story.ts";

const counts = (passed, failed = 0) => ({ passed, failed, skipped: 0 });
const QUIET = {
  counts: null,
  ms: 5,
  why: [],
  showsTests: true,
  asserts: false,
  crashes: false,
  failed: [],
  passed: [],
  skipped: [],
  namesEveryPass: false,
  inBuild: false,
  lacks: null,
};
const seen = (outcome, more) => ({ ...QUIET, outcome, ...more });
const PASSED = seen("passed", { counts: counts(2) });
const UNLOADED = seen("did-not-load", { why: ["why"] });
/** A run in which these tests failed: "name" an assertion, or "name:cause". */
const failing = (tests, more) => {
  const failed = tests
    .split(" ")
    .map((one) => ({ name: one.split(":")[0], cause: one.split(":")[1] ?? "assertion" }));
  return seen("failed", {
    failed,
    asserts: failed.some(({ cause }) => cause === "assertion"),
    why: ["why"],
    ...more,
  });
};

function factsOf(
  stories,
  {
    open,
    testCommand = "suite",
    changes = ["src/a.js", "src/b.js", "test/a.test.js"],
    ...more
  } = {},
) {
  const works = stories.map((story) => story.work);
  const config = { ...RULES, testCommand };
  const kindOf = (path) => ({ src: "source", test: "test" })[path.split("/")[0]] ?? "support";
  return {
    ...{ base: { name: "main" }, config, proposed: null, tree: treeOf(works, open) },
    checkout: { changes: changes.map((path) => ({ path, kind: kindOf(path) })) },
    tasks: works.flatMap((work) => work.tasks.map((task) => summariser(works, config)(work, task))),
    ...more,
  };
}
const named = (name, passed = 2) => ({
  passed: [name],
  namesEveryPass: true,
  counts: counts(passed),
});
const withOwn = (story, name, content = BOTH, passed = 2) =>
  story
    .red({}, { failed: [name] })
    .green(content, named(name, passed))
    .done(content);
const trialsOf = (...args) => planRuns(factsOf(...args), {}).trials;

describe("the plan", () => {
  const two = (options) =>
    new Story([{}, { verify: "second" }], options).close().on(2).close({ "src/b.js": "b" });

  test("has each command once, suites first, and shards share them out", () => {
    const facts = factsOf([two({ plan: { testCommand: "verify" } }).finish()], {
      proposed: { testCommand: "new" },
    });
    expect(planRuns(facts, {})).toMatchObject({
      commands: ["suite", "new", "verify", "second"],
      suites: ["suite", "new", "verify"],
      controlOnly: false,
    });
    const share = (index) => planRuns(facts, { shard: { index, count: 3 } });
    expect(
      [1, 2, 3].map((index) => [share(index).commands, share(index).trials.map(({ id }) => id)]),
    ).toEqual([
      [["suite", "second"], [2]],
      [["new"], []],
      [["verify"], [1]],
    ]);
  });

  test("runs the finish's command where there is no other suite, or to see whether it runs tests", () => {
    const finished = (fields, plan) =>
      new Story([{}], { plan }).close().finish({ cmd: "mine", ...fields });
    const plan = (story, more, scope = {}) => planRuns(factsOf([story], more), scope);
    const counted = { counts: counts(1) };
    expect(plan(finished(counted, { testCommand: null }), { testCommand: null }).suites).toEqual([
      "mine",
    ]);
    expect(plan(finished(counted), { proposed: { problem: "unreadable" } }).commands).toEqual([
      "suite",
      "verify",
    ]);
    expect(plan(finished())).toMatchObject({
      commands: ["suite", "verify", "mine"],
      suites: ["suite"],
    });
    expect(plan(finished(), {}, { queue: true })).toMatchObject({
      commands: ["suite", "verify"],
      controlOnly: true,
    });
  });

  test("leaves out open tasks, those with no Verify, and the suite of work that was set aside", () => {
    const story = new Story([{ verify: null }, {}], { plan: { testCommand: "theirs" } })
      .done()
      .add({ type: "abandon", reason: "no" });
    expect(planRuns(factsOf([story]), {})).toEqual({
      commands: ["suite"],
      suites: ["suite"],
      trials: [],
      controlOnly: false,
    });
  });

  test("says all that the ledger does of a task", () => {
    expect(trialsOf([withOwn(new Story(), "a").rule("accept-mutants")])).toEqual([
      {
        ...{
          work: "w",
          id: 1,
          handle: "1",
          command: "verify",
          isOpen: false,
          exemption: null,
          claimsRed: true,
          isReplayed: false,
        },
        source: [{ path: "src/a.js", found: null, left: "s1", isShared: false }],
        tests: [{ path: "test/a.test.js", found: null, left: "t1", isShared: false }],
        ...{
          own: ["a"],
          coOwned: [],
          ownIsCertain: true,
          owned: new Set(["a"]),
          sharesVerify: false,
          mayMend: false,
        },
        ...{
          testsClaimedSince: false,
          testsHandedOn: false,
          editedTests: [],
          lostTests: [],
          passedThen: 2,
        },
        mutantsAccepted: "why accept-mutants",
      },
    ]);
    expect(trialsOf([new Story().prove("proven").done()])).toMatchObject([
      { claimsRed: false, isReplayed: true, ownIsCertain: false, passedThen: 0 },
    ]);
    expect(trialsOf([new Story().close()])).toMatchObject([{ ownIsCertain: false, passedThen: 0 }]);
  });

  test("knows which tasks share files and commands, and in what order", () => {
    const story = withOwn(new Story([{}, {}, {}]).on(2), "b", { ...BOTH, "test/b.test.js": "b" });
    withOwn(
      story.on(1),
      "a",
      { "src/a.js": "s2:diff", "src/b.js": "b", "test/a.test.js": "t2" },
      5,
    );
    story.on(3).green({}, named("c", 7)).done({});
    const changes = ["src/a.js", "src/b.js", "test/a.test.js", "test/b.test.js"];
    const [one, two, three] = trialsOf([story], { changes });
    expect(one).toMatchObject({
      mayMend: true,
      sharesVerify: true,
      testsClaimedSince: false,
      testsHandedOn: false,
      passedThen: 7,
    });
    expect(one.source[0]).toEqual({ path: "src/a.js", found: "s1", left: "s2", isShared: true });
    expect(two).toMatchObject({
      mayMend: false,
      testsClaimedSince: true,
      testsHandedOn: true,
      owned: new Set(["a", "b"]),
    });
    expect(two.source).toEqual([{ path: "src/a.js", found: null, left: "s1", isShared: true }]);
    expect(three.exemption).toBe("it changes no source");
  });

  test("a test is shared, or handed on, only with a task that has source", () => {
    const pair = (second) => trialsOf([second(withOwn(new Story([{}, {}]), "a").on(2))])[0];
    const both = { "src/b.js": "b", "test/a.test.js": "t2" };
    expect(pair((story) => withOwn(story, "a", both))).toMatchObject({
      coOwned: ["a"],
      testsHandedOn: true,
    });
    expect(pair((story) => withOwn(story, "a", { "test/a.test.js": "t2" }))).toMatchObject({
      coOwned: [],
      testsHandedOn: false,
    });
    expect(pair((story) => story.close(both))).toMatchObject({ coOwned: [], testsHandedOn: false });
  });

  test("follows a file that the base renamed, or a later task did", () => {
    const facts = factsOf([new Story().close()], { changes: ["src/b.js"] });
    facts.tree.moved.set("src/a.js", "src/b.js");
    expect(planRuns(facts, {}).trials[0].source).toMatchObject([{ path: "src/b.js", left: "s1" }]);
    const after = (first, second) =>
      trialsOf([new Story([{}, {}]).close(first).on(2).close(second)])[0].source.map(
        ({ path }) => path,
      );
    expect(after(BOTH, { "src/a.js": "base", "src/b.js": "s1:diff" })).toEqual(["src/b.js"]);
    expect(after(BOTH, { "src/b.js": "s1" })).toEqual(["src/a.js"]);
    expect(after({ "src/a.js": "deleted" }, { "src/b.js": "deleted" })).toEqual(["src/a.js"]);
  });

  test("takes the latest green of the same Verify, whichever task's it is", () => {
    const story = withOwn(
      withOwn(new Story([{}, {}, { verify: "other" }]).on(2), "b", TEST, 3).on(1),
      "a",
      BOTH,
      4,
    );
    story
      .on(3)
      .green({}, { ...named("c", 9), cmd: "other" })
      .done({ "src/b.js": "b" });
    expect(trialsOf([story])).toMatchObject([
      { passedThen: 4, sharesVerify: false },
      { passedThen: 4 },
      { passedThen: 9 },
    ]);
  });

  test("follows a reopened task, and tells works apart", () => {
    const first = new Story([{}, {}])
      .close()
      .on(2)
      .close({ "test/b.test.js": "b" })
      .on(1)
      .reopen()
      .close({ "src/a.js": "s2" });
    const second = new Story([{ testFirst: false }], { id: "x", clock: 50 }).close({
      "src/b.js": "b",
    });
    const [one, , other] = trialsOf([first, second]);
    expect(one).toMatchObject({
      handle: "1 --work w",
      testsClaimedSince: false,
      source: [{ found: null, left: "s2", isShared: false }],
    });
    expect(other).toMatchObject({
      handle: "1 --work x",
      exemption: "test-first is off",
      source: [{ path: "src/b.js" }],
    });
    expect(trialsOf([first], { changes: [] })[0]).toMatchObject({
      exemption: "its source is no longer part of the change",
      tests: [],
    });
  });

  test.each([
    ["t2", []],
    ["deleted", ["test/a.test.js"]],
    ["base", ["test/a.test.js"]],
  ])("sees a test file that is now %s", (now, lostTests) => {
    const open = { "test/a.test.js": now, "src/a.js": "deleted" };
    expect(trialsOf([new Story().close()], { open })).toMatchObject([
      { editedTests: ["test/a.test.js"], lostTests },
    ]);
  });
});

const TRIAL = {
  ...{
    work: "w",
    id: 1,
    handle: "1",
    command: "verify",
    isOpen: false,
    exemption: null,
    isReplayed: false,
  },
  ...{
    tests: [{ path: "test/a.test.js" }],
    own: [],
    coOwned: [],
    ownIsCertain: false,
    owned: new Set(["a", "b", "theirs"]),
  },
  ...{ sharesVerify: false, mayMend: false, testsClaimedSince: false, testsHandedOn: false },
  ...{ editedTests: [], lostTests: [], passedThen: 0, mutantsAccepted: null },
};
const EDITED = { editedTests: ["test/a.test.js"] };
const mutantsOf = (fates) =>
  fates
    .split(" ")
    .filter(Boolean)
    .map((fate, index) => ({
      path: "src/a.js",
      line: index + 1,
      more: index,
      from: "x",
      to: "y",
      fate,
    }));

function judge({
  trial,
  control = PASSED,
  old = UNLOADED,
  fates = "",
  controlOnly = false,
  ...tried
}) {
  const own = {
    work: "w",
    id: 1,
    mutants: mutantsOf(fates),
    isInert: false,
    runsOtherCode: false,
    ...tried,
  };
  const trials = [{ work: "x", id: 1, isInert: true }, { work: "w", id: 2, isInert: true }, own];
  return judgeTrial(
    { ...TRIAL, ...trial },
    control ? { command: "verify", control, old, trials } : undefined,
    controlOnly,
  );
}

/** Each case gives its proof and its findings in short; the snapshot holds every word. */
function each(cases) {
  test.each(cases)("%s", (_, given, expected) => {
    const judgement = judge(given);
    expect(
      [judgement.proof, ...judgement.findings.map(({ level, rule }) => `${level} ${rule}`)].join(
        ", ",
      ),
    ).toBe(expected);
    expect(JSON.stringify(judgement)).toMatchSnapshot();
  });
}

describe("a task's Verify as it is", () => {
  const [gone, fails, unrun] = [
    "failed, block no-tests-ran",
    "failed, block verify-failed",
    "not-checked, block not-checked",
  ];
  const later = { testsClaimedSince: true, handle: "1 --work w" };
  const exempt = { exemption: "why not" };
  const [both, certain] = [
    { ...exempt, own: ["a", "b"] },
    { ...exempt, own: ["a", "b"], ownIsCertain: true },
  ];
  const naming = (...passed) => ({ ...PASSED, namesEveryPass: true, passed });
  // biome-ignore format: a table
  each([
    ["has no result", { control: null }, unrun],
    ["fails", { control: failing("a b") }, fails],
    ["does not load", { control: UNLOADED }, fails],
    ["hangs", { control: seen("timed-out", { why: ["why"] }) }, fails],
    ["cannot start", { control: seen("not-runnable", { why: ["why"] }) }, unrun],
    ["needs what the copy lacks", { control: failing("a", { lacks: "../lib" }) }, unrun],
    ["runs no test", { control: seen("no-tests", { why: ["why"] }) }, gone],
    ["cannot start after a later task", { trial: later, control: seen("not-runnable") }, unrun],
    ["runs no test after a later task", { trial: later, control: seen("no-tests") }, gone],
    ["fails after a later task", { trial: later, control: UNLOADED }, fails],
    ["has no result after a later task", { trial: later, control: null }, unrun],
    ["skips a test that a later task took over", { trial: { ...exempt, own: ["a"], testsHandedOn: true }, control: { ...PASSED, skipped: ["a"] } }, gone],
    ["follows a build that failed", { control: seen("no-tests", { inBuild: true }) }, fails],
    ["follows a build that failed after its own tests passed", { control: seen("passed", { inBuild: true }) }, fails],
    ["has lost its test file", { trial: { ...EDITED, lostTests: ["test/a.test.js"] }, control: UNLOADED }, gone],
    ["has lost it in a merge queue", { trial: { lostTests: ["test/a.test.js"] }, controlOnly: true }, "not-checked"],
    ["still passes its own tests", { trial: certain, control: naming("a", "b") }, "exempt"],
    ["lacks one of them", { trial: certain, control: naming("a") }, gone],
    ["lacks one, before the task has closed", { trial: { ...certain, isOpen: true }, control: naming("a") }, gone],
    ["lacks one that a later task may have taken", { trial: { ...certain, testsClaimedSince: true }, control: naming("a") }, "exempt"],
    ["lacks all, whatever came later", { trial: { ...certain, testsClaimedSince: true }, control: naming() }, gone],
    ["lacks names that its green never gave", { trial: both, control: naming() }, "exempt"],
    ["lacks those after an edit", { trial: { ...both, ...EDITED }, control: naming() }, gone],
    ["names no pass", { trial: certain }, "exempt"],
    ["names a skip", { trial: both, control: { ...PASSED, skipped: ["a"] } }, gone],
    ["runs fewer tests after an edit", { trial: { ...exempt, ...EDITED, passedThen: 3 } }, gone],
    ["runs as many after an edit", { trial: { ...exempt, ...EDITED, passedThen: 2 } }, "exempt"],
    ["runs fewer with no edit", { trial: { ...exempt, passedThen: 3 } }, "exempt"],
    ["gives no numbers after an edit", { trial: { ...exempt, ...EDITED, passedThen: 3 }, control: seen("passed") }, "exempt"],
  ]);
});

describe("on the old code", () => {
  const blocked = "failed, block passes-without-change";
  const [own, fates] = [{ own: ["a"] }, "caught"];
  const uncounted = { control: seen("passed") };
  const replaced = {
    trial: { own: ["a", "b"], ownIsCertain: true, testsHandedOn: true },
    control: { ...PASSED, namesEveryPass: true, passed: ["a"] },
  };
  const others = failing("theirs", { counts: counts(1, 1) });
  // biome-ignore format: a table
  each([
    ["there is no result", { old: null }, "not-checked, warn not-checked"],
    ["there is none for this task", { id: 3 }, "not-checked, warn not-checked"],
    ["only comments differ", { old: PASSED, isInert: true }, "exempt"],
    ["other code ran", { old: PASSED, runsOtherCode: true }, "not-checked, warn not-checked"],
    ["an own test fails", { trial: { ...own, sharesVerify: true }, old: failing("x a") }, "proven"],
    ["own tests crash", { trial: { own: ["a", "b", "c"] }, old: failing("a:crash b:crash c:crash") }, "proven"],
    ["an own test lacks a name", { trial: own, old: failing("a:missing x"), fates }, "proven"],
    ["tests fail, and none is known as its own", { old: failing("x y z") }, "proven"],
    ["the same with a shared Verify", { trial: { sharesVerify: true }, old: failing("x") }, "weak"],
    ["a test with no name fails", { old: seen("failed") }, "proven"],
    ["a bare assertion fails", { old: seen("unknown", { asserts: true }) }, "proven"],
    ["an unknown runner fails", { old: seen("unknown", { showsTests: false }), fates }, "proven"],
    ["a step after the tests fails", { old: seen("unknown", { counts: counts(2) }), fates }, "proven"],
    ["a script does not load", { old: seen("did-not-load", { showsTests: false }), fates }, "proven"],
    ["everything passes", { old: PASSED }, blocked],
    ["everything passes, for an open task with no test file", { trial: { isOpen: true, tests: [] }, old: seen("passed") }, blocked],
    ["everything passes, with numbers only there", { ...uncounted, old: PASSED }, blocked],
    ["fewer tests run", { old: seen("passed", { counts: counts(1) }), fates }, "proven"],
    ["its own tests pass while others fail", { trial: own, old: failing("x", { passed: ["a"] }) }, blocked],
    ["the same after sp prove", { trial: { ...own, isReplayed: true }, old: failing("x", { passed: ["a"] }) }, "proven"],
    ["only one of them is seen to pass", { trial: { own: ["a", "b"] }, old: { ...UNLOADED, passed: ["a"] }, fates }, "proven"],
    ["all tests run, and only another task's fail", { trial: own, old: others }, blocked],
    ["the same after that task took over its file", { trial: { ...own, testsHandedOn: true }, old: others, fates }, "weak"],
    ["a later task replaced its test", { ...replaced, old: UNLOADED, fates: "survived survived survived" }, "weak, warn mutants-survived"],
    ["a later task kept it", { ...replaced, control: { ...replaced.control, passed: ["a", "b"] }, old: UNLOADED, fates }, "proven"],
    ["a later task kept it, and it passes", { ...replaced, trial: { ...own, testsHandedOn: true }, old: { ...others, passed: ["a"] } }, blocked],
    ["a later task has its file, and not all tests ran", { trial: { ...own, testsHandedOn: true }, old: failing("theirs"), fates }, "proven"],
    ["a test that it shares fails", { trial: { ...own, coOwned: ["a"] }, old: failing("a theirs"), fates: "survived survived survived" }, "failed, block mutants-survived"],
    ["a test that it shares fails, and its other one passes", { trial: { own: ["a", "b"], coOwned: ["a"] }, old: failing("a", { passed: ["b"] }) }, blocked],
    ["another task's fail, and some do not run", { old: failing("theirs", { counts: counts(0, 1) }), fates }, "proven"],
    ["another task's fail, and one lacks a name", { old: failing("theirs x:missing", { counts: counts(0, 2) }), fates }, "proven"],
    ["everything passes, but it may be mending", { trial: { mayMend: true }, old: PASSED, fates }, "weak"],
    ["a test that may be its own, renamed, fails", { trial: own, old: failing("x"), fates }, "weak"],
    ["survivors then only warn", { trial: own, old: failing("x"), fates: "survived survived survived" }, "weak, warn mutants-survived"],
    ["unless its tests were edited", { trial: { ...own, ...EDITED }, old: failing("x"), fates: "survived survived survived" }, "failed, block mutants-survived"],
    ["a test that is surely not its own fails", { trial: { ...own, ownIsCertain: true }, old: failing("x"), fates }, "proven"],
    ["the build fails", { old: { ...failing("x"), inBuild: true }, fates }, "proven"],
    ["the build fails, and there is no mutant", { old: { ...UNLOADED, inBuild: true } }, "not-checked, warn not-checked"],
    ["it hangs", { old: seen("timed-out"), fates }, "proven"],
    ["it hangs, and there is no mutant", { old: seen("timed-out") }, "not-checked, warn not-checked"],
    ["it hangs, and mutants survive", { old: seen("timed-out"), fates: "survived survived survived" }, "weak, warn mutants-survived"],
    ["with no numbers, an edited test no longer fails", { ...uncounted, trial: { own: ["a", "b"], ...EDITED }, old: failing("a x") }, "failed, block no-tests-ran"],
    ["with no numbers, edited tests still fail", { ...uncounted, trial: { ...own, ...EDITED }, old: failing("a x") }, "proven"],
    ["with no numbers and no edit, one failure is enough", { ...uncounted, trial: { own: ["a", "b"] }, old: failing("a") }, "proven"],
  ]);
});

describe("on mutants", () => {
  const warned = "weak, warn mutants-survived";
  const edited = { trial: EDITED, control: seen("passed") };
  // biome-ignore format: a table
  each([
    ["one is caught", { fates: "survived survived survived caught" }, "proven"],
    ["one fails the Verify for no known reason", { fates: "survived noticed" }, "weak"],
    ["three survive", { fates: "void survived survived survived" }, "failed, block mutants-survived"],
    ["two survive", { fates: "survived void survived" }, warned],
    ["none can be tried", { fates: "void" }, warned],
    ["only older tests catch one", { fates: "caught-by-older survived survived survived" }, warned],
    ["the survivors were accepted", { trial: { mutantsAccepted: "by eye" }, fates: "survived survived survived" }, "weak, warn exception"],
    ["edited tests that give no numbers notice nothing", { ...edited, fates: "survived" }, "failed, block no-tests-ran"],
    ["they catch one", { ...edited, fates: "survived caught" }, "proven"],
    ["they notice one", { ...edited, fates: "survived noticed" }, "weak"],
    ["they had none to notice", edited, warned],
  ]);

  const authorOf = (name) => ({ written: "task", shared: "either" })[name] ?? "other";
  // biome-ignore format: a table
  test.each([
    ["survived", PASSED],
    ["void", { ...failing("a"), inBuild: true }],
    ["void", failing("a", { outcome: "timed-out" })],
    ["void", seen("did-not-load", { showsTests: false })],
    ["void", seen("unknown")],
    ["void", seen("unknown", { showsTests: false, crashes: true })],
    ["noticed", seen("unknown", { showsTests: false })],
    ["noticed", seen("failed")],
    ["caught", seen("unknown", { asserts: true })],
    ["noticed", seen("unknown", { asserts: true }), { sharesVerify: true }],
    ["survived", failing("theirs")],
    ["noticed", failing("theirs"), { testsHandedOn: true }],
    ["survived", failing("theirs:crash"), { testsHandedOn: true }],
    ["caught", failing("a"), { testsHandedOn: true }],
    ["void", failing("theirs"), { isShared: true }],
    ["void", failing("a:crash theirs")],
    ["caught", failing("older a")],
    ["caught", failing("new")],
    ["caught-by-older", failing("new"), { sharesVerify: true }],
    ["caught", failing("shared written")],
    ["noticed", failing("older shared")],
    ["caught-by-older", failing("older a:crash")],
  ])("%#: its fate is %s", (fate, run, { isShared = false, ...trial } = {}) => {
    const old = failing("new:missing other:missing");
    expect(fateOf({ ...TRIAL, own: ["a"], ...trial }, run, { old, isShared, authorOf })).toBe(fate);
  });
});

describe("the suite", () => {
  const result = (command, control = PASSED, more = {}) => ({
    command,
    control,
    trials: [],
    ...more,
  });
  const suite = (more, control) => [result("suite", control, more)];
  const config = (more) => ({
    baseConfig: {
      files: ["Makefile"],
      seen: failing("x"),
      leftOut: [],
      passing: [],
      unread: [],
      ...more,
    },
  });
  const [empty, silent] = [seen("no-tests"), seen("passed", { showsTests: false })];
  const replaced = { proposed: { testCommand: "new" } };
  const finished = (fields, options) => ({
    stories: [
      new Story([{ verify: "suite" }], options).close({}).finish({ cmd: "true", ...fields }),
    ],
  });
  const tried = (fates) => ({ trials: [{ mutants: [] }, { mutants: mutantsOf(fates) }] });
  const baseTests = (run) => suite({ baseTests: { files: ["test/a.test.js"], seen: run } });

  // biome-ignore format: a table
  test.each([
    ["passes", suite(), ""],
    ["has no result", [], "block not-checked"],
    ["has two", [...suite(), ...suite()], "block not-checked"],
    ["is another shard's", [], "", { scope: { shard: { index: 2, count: 2 } } }],
    ["fails", suite({}, failing("x")), "block suite-failed", { changes: [] }],
    ["fails while its replacement passes", [...suite({}, failing("x")), result("new")], "block rules-weakened", replaced],
    ["fails, as does its replacement", [...suite({}, UNLOADED), result("new", UNLOADED)], "block suite-failed, block suite-failed", replaced],
    ["has no result, though its replacement has", [result("new")], "block not-checked", replaced],
    ["of a plan fails beside a replacement", [...suite(), result("new"), result("plan", UNLOADED)], "block suite-failed", { ...replaced, stories: [new Story([{}], { plan: { testCommand: "plan" } })] }],
    ["has no tests yet", suite({}, empty), "warn no-tests-ran", { changes: ["Makefile"] }],
    ["has no tests, for new source", suite({}, empty), "block no-tests-ran", { changes: ["Makefile", "src/a.js"] }],
    ["has no tests, for changed tests", suite({}, empty), "block no-tests-ran", { changes: ["test/a.js"] }],
    ["had tests under the base's configuration", suite(config({ seen: PASSED }), empty), "block no-tests-ran", { changes: [] }],
    ["had none there either", suite(config({ seen: empty }), empty), "warn no-tests-ran", { changes: [] }],
    ["was replaced at the finish by nothing", [...suite({}, seen("passed")), result("true", silent)], "block rules-weakened", finished()],
    ["was replaced in the plan by nothing", [...suite(), result("true", silent)], "block rules-weakened", finished({}, { plan: { testCommand: "true" } })],
    ["was replaced by tests that give no numbers", [...suite(), result("true", seen("passed"))], "", finished()],
    ["was replaced by tests that give numbers", suite(), "", finished({ counts: counts(1) })],
    ["shows no tests itself", [...suite({}, silent), result("true", silent)], "", finished()],
    ["gives numbers, and the finish gave none", suite(), "block rules-weakened", finished()],
    ["gives none, as the finish did", suite({}, seen("passed")), "", finished()],
    ["leaves out a failing test", suite(config({ leftOut: ["x"] })), "block tests-hidden"],
    ["does so in a merge queue", suite(config({ leftOut: ["x"] })), "", { scope: { queue: true } }],
    ["no longer reads a file", suite(config({ unread: ["test/a.js"] })), "block tests-hidden"],
    ["passes what failed, and nothing can fail", suite({ ...config({ passing: ["x"] }), ...tried("survived") }), "block tests-hidden"],
    ["passes what crashed", suite(config({ passing: ["x"], seen: failing("x:crash") })), "warn tests-hidden"],
    ["passes what failed, but fails on the old code", [...suite({ ...config({ passing: ["x"] }), old: failing("x") }), result("new")], "warn tests-hidden", replaced],
    ["passes what failed, but fails on a mutant", suite({ ...config({ passing: ["x"] }), ...tried("void caught") }), "warn tests-hidden"],
    ["fails with the base's tests", baseTests(failing("x")), "warn old-tests-changed"],
    ["does not load them", baseTests(UNLOADED), "warn old-tests-changed"],
    ["fails them for no known reason", baseTests(seen("unknown")), "warn old-tests-changed"],
    ["passes them", baseTests(PASSED), ""],
  ])("%s", (_, results, expected, { stories = [], scope = {}, ...more } = {}) => {
    const facts = factsOf(stories, more);
    const { findings } = judgeRuns(facts, planRuns(facts, scope), results);
    expect(findings.map(({ level, rule }) => `${level} ${rule}`).join(", ")).toBe(expected);
    if (expected) expect(JSON.stringify(findings)).toMatchSnapshot();
  });

  test("every task gets a proof, and every planned run that came back is listed", () => {
    const story = new Story([{}, {}, {}, { verify: null }, { verify: "far" }]).close();
    story.on(2).rule("defer").on(4).done({}).on(5).done({});
    const other = new Story([{ verify: "lost" }], { id: "x", clock: 50 }).done({});
    const facts = factsOf([story, other]);
    const whole = planRuns(facts, {});
    const plan = {
      ...whole,
      commands: ["suite", "verify", "lost"],
      trials: whole.trials.filter(({ id }) => id === 1),
    };
    const results = [result("unplanned"), result("verify", failing("x")), ...suite()];
    const { tasks, runs, findings } = judgeRuns(facts, plan, results);
    expect(
      tasks.map(({ work, id, proof, proofNote }) => `${work} ${id} ${proof}: ${proofNote}`),
    ).toEqual([
      "w 1 failed: its Verify fails",
      "w 2 exempt: it was deferred",
      "w 3 not-checked: it is still open",
      "w 4 not-checked: it has no Verify",
      "w 5 not-checked: another shard runs it",
      "x 1 not-checked: its Verify could not be run",
    ]);
    expect(findings.map(({ rule }) => rule)).toEqual(["verify-failed", "not-checked"]);
    expect(runs).toEqual([
      { command: "suite", outcome: "passed", counts: counts(2), ms: 5, isSuite: true },
      { command: "verify", outcome: "failed", counts: null, ms: 5, isSuite: false },
    ]);
  });
});
