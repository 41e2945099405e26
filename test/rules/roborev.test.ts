import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Config } from "../../src/model/config.ts";
import { contentHash, FileVersion } from "../../src/roborev/findings/anchor.ts";
import { describeRecord } from "../../src/roborev/findings/describe.ts";
import { applyWaivers, linkRepeats } from "../../src/roborev/findings/repeats.ts";
import { resolveFindings } from "../../src/roborev/findings/resolve.ts";
import { changesFrom, historyOf, withChanges } from "../../src/roborev/records/history.ts";
import { statsOf } from "../../src/roborev/records/stats.ts";
import { formatAnswer, isReason } from "../../src/roborev/reviews/answers.ts";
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

describe("what was said about a finding", () => {
  const [a, b] = [finding("f-a"), finding("f-b")];
  const answer = (id, state, reason, closesReview = false) => ({
    responder: "sp",
    response: formatAnswer({ id, state, reason, closesReview, commit: "abc" }, 2),
  });
  const comment = (responder, created_at = minute(6), response = "not so") => ({
    responder,
    response,
    created_at,
  });
  /** "fixed/open" is a fix that is still to be confirmed, and the state if it is not. */
  const states = (more) =>
    resolveFindings({
      ...{ findings: [a, b], recorded: [], closed: false, at: minute(5), comments: [] },
      isBlocking: ({ severity }) => severity === "high",
      ...more,
    })
      .map(({ state, otherwise }) => (otherwise ? `${state}/${otherwise.state}` : state))
      .join(" ");
  const both = [answer("f-a", "waived", "no\nneed"), answer("f-b", "waived", "nor here", true)];
  const closedWith = (...comments) => ({ comments, closed: true });
  const compact = (...blockers) => ({ closed: true, compact: { job: 9, blockers } });
  const rerun = {
    findings: [finding("f-c")],
    recorded: [open("f-a"), open("f-b", { severity: "low" })],
  };
  const UNEXPLAINED = "fixed/closed fixed/closed";

  test.each([
    ["nothing was done", {}, "open open"],
    ["a comment alone resolves nothing", { comments: [comment("lead")] }, "open open"],
    ["one is waived", { comments: [both[0]] }, "waived open"],
    ["one is fixed", { comments: [answer("f-a", "fixed")] }, "fixed open"],
    ["both are waived", closedWith(...both), "waived waived"],
    ["the review is reopened", { comments: both }, "open open"],
    ["one is answered again after that", { comments: [...both, both[0]] }, "waived open"],
    ["a rerun keeps a blocking finding", rerun, "open open"],
    ["and its answer", { ...rerun, comments: both }, "waived open"],
    [
      "closing the rerun does not answer it",
      { ...rerun, ...closedWith(comment("lead")) },
      "open waived",
    ],
    [
      "an earlier run's closing answer takes nothing back",
      { comments: [both[0], answer("f-c", "waived", "x", true)] },
      "waived open",
    ],
    [
      "a colleague answered in the ledger",
      { recorded: [open("f-a", { state: "waived", commit: "abc" })] },
      "waived open",
    ],
    ["one is waived, and the review closed by hand", closedWith(both[0]), "waived fixed/closed"],
    ["closed with a comment", closedWith(comment("lead")), "waived waived"],
    [
      "closed with a comment from before a rerun",
      closedWith(comment("lead", minute(4))),
      UNEXPLAINED,
    ],
    [
      "closed with a comment of no words",
      closedWith(comment("lead", minute(6), " .")),
      UNEXPLAINED,
    ],
    ["closed by roborev fix", closedWith(comment("roborev-fix")), "fixed/open fixed/open"],
    ["compact kept both", compact(a, b), "moved moved"],
    ["compact dropped one", compact(a), "fixed/open fixed/open"],
    ["compact kept none", compact(), "fixed/open fixed/open"],
  ])("%s", (_, circumstances, expected) => expect(states(circumstances)).toBe(expected));

  test("a reason is words", () => {
    const others = ["", " . ", "x", "ok", "n/a", "123 456", "<why not>", "no no", "[redacted] it"];
    expect(others.filter(isReason)).toEqual([]);
    expect(["false positive", "это константа", "输入是常量"].every(isReason)).toBe(true);
  });
});

describe("a finding's identity", () => {
  const CODE = "const a = 1;\nrun(a);\nconst b = 2;\n";
  const at = (text, ...lines) => new FileVersion("a.js", text).anchorAt(...lines);
  /** The states after the first finding is waived. Each argument is one review's findings. */
  const afterWaiver = (...reviews) => {
    const rounds = reviews.map((findings, round) => ({
      findings: findings.map((more, index) => open(`f-${round}${index}`, more)),
      isRewritten: () => false,
    }));
    rounds[0].findings[0].state = "waived";
    linkRepeats(rounds, settings());
    applyWaivers(rounds, settings());
    return rounds.flatMap(({ findings }) => findings.map(({ state }) => state)).slice(1);
  };

  test.each([
    ["the same line", at(CODE, 2), "waived"],
    ["moved, respaced and commented", at("\n\n  run( a ); // Safe.\n", 3), "waived"],
    ["a wider place in the same file", at(CODE, 1, 3), "waived"],
    ["a wider place with a new line", at("run(a);\nrun(b);\n", 1, 2), "open"],
    ["a changed line", at("run(b);\n", 1), "open"],
    ["the next line", at(CODE, 3), "open"],
    ["a copy of the line", at(`${CODE}run(a);\n`, 4), "open"],
    ["the whole file", at(CODE), "open"],
    ["another file", { ...at(CODE, 2), path: "b.js" }, "open"],
  ])("a later finding at %s", (_, anchor, state) =>
    expect(afterWaiver([{ anchor: at(CODE, 2) }], [{ anchor, problem: "other words" }])).toEqual([
      state,
    ]),
  );

  test("a waiver holds for no worse finding, and for no other one of its own review", () => {
    const on = (severity, problem = "never capped") => ({ anchor: at(CODE, 2), severity, problem });
    expect(afterWaiver([on("high")], [on("critical")], [on("unknown")])).toEqual(["open", "open"]);
    const two = [on("high"), on("high", "it leaks")];
    expect(afterWaiver(two, two.toReversed())).toEqual(["open", "open", "waived"]);
  });

  test("findings in no file are the same only by their words", () => {
    const said = (problem) => [{ location: undefined, problem }];
    const reviews = ["There are no tests", "There are still no tests", "It leaks"].map(said);
    expect(afterWaiver(...reviews)).toEqual(["waived", "open"]);
  });

  test("comments and spacing are no real change, but Python's indentation is", () => {
    expect(contentHash("a.js", `/* Note.\n */\r\n\n  ${CODE}`)).toBe(contentHash("a.js", CODE));
    expect(contentHash("Dockerfile", "USER a\n\n")).toBe(contentHash("Dockerfile", "USER a\n"));
    expect(contentHash("a.py", "if a:\n  b()\n  c()\n")).not.toBe(
      contentHash("a.py", "if a:\n  b()\nc()\n"),
    );
  });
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

test("wrapping a faulty line does not change its file, and fixing it does", () => {
  const contentOf = (text) => new FileVersion("a.js", text).content;
  const faulty = contentOf("const run = (code) => eval(code);\n");
  expect(contentOf("// Safe.\nconst run = (code) =>\n  eval(\n code\n);\n")).toBe(faulty);
  expect(contentOf("const run = (code) => parse(code);\n")).not.toBe(faulty);
});
