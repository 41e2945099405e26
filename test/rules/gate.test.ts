import { expect, test } from "vitest";
import { judgeConfig } from "../../src/gate/rules/config.ts";
import { judgeExceptions } from "../../src/gate/rules/exceptions.ts";
import { judgeFiles } from "../../src/gate/rules/files.ts";
import { judgeLedgers } from "../../src/gate/rules/ledger.ts";
import { summariser } from "../../src/ledger/summary.ts";
import { inWords } from "../support/findings.ts";
import { BOTH, RULES, Story, treeOf } from "../support/story.ts";

const CONFIG = ".superpowers/config.yml";
const LEDGER = ".superpowers/ledger/w/events.jsonl";
const honest = (tasks, options) => new Story(tasks, options).close().finish();
const other = () => new Story([{}], { id: "other", clock: 50 }).close({ "src/b.js": "1" }).finish();

function factsOf(stories, { open, rules, drift = [], merged = [], kinds = [], ...more } = {}) {
  const works = stories.map((story) => story.work);
  const config = { ...RULES, gate: { rules: {} }, ...rules };
  for (const task of works.flatMap((work) => work.tasks))
    task.closes = task.closes.filter(({ id }) => !merged.includes(id));
  return {
    ...{
      base: { name: "main" },
      config,
      isFirstConfig: false,
      proposed: null,
      damaged: [],
      tree: treeOf(works, open),
    },
    unrecorded: {
      paths: [...kinds.map((kind) => `a.${kind}`), ...Object.keys(open ?? {})].filter((path) =>
        /source|test|src/.test(path),
      ),
      harmless: new Set(),
    },
    ledgers: works.map((work) => ({ work, drift, merged: new Set(merged) })),
    tasks: works.flatMap((work) => work.tasks.map((task) => summariser(works, config)(work, task))),
    ...more,
  };
}

test("honest work has no finding", () => {
  const facts = factsOf([honest(), other()], { kinds: ["source"] });
  expect(
    [judgeLedgers, judgeFiles, judgeConfig, judgeExceptions].flatMap((rule) => rule(facts)),
  ).toEqual([]);
});

test("source or tests need a ledger, and one that is damaged is reported in its place", () => {
  expect(judgeLedgers(factsOf([], { kinds: ["support", "ignored"] }))).toEqual([]);
  expect(
    inWords({ findings: judgeLedgers(factsOf([], { kinds: ["source", "support", "test"] })) }),
  ).toMatchSnapshot();
  expect(
    inWords({
      findings: judgeLedgers(
        factsOf([], { kinds: ["source"], damaged: [{ path: LEDGER, message: "cut short" }] }),
      ),
    }),
  ).toMatchSnapshot();
});

test("work must be finished or set aside", () => {
  const unfinished = { rule: "unfinished", level: "block", work: "w" };
  expect(judgeLedgers(factsOf([new Story().close()]))).toEqual([
    {
      ...unfinished,
      message: '"Plan" is not finished: `sp finish` has not passed',
      fix: "Run `sp finish`, and commit the ledger",
    },
  ]);
  expect(judgeLedgers(factsOf([honest([{}, {}, {}]), other()]))).toEqual([
    {
      ...unfinished,
      message: '"Plan" is not finished: task 2 and 3 still open',
      fix:
        "Close every task (`sp next` shows how), run `sp finish --work w`, and commit " +
        "the ledger. To ship only the closed tasks, add `--partial`",
    },
  ]);
  expect(judgeLedgers(factsOf([new Story().add({ type: "abandon", reason: "x" })]))).toEqual([]);
});

test("drift is a fault of traceability", () => {
  expect(
    inWords({ findings: judgeLedgers(factsOf([honest()], { drift: ["plan.md is missing"] })) }),
  ).toMatchSnapshot();
});

test("a close against the rules is invalid, if this change made it and it still stands", () => {
  const early = new Story([{}, { depends: [1] }]).on(2).red().green().done().on(1).close().finish();
  const invalid = { rule: "ledger-invalid", level: "block", work: "w", path: LEDGER };
  const ofTask = {
    ...invalid,
    task: 2,
    fix: "Run `sp reopen 2`, and close it again with `sp done 2`",
  };
  expect(judgeLedgers(factsOf([early]))).toEqual([
    { ...ofTask, message: "Task 2 was closed against the rules: Task 1 was still open" },
    {
      ...ofTask,
      message: expect.stringMatching(
        /^Task 2 was closed against the rules: it is normal risk and has no review/,
      ),
    },
  ]);
  expect(judgeLedgers(factsOf([early], { merged: ["w4"] }))).toEqual([]);
  expect(judgeLedgers(factsOf([early.on(2).reopen()]))).toMatchObject([{ rule: "unfinished" }]);
  const synced = (reason) =>
    judgeLedgers(factsOf([honest().sync([{ risk: "low", notes: "new" }], { reason })]));
  expect(synced("why")).toEqual([]);
  expect(synced(null)).toEqual([
    {
      ...invalid,
      message: "The work was made easier with no reason: Task 1: risk changed from normal to low",
      fix: 'Run `sp sync --reason "<why>"`, and commit the ledger',
    },
  ]);
});

test("a file that no task claims blocks, and a support file warns", () => {
  const open = { "src/new.js": "1", Makefile: "1", "a.md": "1", "src/undone.js": "1" };
  const story = new Story().close({ "src/undone.js": "base" });
  const untraced = (path, level) => ({
    ...{
      rule: "untraced-file",
      level,
      path,
      message: `${path} changed, and no closed task claims it`,
    },
    fix:
      'Run `sp reopen <task>` for the task that it belongs to, or `sp quick "<what changed>"`, ' +
      "and follow its steps",
  });
  expect(judgeFiles(factsOf([story], { open }))).toEqual([
    untraced("src/new.js", "block"),
    untraced("Makefile", "warn"),
    untraced("src/undone.js", "block"),
  ]);
  expect(judgeFiles(factsOf([], { open }))).toEqual([]);
  expect(judgeFiles(factsOf([story], { open, damaged: [{}] }))).toEqual([]);
});

test("a file that changed after its task blocks if that task needed a review", () => {
  const stale = {
    rule: "stale-review",
    work: "w",
    task: 1,
    path: "src/a.js",
    fix: "Run `sp reopen 1`, and follow its steps",
  };
  const after = (risk, fingerprint, rules) =>
    judgeFiles(factsOf([honest([{ risk }])], { open: { "src/a.js": fingerprint }, rules }));
  expect(after("normal", "s2")).toEqual([
    { ...stale, level: "block", message: "src/a.js changed after Task 1 was reviewed and closed" },
  ]);
  expect(after("low", "base")).toEqual([
    {
      ...stale,
      level: "warn",
      message: "src/a.js went back to what the base has after Task 1 closed",
    },
  ]);
  const abandoned = honest().add({ type: "abandon", reason: "x" });
  expect(judgeFiles(factsOf([abandoned], { open: { "src/a.js": "s2" } }))).toMatchObject([
    { fix: 'Run `sp quick "<what changed>"`, and follow its steps' },
  ]);
  expect(after("low", "s2", { riskPaths: { src: "normal" } })).toMatchObject([{ level: "block" }]);
});

test("a change to the config is pointed out, and blocks if it cannot be read", () => {
  const about = (more, changes = []) => judgeConfig({ ...factsOf([], more), head: { changes } });
  const note = { rule: "rules-changed", level: "note", path: CONFIG, fix: "Review the config" };
  expect(about({ isFirstConfig: true })).toEqual([
    { ...note, message: "main has no config yet, so this change is judged by its own" },
  ]);
  const excused = [{ path: "src/a.js", kind: "ignored" }];
  expect(about({ isFirstConfig: true }, excused)).toMatchObject([{ level: "warn" }]);
  expect(about({ proposed: RULES })).toEqual([
    { ...note, message: "This change edits the config; it is judged by the one on main" },
  ]);
  expect(about({ proposed: { problem: "line 1" } })).toEqual([
    {
      ...note,
      level: "block",
      message: "The config would be unreadable once merged: line 1",
      fix: "Fix it until `sp config` prints it",
    },
  ]);
});

test("work that was held to less than the base demands blocks", () => {
  const weakened = { rule: "rules-weakened", level: "block", work: "w" };
  const ofTask = {
    ...weakened,
    task: 1,
    fix: `Use main's ${CONFIG}, run \`sp sync\`, then \`sp reopen 1\`, and follow its steps`,
  };
  const loose = { rules: { tdd: false, maxReviewRounds: 1 } };
  expect(judgeConfig(factsOf([honest([{}], loose)]))).toEqual([
    {
      ...weakened,
      message: '"Plan" ran with tdd off and maxReviewRounds 1; main demands more',
      fix: `Use main's ${CONFIG}, run \`sp sync\`, and follow its steps`,
    },
  ]);
  expect(judgeConfig(factsOf([honest([{}], loose).reopen()]))).toEqual([]);
  expect(judgeConfig(factsOf([honest([{}], loose)], { merged: ["w5"] }))).toEqual([]);
  expect(judgeConfig(factsOf([honest()], { rules: { riskPaths: { src: "high" } } }))).toEqual([
    {
      ...ofTask,
      message: "Task 1 closed as normal risk, but is high: src/a.js is under riskPaths src",
    },
  ]);
  const sourceAsTests = new Story([{}], { rules: { paths: { ...RULES.paths, tests: ["src"] } } })
    .green()
    .done();
  expect(judgeConfig(factsOf([sourceAsTests]))).toEqual([
    {
      ...ofTask,
      message: expect.stringMatching(
        /^Task 1 could not close under main's rules: it changes source and has no failing run/,
      ),
    },
  ]);
});

test("a self-approved edit to a file that other work claimed at high risk blocks", () => {
  const later = new Story([{ risk: "low" }], { id: "later", clock: 50 })
    .close({ ...BOTH, "src/a.js": "s2" }, "self")
    .finish();
  const facts = factsOf([honest([{ risk: "high" }]), later]);
  expect([...judgeLedgers(facts), ...judgeConfig(facts)]).toMatchObject([
    { rule: "rules-weakened", work: "later", task: 1 },
  ]);
});

test("each exception is a warning, with its reason", () => {
  const story = new Story([{}, {}, { testFirst: false, testFirstReason: "data" }])
    .rule("defer")
    .on(2)
    .review("changes")
    .rule("accept", "user");
  const tasks = [{ risk: "low", notes: "new" }, {}, { testFirst: false, testFirstReason: "data" }];
  story
    .on(3)
    .close()
    .sync(tasks, { reason: "small" })
    .sync(tasks, { reason: "nothing" })
    .sync([...tasks.slice(0, 2), { ...tasks[2], risk: "low" }]);
  story.add({ type: "abandon", reason: "wrong" });
  const exception = (message, task) => ({
    rule: "exception",
    level: "warn",
    message,
    fix: "Decide whether you accept the reason",
    work: "w",
    task,
  });
  expect(judgeExceptions(factsOf([story]))).toEqual([
    exception("Task 1 was deferred: why defer", 1),
    exception("Task 2 closed with its review's findings accepted: why accept", 2),
    exception("Task 3 changed source with test-first off: data", 3),
    exception("The plan was made easier (Task 1: risk changed from normal to low): small"),
    exception('"Plan" was abandoned: wrong'),
  ]);
  expect(judgeExceptions(factsOf([story], { merged: ["w9"] }))).toHaveLength(4);
  expect(judgeExceptions(factsOf([new Story().done()], { rules: { tdd: false } }))).toEqual([
    exception("Task 1 changed source with test-first off: tdd is off in the config", 1),
  ]);
});
