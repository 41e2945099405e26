import { expect, test } from "vitest";
import { judgeLedgers } from "../../src/gate/rules/ledger.ts";
import { judgeTraceability } from "../../src/gate/rules/traceability.ts";
import { classifier } from "../../src/languages/file-kinds.ts";
import { hashesAt, hasLine, writtenLines } from "../../src/ledger/lines.ts";
import { cutsIn, shippedTasks } from "../../src/ledger/rules/earlier-work.ts";
import { riskAssessor } from "../../src/ledger/rules/risk.ts";
import { comparePlans } from "../../src/ledger/rules/sync.ts";
import { summariser } from "../../src/ledger/summary.ts";
import { BOTH, planOf, RULES, Story, TEST } from "../support/story.ts";

const specOf = (...texts) => ({
  ...{ path: "spec.md", title: "", goal: "", checks: [] },
  requirements: texts.map((text, index) => ({ id: `R${index + 1}`, text })),
});
const spec = specOf("One", "Two");
const TWO = [
  { title: "A", covers: ["R1"] },
  { title: "B", covers: ["R2"] },
];
const second = (fields) => [TWO[0], { ...TWO[1], ...fields }];
const firstDone = (tasks = TWO) => new Story(tasks, { plan: { spec } }).close();
const items = (...ids) => ids.map((id) => ({ id }));

function judged({ work, events }, { docs = [], ...facts } = {}) {
  const closed = work.tasks.filter(({ closes }) => closes.length > 0);
  const paths = closed.flatMap(({ closes }) => closes[0].claims.map(([path]) => path));
  const plan = {
    cuts: [],
    shipped: new Set(),
    isLatest: true,
    ticked: [],
    missing: new Set(),
    inert: new Set(),
    ...facts,
  };
  return judgeTraceability({
    ledgers: [{ work, events, merged: new Set(), plan }],
    tasks: closed.map((task) => summariser([work], RULES)(work, task)),
    head: { changes: [...paths, ...docs].map((path) => ({ path })), kindOf: classifier(RULES) },
  }).map(({ level, message }) => `${level}: ${message}`);
}

test("a task that changes no code needs a reason, unless it is done in its documents", () => {
  const empty = (fields, facts, reason) =>
    judged(firstDone(second(fields)).on(2).add({ type: "done", claims: [], reason }), facts);
  const missing = new Set(["src/b.js"]);
  expect(empty({})).toEqual([expect.stringMatching(/^block: Task 2 .* is all that covers R2/)]);
  expect(
    empty({ covers: ["R1"], files: ["src/b.js"] }, { missing, docs: ["README.md"] })[0],
  ).toMatch(/^block: .*never created src\/b.js/);
  expect(empty({}, { docs: ["README.md"] })).toEqual([expect.stringMatching(/^warn: /)]);
  expect(empty({}, { docs: ["plan.md"] })).toEqual([expect.stringMatching(/^block: /)]);
  expect(empty({ files: ["docs"] }, { docs: ["docs/fees.md"] })).toEqual([]);
  expect(empty({}, {}, "It already holds")).toEqual([]);
  const token = firstDone(second({ files: ["src/b.js"] }))
    .on(2)
    .done({ "test/b.test.js": "1" });
  expect(judged(token, { missing })).toEqual([expect.stringMatching(/^warn: .*only tests/)]);
});

test("an idle task of another tool's plan is pointed out, unless its title needs no code", () => {
  const idle = (title) => {
    const story = new Story([{ title: "A" }, { title }], { plan: { format: "openspec" } });
    return judged(story.close().on(2).add({ type: "done", claims: [] }));
  };
  expect(idle("Export to CSV")).toEqual(["warn: Task 2 changed no source or test file"]);
  expect(idle("Final checkpoint")).toEqual([]);
});

test("a requirement met with tests alone is pointed out, unless the task is for tests", () => {
  const closed = (task) => judged(new Story([{ covers: ["R1"], ...task }]).close(TEST));
  expect(closed({ title: "Refunds" })).toEqual([expect.stringMatching(/^warn: .*only tests/)]);
  expect(closed({ title: "Test the refunds" })).toEqual([]);
});

test("a high-risk task that leaves its file to an earlier pull request is pointed out", () => {
  const files = ["src/a.js"];
  const story = (claims) =>
    new Story([
      { risk: "low", files, shippedIn: "x" },
      { title: "B", risk: "high", files },
    ])
      .on(2)
      .close(claims);
  const shipped = new Set([1]);
  expect(judged(story(TEST), { shipped })).toEqual([expect.stringMatching(/^warn: .*in Task 1/)]);
  expect(judged(story(BOTH), { shipped })).toEqual([]);
});

test("an item is known by its words, and an open task of another tool's plan may move", () => {
  const plan = { format: "kiro" };
  const task = (title, ...pairs) => ({ title, items: pairs.map(([id, text]) => ({ id, text })) });
  const [a, b] = [task("A"), task("B", ["2.1", "Write the exporter"])];
  const easier = (...tasks) =>
    comparePlans(new Story([a, b], { plan }).close().work, planOf(tasks, plan)).flatMap((one) =>
      one.easier ? one.text : [],
    );
  expect(easier(a, task("New"), task("B", ["3.1", "Write the exporter (in csv.js)"]))).toEqual([]);
  expect(easier(a, task("B", ["2.1", "Nothing to do"]))).toEqual([
    'Task 2: no longer requires "2.1 Write the exporter"',
  ]);
  expect(easier(a, task("New"), task("Newer"))).toHaveLength(1);
  expect(easier(task("New"), a, b)[0]).toContain("its evidence no longer counts");
});

test("writing another task's file takes on its risk, and a shared file is pointed out", () => {
  const high = { title: "B", risk: "high", files: ["src/a.js"] };
  const riskOf = ({ work }) => riskAssessor([work], RULES)(work.tasks[0]).risk;
  expect(riskOf(new Story([{ risk: "low" }, high]).close())).toBe("high");
  expect(riskOf(new Story([{ risk: "low" }]).close().sync([{ risk: "low" }, high]))).toBe("low");
  for (const files of [["src/a.js"], []]) {
    const story = new Story([
      { risk: "low", files },
      { ...high, files },
    ])
      .close()
      .on(2)
      .close(TEST);
    expect(judged(story)).toEqual([
      expect.stringMatching(/^warn: Task 2 is high risk, but src\/a.js/),
    ]);
  }
});

test("a requirement or an item cannot quietly leave the tasks that are still to do", () => {
  const easier = (story, tasks, more = { spec }) =>
    comparePlans(story.work, planOf(tasks, more)).flatMap((one) => (one.easier ? one.text : []));
  const swapped = [
    { ...TWO[0], covers: ["R1", "R2"] },
    { ...TWO[1], covers: [] },
  ];
  expect(easier(firstDone(), swapped)).toHaveLength(2);
  expect(easier(firstDone(), [swapped[0], TWO[1]])).toEqual(["Task 1: now covers R1, R2"]);
  expect(easier(new Story(TWO, { plan: { spec } }), swapped)).toEqual([]);
  expect(easier(firstDone(), TWO, { spec: specOf("New", "One", "Two") })).toEqual([]);
  const story = new Story([{ items: items("T1", "T1", "T2") }]);
  expect(easier(story, [{ items: [{ id: "T1" }, { id: "T2", isOptional: true }] }], {})).toEqual([
    'Task 1: no longer requires "T1" and "T2"',
  ]);
  expect(story.close().sync([{ items: items("T1", "T1", "T2", "T3") }]).first.status).toBe(
    "active",
  );
});

test("a plan is compared with the base's, task by task wherever they have moved", () => {
  const basePlan = planOf(second({ risk: "high" }), { spec });
  const cuts = (tasks, more = { spec }, works = []) =>
    cutsIn(planOf(tasks, more), { works, unmerged: new Set(), basePlan });
  expect(cuts([{ title: "New" }, ...second({ risk: "high" })])).toEqual([]);
  expect(cuts(second({ title: "Renamed" }))).toEqual(["Task 2: risk changed from high to normal"]);
  expect(cuts([TWO[0]], { spec: specOf("One") })).toEqual([
    'requirement R2 "Two" is no longer in the spec',
    'Task 2 "B" removed',
  ]);
  const twins = planOf([items("a"), items("b")].map((list) => ({ label: "3", items: list })));
  expect(cutsIn(twins, { works: [], unmerged: new Set(), basePlan: twins })).toEqual([]);
  const allDone = firstDone().on(2).close().finish().work;
  expect(cuts([{ title: "Other" }], { title: "Another feature" }, [allDone])).toEqual([]);
  const story = firstDone();
  expect(judged(story, { cuts: ["x"] })).toEqual([expect.stringMatching(/^block: /)]);
  story.sync(TWO, { plan: { spec }, reason: "Agreed" });
  expect(judged(story, { cuts: ["x"] })).toEqual([expect.stringMatching(/^warn: .*Agreed$/)]);
});

test("only what finished work did is shipped, and the gate checks that claim", () => {
  const shipped = (story, tasks = TWO) => shippedTasks(planOf(tasks), [story.work]);
  const partial = () => firstDone().finish({ remaining: [2] });
  expect(shipped(partial())).toEqual(["w", undefined]);
  expect(shipped(firstDone())).toEqual([undefined, undefined]);
  expect(shipped(partial(), TWO.toReversed())).toEqual([undefined, "w"]);
  expect(shipped(partial(), [{ ...TWO[0], items: items("T9") }])).toEqual([undefined]);
  const later = firstDone(second({ shippedIn: "x" })).finish();
  expect(judged(later)).toEqual([expect.stringMatching(/^block: Task 2 is said to be done in x/)]);
  expect(judged(later, { shipped: new Set([2]) })).toEqual([]);
});

test("a partial finish leaves open tasks for later, but not one that still claims files", () => {
  const rules = ({ work }) =>
    judgeLedgers({
      ledgers: [{ work, drift: [], merged: new Set() }],
      damaged: [],
      unrecorded: { paths: [] },
    }).map(({ rule }) => rule);
  const partial = firstDone().finish({ remaining: [2] });
  expect(rules(partial)).toEqual([]);
  expect(
    judged(partial, {
      ticked: [
        { task: 1, line: 1, isNew: true },
        { task: 2, line: 5, isNew: true },
      ],
    }),
  ).toEqual([
    expect.stringMatching(/^warn: .*ticked boxes for Task 2,/),
    expect.stringMatching(/^note: .*1 task still to come/),
  ]);
  expect(
    rules(
      firstDone()
        .on(2)
        .close(BOTH)
        .reopen()
        .finish({ remaining: [2] }),
    ),
  ).toEqual(["unfinished"]);
});

test("a task is known by the lines that it wrote, even if they repeat others", () => {
  const before = "function a() {\n  return null;\n}\n";
  const after = `${before}\nfunction b() {\n  return null;\n}\n`;
  const isWritten = (line) => hasLine(writtenLines(before, after), hashesAt(after, line));
  expect([1, 2, 5, 6].map(isWritten)).toEqual([false, false, true, true]);
});
