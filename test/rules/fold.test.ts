import fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "../../src/errors.ts";
import { fold } from "../../src/ledger/fold.ts";
import { parseLines, union } from "../../src/ledger/parse.ts";
import { findTask, isLive, nextTask, readyTasks } from "../../src/ledger/work.ts";
import { BOTH, planOf, RULES, Story } from "../support/story.ts";

const statuses = (story) => story.work.tasks.map((task) => task.status);

test("new work", () => {
  const { tasks, ...plan } = planOf();
  expect(new Story().work).toEqual({
    ...{
      id: "w",
      plan,
      rules: RULES,
      sha: "p1",
      specSha: null,
      syncs: [],
      withdrawn: [],
      roborev: [],
      finished: null,
      abandoned: null,
      clock: 1,
    },
    start: { ts: "t1", n: 1, base: null, branch: "work", commit: null },
    tasks: [
      {
        ...tasks[0],
        ...{
          status: "pending",
          startedAt: null,
          doneAt: null,
          closes: [],
          closedAt: [],
          closedBefore: [],
          plannedAt: 1,
          reopenedAt: 0,
          ruling: null,
          mutantsAccepted: null,
        },
        ...{
          tally: { runs: 0, reviews: 0, refusals: 0 },
          evidence: { runs: [], replays: [], reviews: [] },
        },
      },
    ],
  });
  expect(new Story([{}], { plan: { path: null } }).first).toMatchObject({
    status: "active",
    startedAt: "t1",
  });
});

test.each([
  [[], "the ledger of w is damaged: it does not begin with a start event"],
  [
    new Story().red().events.slice(1),
    "the ledger of w is damaged: it does not begin with a start event",
  ],
  [
    [...new Story().events, ...new Story().events],
    "the ledger of w is damaged: it has a second start event",
  ],
  [new Story([]).events, 'the ledger of "Plan" is damaged: its tasks are not numbered 1, 2, 3'],
  [
    new Story([{}, { id: 3 }]).events,
    'the ledger of "Plan" is damaged: its tasks are not numbered 1, 2, 3',
  ],
])("an invalid sequence of events is refused (%#)", (events, message) => {
  expect(() => fold("w", events)).toThrow(
    new Refusal("ledger-damaged", message, "restore it from git"),
  );
});

test("a task's state follows its events", () => {
  const story = new Story().add({ type: "refused", gaps: [] });
  expect(story.first).toMatchObject({ status: "pending", tally: { refusals: 1 } });
  expect(story.add({ type: "begin" }).prove("weak").close().first).toMatchObject({
    ...{
      status: "done",
      startedAt: "t3",
      doneAt: "t8",
      ruling: null,
      tally: { runs: 2, reviews: 1, refusals: 1 },
    },
    evidence: { runs: [{ n: 5 }, { n: 6 }], replays: [{ n: 4 }], reviews: [{ n: 7 }] },
  });
  expect(story.red().done().rule("defer").first).toMatchObject({
    status: "done",
    tally: { runs: 2 },
    closes: [{ n: 8 }],
  });
  expect(story.reopen().reopen().first).toMatchObject({
    status: "active",
    doneAt: null,
    reopenedAt: 12,
  });
  expect(story.rule("accept").done().reopen().first).toMatchObject({
    ruling: { kind: "accept" },
    mutantsAccepted: null,
  });
  expect(story.rule("defer").first).toMatchObject({
    status: "deferred",
    doneAt: "t17",
    closes: [],
  });
  expect(story.reopen().first.ruling).toBeNull();
  expect(story.on(9).red().work.clock).toBe(19);
});

test("work is in progress until it is finished or abandoned, and again after a reopen", () => {
  const story = new Story().close();
  const steps = [
    (s) => s.finish({ exit: 1 }),
    (s) => s.finish(),
    (s) => s.reopen(),
    (s) => s.add({ type: "abandon", reason: "x" }),
  ];
  expect(steps.map((step) => isLive(step(story).work))).toEqual([true, false, true, false]);
  const record = { kind: "skip", reason: "down" };
  expect(
    fold("w", [...new Story().events, { type: "roborev", n: 2, record }]).roborev,
  ).toMatchObject([{ record }]);
});

test("a task is ready once all that it depends on is closed, and an active one comes first", () => {
  const story = new Story([{}, { depends: [1, 9] }, {}]);
  const next = () => [nextTask(story.work)?.id, readyTasks(story.work).map((task) => task.id)];
  expect(next()).toEqual([1, [1, 3]]);
  story.on(3).red();
  expect(next()).toEqual([3, [1, 3]]);
  story.done().on(1).rule("defer");
  expect(next()).toEqual([2, [2]]);
  expect(findTask(story.work, 0)).toBeUndefined();
  expect(new Story([{}, { depends: [1] }]).on(2).close().work.tasks[1].closedBefore).toEqual([1]);
});

test.each([
  ["a new Verify", { verify: "other" }, {}, "active"],
  ["a risk that its review does not meet", { risk: "high" }, {}, "active"],
  ["a risk that it meets", { risk: "low" }, {}, "done"],
  ["test-first turned on", { testFirst: true }, {}, "active"],
  ["stricter riskPaths", {}, { riskPaths: { src: "high" } }, "active"],
  ["new text", { notes: "more" }, {}, "done"],
  ["a new title", { title: "Other" }, {}, "pending"],
])("a sync with %s leaves a done task %s", (_, task, rules, status) => {
  const story = new Story([{ testFirst: false }])
    .green()
    .review("approve", { by: "self" })
    .done()
    .finish();
  const { work } = story.sync([{ testFirst: false, ...task }], { rules });
  expect([work.tasks[0].status, isLive(work)]).toEqual([status, status !== "done"]);
});

test("a sync records what changed, and reopens only done tasks that it touches", () => {
  const story = new Story([{}, {}, {}]).close().on(2).rule("defer").on(3).done({ x: "forged" });
  story.sync([{ verify: "a" }, { verify: "b" }, {}, {}], { reason: "why" });
  expect(statuses(story)).toEqual(["active", "deferred", "done", "pending"]);
  expect(story.work).toMatchObject({
    sha: "p2",
    specSha: "s2",
    syncs: [{ id: "w8", ts: "t8", reason: "why" }],
  });
  expect(story.work.syncs[0].changes.at(-1)).toEqual({
    text: "Task 1 reopened: its evidence does not meet the new terms",
    easier: false,
  });
});

test("finished work must finish again after a new task or a new Test command", () => {
  const after = (...sync) =>
    isLive(
      new Story()
        .close()
        .finish()
        .sync(...sync).work,
    );
  expect([after([{}]), after([{}, {}]), after([{}], { plan: { testCommand: "other" } })]).toEqual([
    false,
    true,
    true,
  ]);
});

test("a sync from another worktree brings in only what it changed", () => {
  const story = new Story([{}, {}])
    .sync([{ risk: "high" }, {}, {}], { rules: { maxReviewRounds: 5 } })
    .on(3)
    .close();
  story.sync([{ notes: "theirs" }, {}], { plan: { title: "Retitled" }, saw: [] });
  expect(story.work).toMatchObject({
    ...{ plan: { title: "Retitled" }, rules: { maxReviewRounds: 5 } },
    tasks: [{ risk: "high", notes: "theirs" }, {}, { status: "done" }],
  });
  expect(story.work.syncs[1].changes.filter((change) => change.easier)).toEqual([]);
  const again = story.sync([{ notes: "theirs" }], { plan: { title: "Again" }, saw: ["w7"] }).work;
  expect([again.plan.title, again.tasks.map((task) => task.id), again.tasks[0].risk]).toEqual([
    "Again",
    [1, 2],
    "high",
  ]);
  expect(story.sync([{}]).work.tasks).toMatchObject([{ risk: "normal" }]);
});

test.each([
  ["deferred", (s) => s.reopen().rule("defer")],
  ["abandoned while open", (s) => s.reopen().add({ type: "abandon", reason: "x" })],
  ["retitled", (s) => s.sync([{ title: "Other" }])],
])("a task that is %s claims nothing, and its files stay high risk if they were", (_, end) => {
  const after = (risk) => end(new Story([{ risk }]).close()).work;
  expect([after("high"), after("normal")]).toMatchObject([
    { tasks: [{ closes: [] }], withdrawn: [{ n: 5 }] },
    { tasks: [{ closes: [] }], withdrawn: [] },
  ]);
});

test("a closed task keeps its claims through a sync, and when its work is abandoned", () => {
  const { work } = new Story([{ risk: "high" }])
    .close()
    .sync([{ risk: "high" }])
    .add({ type: "abandon", reason: "x" });
  expect(work).toMatchObject({ tasks: [{ closes: [{ n: 5 }] }], withdrawn: [] });
});

const STEPS = {
  red: [],
  green: [],
  review: [],
  done: [],
  reopen: [],
  close: [BOTH],
  finish: [],
  rule: ["defer"],
  sync: [[{}, { verify: "v" }]],
};
const steps = fc.array(
  fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.integer({ min: 1, max: 3 })),
  {
    maxLength: 12,
  },
);
const textOf = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const read = (text) =>
  fold(
    "w",
    union(parseLines(Buffer.from(text), "ledger").lines, "ledger").map((line) => line.event),
  );

test("two worktrees' events fold to one state, in any order and with any repeats", () => {
  fc.assert(
    fc.property(steps, steps, fc.infiniteStream(fc.nat()), (mine, theirs, order) => {
      const told = [mine, theirs].map((list, index) =>
        list.reduce(
          (story, [step, task]) => story.on(task)[step](...STEPS[step]),
          Object.assign(new Story([{}, {}]), { id: `tree${index}-` }),
        ),
      );
      const events = told.flatMap((story) => story.events);
      const shuffled = [...events, ...events]
        .map((event) => [order.next().value, event])
        .sort(([a], [b]) => a - b);
      expect(read(textOf(shuffled.map(([, event]) => event)))).toEqual(read(textOf(events)));
    }),
    { seed: 3, numRuns: 25 },
  );
});

test("a truncated ledger keeps its whole lines, and a corrupted one is read or refused", () => {
  const text = textOf(new Story().close().finish().events);
  fc.assert(
    fc.property(fc.nat(text.length), fc.string({ maxLength: 3 }), (at, noise) => {
      const whole = text.slice(0, at + 1).split("\n").length - 1;
      expect(parseLines(Buffer.from(text.slice(0, at)), "ledger").lines).toHaveLength(whole);
      try {
        expect(read(text.slice(0, at) + noise + text.slice(at + 1)).tasks).toHaveLength(1);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    { seed: 3, numRuns: 200 },
  );
});
