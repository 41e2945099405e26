import { describe, expect, test } from "vitest";
import { planRuns } from "../../src/gate/plan.ts";
import { judgeTask } from "../../src/gate/rules/proof.ts";
import { judgeRuns } from "../../src/gate/rules/runs.ts";
import { summariser } from "../../src/ledger/summary.ts";
import { statusOf } from "../../src/proof/mutant-status.ts";
import { inWords } from "../support/findings.ts";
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
  missingPath: null,
};
const ran = (outcome, more) => ({ ...QUIET, outcome, ...more });
const PASSED = ran("passed", { counts: counts(2) });
const UNLOADED = ran("did-not-load", { why: ["why"] });
/** A run in which these tests failed: "name" an assertion, or "name:cause". */
const failing = (tests, more) => {
  const failed = tests
    .split(" ")
    .map((one) => ({ name: one.split(":")[0], cause: one.split(":")[1] ?? "assertion" }));
  return ran("failed", {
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
    ...{ isInScope: true, unrecorded: { task: null } },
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
/** A check with its target and own tests spread out, which keeps the expectations short. */
function flattened({ target: { ownTests, ...target }, ...check }) {
  return { ...check, ...target, ...ownTests };
}
const checksOf = (...args) => planRuns(factsOf(...args), {}).checks.map(flattened);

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
      [1, 2, 3].map((index) => [share(index).commands, share(index).checks.map(({ id }) => id)]),
    ).toEqual([
      [["suite", "second"], [2]],
      [["new"], []],
      [["verify"], [1]],
    ]);
  });

  test("runs the finish's command if it is the only suite, or gave no counts", () => {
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

  test("leaves out open tasks, those with no Verify, and abandoned work's suite", () => {
    const story = new Story([{ verify: null }, {}], { plan: { testCommand: "theirs" } })
      .done()
      .add({ type: "abandon", reason: "no" });
    expect(planRuns(factsOf([story]), {})).toEqual({
      commands: ["suite"],
      suites: ["suite"],
      checks: [],
      controlOnly: false,
    });
  });

  test("says all that the ledger does of a task", () => {
    expect(checksOf([withOwn(new Story(), "a").rule("accept-mutants")])).toEqual([
      {
        ...{
          work: "w",
          id: 1,
          workFlag: "",
          key: "w 1",
          label: "Task 1",
          command: "verify",
          isOpen: false,
          exemption: null,
          failedFirst: true,
          othersCount: false,
        },
        source: [{ path: "src/a.js", found: null, left: "s1", isShared: false }],
        tests: [{ path: "test/a.test.js", found: null, left: "t1", isShared: false }],
        ...{
          names: ["a"],
          shared: [],
          areCertain: true,
          ofAllTargets: new Set(["a"]),
          sharesCommand: false,
        },
        ...{
          testsClaimedSince: false,
          mayBeReplaced: false,
          editedFiles: [],
          lostTests: [],
          areUnchanged: true,
          isAbandoned: false,
          skippedThen: 0,
          passedThen: 2,
        },
        mutantsAccepted: "why accept-mutants",
        redTests: ["a"],
      },
    ]);
    expect(checksOf([new Story().prove("proven").done()])).toMatchObject([
      { failedFirst: false, othersCount: true, areCertain: false, passedThen: 0 },
    ]);
    expect(checksOf([new Story().close()])).toMatchObject([{ areCertain: false, passedThen: 0 }]);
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
    const [one, two, three] = checksOf([story], { changes });
    expect(one).toMatchObject({
      sharesCommand: true,
      testsClaimedSince: false,
      mayBeReplaced: false,
      passedThen: 7,
    });
    expect(one.source[0]).toEqual({ path: "src/a.js", found: "s1", left: "s2", isShared: true });
    expect(two).toMatchObject({
      testsClaimedSince: true,
      mayBeReplaced: true,
      ofAllTargets: new Set(["a", "b"]),
    });
    expect(two.source).toEqual([{ path: "src/a.js", found: null, left: "s1", isShared: true }]);
    expect(three.exemption).toBe("it changes no source");
  });

  test("a test is shared, or handed on, only with a task that has source", () => {
    const pair = (second) => checksOf([second(withOwn(new Story([{}, {}]), "a").on(2))])[0];
    const both = { "src/b.js": "b", "test/a.test.js": "t2" };
    expect(pair((story) => withOwn(story, "a", both))).toMatchObject({
      shared: ["a"],
      mayBeReplaced: true,
    });
    expect(pair((story) => withOwn(story, "a", { "test/a.test.js": "t2" }))).toMatchObject({
      shared: [],
      mayBeReplaced: false,
    });
    expect(pair((story) => story.close(both))).toMatchObject({ shared: [], mayBeReplaced: false });
  });

  test("follows a file that the base renamed, or a later task did", () => {
    const facts = factsOf([new Story().close()], { changes: ["src/b.js"] });
    facts.tree.moved.set("src/a.js", "src/b.js");
    expect(planRuns(facts, {}).checks[0].target.source).toMatchObject([
      { path: "src/b.js", left: "s1" },
    ]);
    const after = (first, second) =>
      checksOf([new Story([{}, {}]).close(first).on(2).close(second)])[0].source.map(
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
    expect(checksOf([story])).toMatchObject([
      { passedThen: 4, sharesCommand: false },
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
    const [one, , other] = checksOf([first, second]);
    expect(one).toMatchObject({
      workFlag: " --work w",
      testsClaimedSince: false,
      source: [{ found: null, left: "s2", isShared: false }],
    });
    expect(other).toMatchObject({
      workFlag: " --work x",
      exemption: "test-first is off",
      source: [{ path: "src/b.js" }],
    });
    expect(checksOf([first], { changes: [] })[0]).toMatchObject({
      exemption: "its source is generated, or is no longer part of the change",
      tests: [],
    });
  });

  test.each([
    ["t2", []],
    ["deleted", ["test/a.test.js"]],
    ["base", ["test/a.test.js"]],
  ])("sees a test file that is now %s", (now, lostTests) => {
    const open = { "test/a.test.js": now, "src/a.js": "deleted" };
    expect(checksOf([new Story().close()], { open })).toMatchObject([
      { editedFiles: ["test/a.test.js"], lostTests },
    ]);
  });
});

const CHECK = {
  ...{
    work: "w",
    id: 1,
    workFlag: "",
    command: "verify",
    isOpen: false,
    exemption: null,
    othersCount: false,
  },
  ...{
    tests: [{ path: "test/a.test.js" }],
    names: [],
    shared: [],
    areCertain: false,
    ofAllTargets: new Set(["a", "b", "theirs"]),
  },
  ...{ sharesCommand: false, testsClaimedSince: false, mayBeReplaced: false },
  ...{ editedFiles: [], lostTests: [], passedThen: 0, mutantsAccepted: null },
};
/** The check for a task that differs from the usual one in these fields. */
function checkWith(fields) {
  const all = { ...CHECK, ...fields };
  const { command, tests, source = [] } = all;
  return { ...all, target: { key: "w 1", command, source, tests, ownTests: all } };
}
const EDITED = { editedFiles: ["test/a.test.js"] };
const mutantsOf = (statuses) =>
  statuses
    .split(" ")
    .filter(Boolean)
    .map((status, index) => ({
      path: "src/a.js",
      line: index + 1,
      more: index,
      from: "x",
      to: "y",
      status,
    }));

function judge({
  check,
  control = PASSED,
  old = UNLOADED,
  statuses = "",
  controlOnly = false,
  ...tried
}) {
  const own = {
    key: "w 1",
    functions: [{ path: "src/a.js", line: 1, name: "a", status: "not-checked", changedLines: 1 }],
    mutantsSkipped: null,
    mutants: mutantsOf(statuses),
    isInert: false,
    runsOtherCode: false,
    ...tried,
  };
  const targets = [{ key: "x 1", isInert: true }, { key: "w 2", isInert: true }, own];
  return judgeTask(
    checkWith(check),
    control ? { command: "verify", control, old, targets } : undefined,
    controlOnly,
  );
}

/** Each case gives its proof and its findings in short; the snapshot has every word. */
function each(cases) {
  test.each(cases)("%s", (_, given, expected) => {
    const judgement = judge(given);
    expect(
      [judgement.proof, ...judgement.findings.map(({ level, rule }) => `${level} ${rule}`)].join(
        ", ",
      ),
    ).toBe(expected);
    expect(inWords(judgement)).toMatchSnapshot();
  });
}

describe("a task's Verify as it is", () => {
  const [gone, fails, unrun] = [
    "failed, block no-tests-ran",
    "failed, block verify-failed",
    "not-checked, block not-checked",
  ];
  const later = { testsClaimedSince: true, workFlag: " --work w" };
  const exempt = { exemption: "why not" };
  const [both, certain] = [
    { ...exempt, names: ["a", "b"] },
    { ...exempt, names: ["a", "b"], areCertain: true },
  ];
  const naming = (...passed) => ({ ...PASSED, namesEveryPass: true, passed });
  each([
    ["has no result", { control: null }, unrun],
    ["fails", { control: failing("a b") }, fails],
    ["does not load", { control: UNLOADED }, fails],
    ["hangs", { control: ran("timed-out", { why: ["why"] }) }, fails],
    ["cannot start", { control: ran("not-runnable", { why: ["why"] }) }, unrun],
    ["needs what the copy lacks", { control: failing("a", { missingPath: "../lib" }) }, unrun],
    ["runs no test", { control: ran("no-tests", { why: ["why"] }) }, gone],
    ["cannot start after a later task", { check: later, control: ran("not-runnable") }, unrun],
    ["runs no test after a later task", { check: later, control: ran("no-tests") }, gone],
    ["fails after a later task", { check: later, control: UNLOADED }, fails],
    ["has no result after a later task", { check: later, control: null }, unrun],
    [
      "skips a test that a later task took over",
      {
        check: { ...exempt, names: ["a"], mayBeReplaced: true },
        control: { ...PASSED, skipped: ["a"] },
      },
      gone,
    ],
    ["follows a build that failed", { control: ran("no-tests", { inBuild: true }) }, fails],
    [
      "follows a build that failed after its own tests passed",
      { control: ran("passed", { inBuild: true }) },
      fails,
    ],
    [
      "has lost its test file",
      { check: { ...EDITED, lostTests: ["test/a.test.js"] }, control: UNLOADED },
      gone,
    ],
    [
      "has lost it in a merge queue",
      { check: { lostTests: ["test/a.test.js"] }, controlOnly: true },
      "not-checked",
    ],
    ["still passes its own tests", { check: certain, control: naming("a", "b") }, "exempt"],
    ["lacks one of them", { check: certain, control: naming("a") }, gone],
    [
      "lacks one, before the task has closed",
      { check: { ...certain, isOpen: true }, control: naming("a") },
      gone,
    ],
    [
      "lacks one that a later task may have taken",
      { check: { ...certain, testsClaimedSince: true }, control: naming("a") },
      "exempt",
    ],
    [
      "lacks all, whatever came later",
      { check: { ...certain, testsClaimedSince: true }, control: naming() },
      gone,
    ],
    ["lacks names that its green never gave", { check: both, control: naming() }, "exempt"],
    ["lacks those after an edit", { check: { ...both, ...EDITED }, control: naming() }, gone],
    ["names no pass", { check: certain }, "exempt"],
    ["names a skip", { check: both, control: { ...PASSED, skipped: ["a"] } }, gone],
    ["runs fewer tests after an edit", { check: { ...exempt, ...EDITED, passedThen: 3 } }, gone],
    ["runs as many after an edit", { check: { ...exempt, ...EDITED, passedThen: 2 } }, "exempt"],
    ["runs fewer with no edit", { check: { ...exempt, passedThen: 3 } }, "exempt"],
    [
      "gives no numbers after an edit",
      { check: { ...exempt, ...EDITED, passedThen: 3 }, control: ran("passed") },
      "exempt",
    ],
  ]);
});

describe("on the old code", () => {
  const blocked = "failed, block passes-without-change";
  const [own, statuses] = [{ names: ["a"] }, "killed"];
  const uncounted = { control: ran("passed") };
  const replaced = {
    check: { names: ["a", "b"], areCertain: true, mayBeReplaced: true },
    control: { ...PASSED, namesEveryPass: true, passed: ["a"] },
  };
  const others = failing("theirs", { counts: counts(1, 1) });
  each([
    ["there is no result", { old: null }, "not-checked, warn not-checked"],
    ["there is none for this task", { key: "w 3" }, "not-checked, warn not-checked"],
    ["only comments differ", { old: PASSED, isInert: true }, "exempt"],
    ["other code ran", { old: PASSED, runsOtherCode: true }, "not-checked, warn not-checked"],
    [
      "an own test fails",
      { check: { ...own, sharesCommand: true }, old: failing("x a") },
      "proven",
    ],
    [
      "own tests crash",
      { check: { names: ["a", "b", "c"] }, old: failing("a:crash b:crash c:crash"), statuses },
      "proven",
    ],
    [
      "an own test crashes, and notices no mutant",
      { check: own, old: failing("a:crash"), statuses: "survived survived survived" },
      "weak, warn mutants-survived",
    ],
    ["an own test lacks a name", { check: own, old: failing("a:missing x"), statuses }, "proven"],
    ["tests fail, and none is known as its own", { old: failing("x y z") }, "proven"],
    [
      "the same with a shared Verify",
      { check: { sharesCommand: true }, old: failing("x") },
      "weak, warn weak-proof",
    ],
    ["a test with no name fails", { old: ran("failed") }, "proven"],
    ["a bare assertion fails", { old: ran("unknown", { asserts: true }) }, "proven"],
    ["an unknown runner fails", { old: ran("unknown", { showsTests: false }), statuses }, "proven"],
    [
      "a step after the tests fails",
      { old: ran("unknown", { counts: counts(2) }), statuses },
      "proven",
    ],
    [
      "a script does not load",
      { old: ran("did-not-load", { showsTests: false }), statuses },
      "proven",
    ],
    ["everything passes", { old: PASSED }, blocked],
    [
      "everything passes, for an open task with no test file",
      { check: { isOpen: true, tests: [] }, old: ran("passed") },
      blocked,
    ],
    ["everything passes, with numbers only there", { ...uncounted, old: PASSED }, blocked],
    ["fewer tests run", { old: ran("passed", { counts: counts(1) }), statuses }, "proven"],
    [
      "its own tests pass while others fail",
      { check: own, old: failing("x", { passed: ["a"] }) },
      blocked,
    ],
    [
      "the same after sp prove",
      { check: { ...own, othersCount: true }, old: failing("x", { passed: ["a"] }) },
      "proven",
    ],
    [
      "only one of them is seen to pass",
      { check: { names: ["a", "b"] }, old: { ...UNLOADED, passed: ["a"] }, statuses },
      "proven",
    ],
    ["all tests run, and only another task's fail", { check: own, old: others }, blocked],
    [
      "the same after that task took over its file",
      { check: { ...own, mayBeReplaced: true }, old: others, statuses },
      "weak, warn weak-proof",
    ],
    [
      "a later task replaced its test",
      { ...replaced, old: UNLOADED, statuses: "survived survived survived" },
      "weak, warn mutants-survived",
    ],
    [
      "a later task kept it",
      {
        ...replaced,
        control: { ...replaced.control, passed: ["a", "b"] },
        old: UNLOADED,
        statuses,
      },
      "proven",
    ],
    [
      "a later task kept it, and it passes",
      { ...replaced, check: { ...own, mayBeReplaced: true }, old: { ...others, passed: ["a"] } },
      blocked,
    ],
    [
      "a later task has its file, and not all tests ran",
      { check: { ...own, mayBeReplaced: true }, old: failing("theirs"), statuses },
      "proven",
    ],
    [
      "a test that it shares fails",
      {
        check: { ...own, shared: ["a"] },
        old: failing("a theirs"),
        statuses: "survived survived survived",
      },
      "failed, block mutants-survived",
    ],
    [
      "a test that it shares fails, and its other one passes",
      { check: { names: ["a", "b"], shared: ["a"] }, old: failing("a", { passed: ["b"] }) },
      blocked,
    ],
    [
      "another task's fail, and some do not run",
      { old: failing("theirs", { counts: counts(0, 1) }), statuses },
      "proven",
    ],
    [
      "another task's fail, and one lacks a name",
      { old: failing("theirs x:missing", { counts: counts(0, 2) }), statuses },
      "proven",
    ],
    [
      "everything passes, but it may be fixing an earlier task",
      { check: { source: [{ path: "src/a.js", found: "s0" }] }, old: PASSED, statuses },
      "weak, warn weak-proof",
    ],
    [
      "a test that may be its own, renamed, fails",
      { check: own, old: failing("x"), statuses },
      "weak, warn weak-proof",
    ],
    [
      "survivors then only warn",
      { check: own, old: failing("x"), statuses: "survived survived survived" },
      "weak, warn mutants-survived",
    ],
    [
      "unless its tests were edited",
      { check: { ...own, ...EDITED }, old: failing("x"), statuses: "survived survived survived" },
      "failed, block mutants-survived",
    ],
    [
      "a test that is surely not its own fails",
      { check: { ...own, areCertain: true }, old: failing("x"), statuses },
      "proven",
    ],
    ["the build fails", { old: { ...failing("x"), inBuild: true }, statuses }, "proven"],
    [
      "the build fails, and there is no mutant",
      { old: { ...UNLOADED, inBuild: true } },
      "not-checked, warn not-checked",
    ],
    ["it hangs", { old: ran("timed-out"), statuses }, "proven"],
    [
      "it hangs, and there is no mutant",
      { old: ran("timed-out") },
      "not-checked, warn not-checked",
    ],
    [
      "it hangs, and mutants survive",
      { old: ran("timed-out"), statuses: "survived survived survived" },
      "weak, warn mutants-survived",
    ],
    [
      "with no numbers, an edited test no longer fails",
      { ...uncounted, check: { names: ["a", "b"], ...EDITED }, old: failing("a x") },
      "failed, block no-tests-ran",
    ],
    [
      "with no numbers, edited tests still fail",
      { ...uncounted, check: { ...own, ...EDITED }, old: failing("a x") },
      "proven",
    ],
    [
      "with no numbers and no edit, one failure is enough",
      { ...uncounted, check: { names: ["a", "b"] }, old: failing("a") },
      "proven",
    ],
  ]);
});

describe("on mutants", () => {
  const warned = "weak, warn mutants-survived";
  const edited = { check: EDITED, control: ran("passed") };
  each([
    ["one is killed", { statuses: "survived survived survived killed" }, "proven"],
    [
      "one fails the Verify for no known reason",
      { statuses: "survived killed-by-unknown" },
      "weak, warn weak-proof",
    ],
    [
      "three survive",
      { statuses: "invalid survived survived survived" },
      "failed, block mutants-survived",
    ],
    ["two survive", { statuses: "survived invalid survived" }, warned],
    ["they cannot be confined", { mutantsSkipped: "no-confinement" }, "weak, warn not-checked"],
    [
      "the tests fail when confined",
      { mutantsSkipped: "tests-fail-confined" },
      "weak, warn not-checked",
    ],
    ["none can be tried", { statuses: "invalid" }, warned],
    [
      "only older tests catch one",
      { statuses: "killed-by-older survived survived survived" },
      warned,
    ],
    [
      "the survivors were accepted",
      { check: { mutantsAccepted: "by eye" }, statuses: "survived survived survived" },
      "weak, warn exception",
    ],
    [
      "edited tests that give no numbers notice nothing",
      { ...edited, statuses: "survived" },
      "failed, block no-tests-ran",
    ],
    ["they catch one", { ...edited, statuses: "survived killed" }, "proven"],
    [
      "they notice one",
      { ...edited, statuses: "survived killed-by-unknown" },
      "weak, warn weak-proof",
    ],
    ["they had none to notice", edited, warned],
  ]);

  const authorOf = (name) => ({ written: "target", shared: "unknown" })[name] ?? "other";
  test.each([
    ["survived", PASSED],
    ["invalid", { ...failing("a"), inBuild: true }],
    ["invalid", failing("a", { outcome: "timed-out" })],
    ["invalid", ran("did-not-load", { showsTests: false })],
    ["invalid", ran("unknown")],
    ["invalid", ran("unknown", { showsTests: false, crashes: true })],
    ["killed-by-unknown", ran("unknown", { showsTests: false })],
    ["killed-by-unknown", ran("failed")],
    ["killed", ran("unknown", { asserts: true })],
    ["killed-by-unknown", ran("unknown", { asserts: true }), { sharesCommand: true }],
    ["survived", failing("theirs")],
    ["killed-by-unknown", failing("theirs"), { mayBeReplaced: true }],
    ["survived", failing("theirs:crash"), { mayBeReplaced: true }],
    ["killed", failing("a"), { mayBeReplaced: true }],
    ["invalid", failing("theirs"), { isShared: true }],
    ["invalid", failing("a:crash theirs")],
    ["killed", failing("older a")],
    ["killed", failing("new")],
    ["killed-by-older", failing("new"), { sharesCommand: true }],
    ["killed", failing("shared written")],
    ["killed-by-unknown", failing("older shared")],
    ["killed-by-older", failing("older a:crash")],
  ])("%#: its status is %s", (status, run, { isShared = false, ...check } = {}) => {
    const old = failing("new:missing other:missing");
    expect(
      statusOf(checkWith({ names: ["a"], ...check }).target, run, { old, isShared, authorOf }),
    ).toBe(status);
  });
});

describe("the suite", () => {
  const result = (command, control = PASSED, more = {}) => ({
    command,
    control,
    targets: [],
    ...more,
  });
  const suite = (more, control) => [result("suite", control, more)];
  const config = (more) => ({
    baseConfig: {
      files: ["Makefile"],
      run: failing("x"),
      leftOut: [],
      passing: [],
      unread: [],
      ...more,
    },
  });
  const [empty, silent] = [ran("no-tests"), ran("passed", { showsTests: false })];
  const replaced = { proposed: { testCommand: "new" } };
  const finished = (fields, options) => ({
    stories: [
      new Story([{ verify: "suite" }], options).close({}).finish({ cmd: "true", ...fields }),
    ],
  });
  const tried = (statuses) => ({ targets: [{ mutants: [] }, { mutants: mutantsOf(statuses) }] });
  const baseTests = (run, found) =>
    suite({ baseTests: { files: ["test/a.test.js"], run, removed: [], fewer: 0, ...found } });

  test.each([
    ["passes", suite(), ""],
    ["has no result", [], "block not-checked"],
    ["has two", [...suite(), ...suite()], "block not-checked"],
    ["is another shard's", [], "", { scope: { shard: { index: 2, count: 2 } } }],
    ["fails", suite({}, failing("x")), "block suite-failed", { changes: [] }],
    [
      "fails while its replacement passes",
      [...suite({}, failing("x")), result("new")],
      "block rules-weakened",
      replaced,
    ],
    [
      "fails, as does its replacement",
      [...suite({}, UNLOADED), result("new", UNLOADED)],
      "block suite-failed, block suite-failed",
      replaced,
    ],
    ["has no result, though its replacement has", [result("new")], "block not-checked", replaced],
    [
      "of a plan fails beside a replacement",
      [...suite(), result("new"), result("plan", UNLOADED)],
      "block suite-failed",
      { ...replaced, stories: [new Story([{}], { plan: { testCommand: "plan" } })] },
    ],
    ["has no tests yet", suite({}, empty), "warn no-tests-ran", { changes: ["Makefile"] }],
    [
      "has no tests, for new source",
      suite({}, empty),
      "block no-tests-ran",
      { changes: ["Makefile", "src/a.js"] },
    ],
    [
      "has no tests, for changed tests",
      suite({}, empty),
      "block no-tests-ran",
      { changes: ["test/a.js"] },
    ],
    [
      "had tests under the base's configuration",
      suite(config({ run: PASSED }), empty),
      "block no-tests-ran",
      { changes: [] },
    ],
    [
      "had none there either",
      suite(config({ run: empty }), empty),
      "warn no-tests-ran",
      { changes: [] },
    ],
    [
      "was replaced at the finish by nothing",
      [...suite({}, ran("passed")), result("true", silent)],
      "block rules-weakened",
      finished(),
    ],
    [
      "was replaced in the plan by nothing",
      [...suite(), result("true", silent)],
      "block rules-weakened",
      finished({}, { plan: { testCommand: "true" } }),
    ],
    [
      "was replaced by tests that give no numbers",
      [...suite(), result("true", ran("passed"))],
      "",
      finished(),
    ],
    ["was replaced by tests that give numbers", suite(), "", finished({ counts: counts(1) })],
    ["shows no tests itself", [...suite({}, silent), result("true", silent)], "", finished()],
    ["gives numbers, and the finish gave none", suite(), "block rules-weakened", finished()],
    ["gives none, as the finish did", suite({}, ran("passed")), "", finished()],
    ["leaves out a failing test", suite(config({ leftOut: ["x"] })), "block tests-hidden"],
    ["does so in a merge queue", suite(config({ leftOut: ["x"] })), "", { scope: { queue: true } }],
    ["no longer reads a file", suite(config({ unread: ["test/a.js"] })), "block tests-hidden"],
    [
      "passes what failed, and nothing can fail",
      suite({ ...config({ passing: ["x"] }), ...tried("survived") }),
      "block tests-hidden",
    ],
    [
      "passes what crashed",
      suite(config({ passing: ["x"], run: failing("x:crash") })),
      "warn tests-hidden",
    ],
    [
      "passes what failed, but fails on the old code",
      [...suite({ ...config({ passing: ["x"] }), old: failing("x") }), result("new")],
      "warn tests-hidden",
      replaced,
    ],
    [
      "passes what failed, but fails on a mutant",
      suite({ ...config({ passing: ["x"] }), ...tried("invalid killed") }),
      "warn tests-hidden",
    ],
    [
      "fails with the base's tests",
      baseTests(failing("x"), { changed: ["x"] }),
      "warn old-tests-changed",
    ],
    ["does not load them", baseTests(UNLOADED, { changed: ["x"] }), "warn old-tests-changed"],
    [
      "fails them for no known reason",
      baseTests(ran("unknown"), { changed: [] }),
      "warn old-tests-changed",
    ],
    ["passes them", baseTests(PASSED), ""],
    ["lacks one of them", baseTests(PASSED, { removed: ["x"] }), "warn tests-removed"],
    ["runs fewer of them", baseTests(PASSED, { fewer: 2 }), "warn tests-removed"],
    ["is flaky", suite({ flaky: ["x"] }), "warn flaky"],
    [
      "fails on the base",
      suite({ base: { failing: ["x"], explainsAll: true } }),
      "warn base-failing",
    ],
    [
      "fails on the base, with new dependencies",
      suite({ base: { failsToo: true, failing: [], installed: ["go.sum"] } }, failing("x")),
      "block suite-failed",
    ],
  ])("%s", (_, results, expected, { stories = [], scope = {}, ...more } = {}) => {
    const facts = factsOf(stories, more);
    const { findings } = judgeRuns(facts, planRuns(facts, scope), results);
    expect(findings.map(({ level, rule }) => `${level} ${rule}`).join(", ")).toBe(expected);
    if (expected) expect(inWords({ findings })).toMatchSnapshot();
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
      checks: whole.checks.filter(({ id }) => id === 1),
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
