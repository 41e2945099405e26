import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Config } from "../../src/model/config.ts";
import { describeRecord } from "../../src/roborev/findings/describe.ts";
import { resolveFindings } from "../../src/roborev/findings/resolve.ts";
import { changesFrom, historyOf, withChanges } from "../../src/roborev/records/history.ts";
import { statsOf } from "../../src/roborev/records/stats.ts";
import { formatAnswer } from "../../src/roborev/reviews/answers.ts";
import { judgeReviews } from "../../src/roborev/verdict.ts";
import { gapsOf } from "../../src/roborev/workflow/gaps.ts";
import { checkpointRecord } from "../../src/roborev/workflow/record.ts";

const settings = (roborev = {}) => Config.parse({ roborev }).roborev;
const finding = (id, more) => ({
  id,
  severity: "high",
  problem: "never capped",
  location: "src/fee.js:2",
  ...more,
});
const review = (job, ...findings) => ({ job, uuid: `uuid-${job}`, ref: `commit-${job}`, findings });
const open = (id, more) => finding(id, { state: "open", ...more });
const checkpoint = (more) => ({
  kind: "checkpoint",
  tasks: [1],
  branch: "work",
  commit: "abcdef012",
  covered: true,
  jobs: [],
  seen: [],
  reviews: [],
  ...more,
});
const skip = { kind: "skip", tasks: [1], reason: "it is down", seen: [] };
const minute = (n) => new Date(Date.UTC(2030, 0, 1, 0, n)).toISOString();
const workWith = (...records) => ({
  id: "fees",
  plan: { title: "Fees" },
  tasks: [],
  roborev: records.map((record, index) => ({
    id: `e${index}`,
    n: index + 1,
    ts: minute(index + 1),
    record,
  })),
});

describe("a finding's state", () => {
  const [a, b] = [finding("f-a"), finding("f-b")];
  const answer = (id, state, text, closesReview = false) => ({
    responder: "sp",
    response: formatAnswer({ id, state, text, closesReview }, 2, "abc"),
  });
  const comment = (responder, created_at = minute(6)) => ({
    responder,
    response: "not so",
    created_at,
  });
  const states = ({ changed = [], ...more }) =>
    resolveFindings({
      findings: [a, b],
      closed: false,
      at: minute(5),
      comments: [],
      compact: undefined,
      isCovered: true,
      files: ["src/fee.js", "src/loan.js"],
      recordedAsFixed: [],
      changedSince: () => changed ?? undefined,
      ...more,
    })
      .map(({ state }) => state)
      .join(" ");
  const both = [answer("f-a", "waived", "no\nneed"), answer("f-b", "waived", "nor here", true)];
  const fixed = (text) => [answer("f-a", "fixed", text)];

  test.each([
    ["nothing was done", {}, "open open"],
    [
      "a comment alone resolves nothing",
      { comments: [comment("lead")], changed: ["src/fee.js"] },
      "open open",
    ],
    ["one is waived", { comments: [both[0]] }, "waived open"],
    ["both are waived", { comments: both, closed: true }, "waived waived"],
    ["the review is reopened", { comments: both }, "open open"],
    ["one is answered again after that", { comments: [...both, both[0]] }, "waived open"],
    [
      "the answers were to the review before a rerun",
      { findings: [finding("f-c")], comments: both, closed: true },
      "closed",
    ],
    [
      "an earlier run's closing answer takes nothing back",
      { comments: [both[0], answer("f-c", "waived", "x", true)] },
      "waived open",
    ],
    [
      "one is waived, and the review closed by hand",
      { comments: [both[0]], closed: true },
      "waived closed",
    ],
    ["closed with a comment", { comments: [comment("lead")], closed: true }, "waived waived"],
    [
      "closed with a comment from before a rerun",
      { comments: [comment("lead", minute(4))], closed: true },
      "closed closed",
    ],
    [
      "closed with a blank comment",
      { comments: [{ responder: "lead", response: " " }], closed: true },
      "closed closed",
    ],
    ["closed with a later fix", { closed: true, changed: ["src/fee.js"] }, "fixed fixed"],
    [
      "closed with a later fix that has no review",
      { closed: true, changed: ["src/fee.js"], isCovered: false },
      "closed closed",
    ],
    [
      "closed with a later change elsewhere",
      { closed: true, changed: ["src/loan.js"] },
      "closed closed",
    ],
    [
      "a finding in no file takes any later change",
      { findings: [finding("f-a", { location: undefined })], closed: true, changed: ["x"] },
      "fixed",
    ],
    [
      "a finding gives only the file's name",
      {
        findings: [finding("f-a", { location: "fee.js:2" })],
        closed: true,
        changed: ["src/loan.js"],
      },
      "closed",
    ],
    [
      "closed by roborev fix",
      { closed: true, changed: ["src/fee.js"], comments: [comment("roborev-fix")] },
      "fixed fixed",
    ],
    [
      "a person's comment outweighs a later change",
      { closed: true, changed: ["src/fee.js"], comments: [comment("lead")] },
      "waived waived",
    ],
    [
      "closed, and the reviewed commit is gone",
      { closed: true, changed: null, recordedAsFixed: ["f-b"] },
      "closed fixed",
    ],
    [
      "compact kept a blocker",
      { closed: true, changed: ["src/fee.js"], compact: { job: 9, blocks: true } },
      "moved moved",
    ],
    ["compact kept none", { closed: true, compact: { job: 9, blocks: false } }, "waived waived"],
    ["fixed in its file", { comments: fixed("src/fee.js"), changed: ["src/fee.js"] }, "fixed open"],
    ["fixed in another file", { comments: fixed("later"), changed: ["src/loan.js"] }, "fixed open"],
    [
      "fixed, and the reviewed commit is gone",
      { comments: fixed("src/fee.js"), changed: null },
      "fixed open",
    ],
    ["the fix was dropped", { comments: fixed("later") }, "open open"],
    [
      "the fix was reverted among other work",
      { comments: fixed("src/fee.js"), changed: ["src/loan.js"] },
      "open open",
    ],
  ])("%s", (_, circumstances, expected) => expect(states(circumstances)).toBe(expected));
});

describe("the gate's findings", () => {
  const judge = (records, policy, isMerged) => {
    const history = historyOf([workWith(...records)], isMerged);
    return judgeReviews(history.reviews, history, settings(policy), "src/").findings;
  };
  const rules = (...given) => judge(...given).map(({ rule, level }) => `${level} ${rule}`);
  const saw = (more) => checkpoint({ reviews: [review(1, open("f-a", more))] });

  test("an open finding of a blocking severity blocks, with its task and line", () => {
    expect(judge([saw()])).toMatchObject([
      { rule: "roborev-open", work: "fees", task: 1, path: "fee.js", line: 2 },
    ]);
    expect(rules([saw({ severity: "medium" })])).toEqual([]);
    expect(rules([saw({ severity: "medium" })], { blocking: ["medium"] })).toEqual([
      "block roborev-open",
    ]);
    expect(rules([saw({ severity: "unknown" })], { blocking: [] })).toEqual(["block roborev-open"]);
  });

  test("a review's latest record counts, even if later checkpoints omit it", () => {
    expect(rules([saw(), saw({ state: "fixed" })])).toEqual([]);
    expect(rules([saw(), saw({ state: "waived" })])).toEqual(["warn exception"]);
    expect(rules([saw({ state: "waived" }), saw(), checkpoint()])).toEqual(["block roborev-open"]);
  });

  test("a review closed without a reason blocks, unless none is required", () => {
    expect(rules([saw({ state: "closed" })])).toEqual(["block roborev-open"]);
    expect(rules([saw({ state: "closed" })], { requireResponseForWaive: false })).toEqual([
      "warn exception",
    ]);
  });

  test("a skip blocks until a checkpoint finishes", () => {
    expect(rules([checkpoint(), skip, checkpoint({ covered: false })])).toEqual([
      "block roborev-uncovered",
    ]);
    expect(rules([skip, checkpoint()])).toEqual([]);
  });

  test("what an earlier pull request merged is not judged again", () => {
    expect(rules([saw(), skip], {}, () => true)).toEqual([]);
  });
});

describe("the steps that wait for a checkpoint", () => {
  const [done, next, finish] = [{ at: "done", task: { id: 1 } }, { at: "next" }, { at: "finish" }];
  const gaps = (mode, step, { closed = 0, records = [], ...state } = {}) => {
    const tasks = Array.from({ length: closed }, (_, index) => ({
      id: index + 1,
      status: "done",
      reopenedAt: 0,
    }));
    const work = { ...workWith(...records), tasks };
    const given = {
      history: historyOf([work]),
      uncommitted: [],
      unreviewed: ["a.js"],
      isSkipped: false,
      ...state,
    };
    return gapsOf(settings({ mode, batchSize: 2 }), work, step, given);
  };

  test.each([
    ["task", [1, 0, 1]],
    ["batch", [0, 1, 1]],
    ["branch", [0, 0, 1]],
  ])("in %s mode", (mode, counts) => {
    expect([done, next, finish].map((step) => gaps(mode, step, { closed: 2 }).length)).toEqual(
      counts,
    );
    expect(
      [done, next, finish].flatMap((step) => gaps(mode, step, { closed: 2, unreviewed: [] })),
    ).toEqual([]);
  });

  test("a batch counts the tasks since the last finished checkpoint or skip", () => {
    expect(gaps("batch", next, { closed: 1 })).toEqual([]);
    expect(gaps("batch", next, { closed: 2, records: [checkpoint()] })).toEqual([]);
    expect(gaps("batch", next, { closed: 2, records: [skip] })).toEqual([]);
    expect(
      gaps("batch", next, { closed: 2, records: [checkpoint({ covered: false })] }),
    ).toHaveLength(1);
  });

  test("an open finding blocks the next batch, unless the checkpoint was skipped", () => {
    const records = [checkpoint({ reviews: [review(1, open("f-a"))] })];
    expect(gaps("batch", next, { closed: 1, records })).toEqual([
      expect.stringContaining("sp respond f-a --fixed"),
    ]);
    expect(gaps("batch", next, { closed: 1, records: [...records, skip] })).toEqual([]);
    expect(gaps("task", finish, { records, isSkipped: true })).toEqual([]);
  });

  test("work is committed before it is reviewed", () => {
    expect(gaps("task", done, { uncommitted: ["a.js"] })).toEqual([
      expect.stringMatching(/a.js is not committed.*checkpoint 1/),
    ]);
  });
});

describe("the ledger's records", () => {
  test("the changes recorded between any two contents rebuild the second", () => {
    const content = fc.dictionary(
      fc.constantFrom("a", "b", "c"),
      fc.constantFrom("1", "2:x", "deleted"),
    );
    const rebuilds = (then, now) => {
      const before = new Map(Object.entries(then));
      expect(
        Object.fromEntries(withChanges(before, changesFrom(before, Object.entries(now)))),
      ).toEqual(now);
    };
    fc.assert(fc.property(content, content, rebuilds), { seed: 1 });
  });

  test("a checkpoint records what is new, and content only once it is covered", () => {
    const first = review(1, open("f-a"));
    const history = historyOf([workWith(checkpoint({ seen: [["a", "1"]], reviews: [first] }))]);
    const found = {
      reviews: [first],
      finished: [{ id: 1 }, { id: 2 }],
      uncovered: [],
      pending: [],
    };
    const state = { content: Object.entries({ a: "1", b: "2" }), isNew: true };
    const grown = { ...found, reviews: [first, review(2)] };
    expect(checkpointRecord(found, history, { ...state, isNew: false })).toBeUndefined();
    expect(checkpointRecord(grown, history, state)).toMatchObject({
      jobs: [2],
      seen: [["b", "2"]],
      reviews: [{ job: 2 }],
    });
    expect(checkpointRecord({ ...grown, pending: [{ id: 3 }] }, history, state)).toMatchObject({
      covered: false,
      seen: [],
    });
  });

  test("a record's description has its jobs, findings and reasons", () => {
    const waived = review(4, open("f-a", { state: "waived", reason: "capped upstream" }));
    expect(describeRecord(checkpoint({ jobs: [5], reviews: [waived] }))).toEqual({
      tasks: [1],
      jobs: [4, 5],
      text:
        "checkpoint at abcdef0, jobs 4 and 5; " +
        "waived f-a [high] src/fee.js:2: never capped (capped upstream)",
    });
  });

  test("stats count exceptions, time to closure, and repeats in the next commit", () => {
    const at = (one) => ({ ...one, at: minute(0) });
    const again = open("f-b", { problem: "Never capped!", location: "src/fee.js:9" });
    const work = workWith(
      checkpoint({
        reviews: [review(1, open("f-a")), review(2, again), review(3), review(4, open("f-c"))].map(
          at,
        ),
      }),
      checkpoint({ reviews: [at(review(1, open("f-a", { state: "fixed" })))] }),
      checkpoint({ reviews: [at(review(2, { ...again, state: "waived", reason: "known" }))] }),
      skip,
    );
    expect(statsOf([work], settings()).exceptions).toEqual([]);
    expect(statsOf([{ ...work, finished: {} }, workWith()], settings())).toMatchObject({
      works: 1,
      reviews: 4,
      findings: { blocking: 3, fixed: 1, waived: 1, open: 1, other: 0 },
      exceptions: [
        {
          work: "fees",
          waived: [{ id: "f-b", reason: "known" }],
          open: ["f-c"],
          skipped: ["it is down"],
        },
      ],
      closure: { count: 2, medianSeconds: 150, longestSeconds: 180 },
      repeated: [{ jobs: [1, 2], location: "src/fee.js:9" }],
    });
  });
});
