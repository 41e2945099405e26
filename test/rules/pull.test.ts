import { describe, expect, test } from "vitest";
import { judge } from "../../src/gate/judge.ts";
import { planRuns } from "../../src/gate/plan.ts";
import {
  approvalDemand,
  approvers,
  judgePull,
  overrideRequests,
} from "../../src/gate/rules/pull.ts";
import { Config } from "../../src/model/config.ts";
import { Story, treeOf } from "../support/story.ts";

const HEAD = "abcdef1".padEnd(40, "0");
const OLD = "9".repeat(40);

function factsOf({ gate, riskPaths, tasks = [], paths = [] } = {}) {
  const changes = paths.map((path) => ({ path, kind: "source" }));
  return { config: Config.parse({ gate, riskPaths }), head: { commit: HEAD, changes }, tasks };
}

function pullOf({ reviews = [], comments = [], problem = null } = {}) {
  return {
    author: "author",
    reviews: reviews.map(([by, state, commit = HEAD]) => ({ by, state, commit })),
    comments: comments.map(([by, body, edited = false]) => ({ by, body, edited })),
    mayWrite: new Map(Object.entries({ author: true, ann: true, bob: true, stranger: false })),
    problem,
  };
}

const found = (rule, level = "block") => ({ rule, level, message: "It is so", fix: "Mend it" });
const task = (id, risk, status = "done") => ({ id, risk, status });
const ALWAYS = factsOf({ gate: { approval: "always" } });
const NEEDED = "An approval on GitHub is needed (every change needs one), and";

describe("approval", () => {
  const riskPaths = { auth: "high", db: "normal", "**/*.jsonl": "high" };
  test.each([
    ["never", { tasks: [task(1, "high")] }, null],
    ["always", {}, "every change needs one"],
    ["high", { tasks: [task(1, "normal"), task(2, "high", "deferred")] }, null],
    ["high", { tasks: [task(1, "low"), task(2, "high")] }, "Task 2 is high risk"],
    ["high", { tasks: [task(1, "high"), task(2, "high", "active")] }, "Task 1 and 2 are high risk"],
    ["high", { riskPaths, paths: ["db/a", ".superpowers/ledger/w/events.jsonl"] }, null],
    ["high", { riskPaths, paths: ["db/a", "auth/a"] }, "auth/a is high risk"],
  ])("set to %s, with %j, is demanded because: %s", (approval, more, demand) => {
    expect(approvalDemand(factsOf({ gate: { approval }, ...more }))).toBe(demand);
  });

  test.each([
    [["APPROVED"], true],
    [["CHANGES_REQUESTED", "APPROVED", "COMMENTED", "PENDING"], true],
    [["APPROVED", "CHANGES_REQUESTED"], false],
    [["APPROVED", "DISMISSED"], false],
    [["COMMENTED"], false],
  ])("after the reviews %j stands: %s", (states, stands) => {
    expect(approvers(pullOf({ reviews: states.map((state) => ["ann", state]) }), HEAD)).toEqual(
      stands ? ["ann"] : [],
    );
  });

  test(
    "blocks when it is only the author's, a stranger's, an unknown person's, or of " +
      "another commit",
    () => {
      const reviews = [
        ["author", "APPROVED"],
        ["stranger", "APPROVED"],
        ["unknown", "APPROVED"],
        ["ann", "APPROVED", OLD],
      ];
      expect(judgePull(ALWAYS, [found("stale-review")], pullOf({ reviews }))).toEqual({
        findings: [
          found("stale-review"),
          {
            rule: "approval-missing",
            level: "block",
            message: `${NEEDED} commit abcdef1 has none`,
            fix: "Ask someone with write access, other than the author, to approve this commit",
          },
        ],
        approval: null,
        override: null,
      });
    },
  );

  test("clears a stale review and nothing else, even if the rest could not be read", () => {
    const pull = pullOf({
      reviews: [
        ["stranger", "APPROVED"],
        ["ann", "APPROVED"],
      ],
      problem: "502",
    });
    expect(judgePull(ALWAYS, [found("stale-review"), found("untraced-file")], pull)).toEqual({
      findings: [
        {
          rule: "stale-review",
          level: "note",
          message: "It is so; ann has approved it since",
          fix: "Nothing to do",
        },
        found("untraced-file"),
      ],
      approval: { by: "ann" },
      override: null,
    });
  });

  test("that could not be read blocks, but only where it is demanded", () => {
    expect(judgePull(factsOf(), [], pullOf({ problem: "502" })).findings).toEqual([]);
    expect(judgePull(ALWAYS, [], pullOf({ problem: "502" })).findings).toEqual([
      {
        rule: "approval-missing",
        level: "block",
        message: `${NEEDED} it could not be read: 502`,
        fix: "Fix that, and run the check again",
      },
    ]);
  });

  test("with no pull request to look at is a warning", () => {
    expect(judgePull(ALWAYS, [found("no-ledger")], null).findings).toEqual([
      found("no-ledger"),
      {
        rule: "not-checked",
        level: "warn",
        message: `${NEEDED} none was looked for`,
        fix:
          "The pull request's check will ask for it; to look from here, run `sp gate --pr " +
          "<number>`",
      },
    ]);
  });
});

describe("an override", () => {
  const asked = `/sp override ${HEAD} It is urgent`;

  test("lifts every block but a failing Verify or suite; the newest that counts is shown", () => {
    const kept = [found("verify-failed"), found("suite-failed"), found("exception", "note")];
    const comments = [
      ["bob", asked],
      ["ann", `${asked}, truly`],
      ["stranger", asked],
      ["bob", asked, true],
    ];
    expect(judgePull(factsOf(), [...kept, found("no-ledger")], pullOf({ comments }))).toEqual({
      findings: [...kept, { ...found("no-ledger", "warn"), overridden: true }],
      approval: null,
      override: { by: "ann", reason: "It is urgent, truly" },
    });
    expect(judgePull(factsOf(), kept, pullOf({ comments }))).toEqual({
      findings: kept,
      approval: null,
      override: null,
    });
  });

  test.each([
    [
      "others",
      "ann",
      `\n /SP  Override  \`${HEAD.toUpperCase()}\`:\r\nIt is\nurgent `,
      "It is\nurgent",
      null,
    ],
    ["anyone", "author", asked, "It is urgent", null],
    [
      "others",
      "author",
      asked,
      "It is urgent",
      "the author may not override their own pull request",
    ],
    ["nobody", "ann", asked, "It is urgent", "`gate.override` is `nobody`"],
    [
      "others",
      "ann",
      "/sp override abcdef1 Why",
      "Why",
      "it does not give the current head's full commit id",
    ],
    ["others", "ann", "/sp override", "", "it does not give the current head's full commit id"],
    ["others", "ann", `/sp override ${HEAD} `, "", "it gives no reason"],
    ["others", "ann", `/sp override ${HEAD} <why>`, "<why>", "it gives no reason"],
  ])("allowed to %s, by %s, typed %j", (override, by, body, reason, flaw) => {
    const requests = overrideRequests(
      pullOf({ comments: [[by, body]] }),
      factsOf({ gate: { override } }),
    );
    expect(requests).toEqual([{ by, reason, flaw }]);
  });

  test("is not a quotation of one, nor a longer word", () => {
    const comments = [`> ${asked}`, `Try ${asked}`, `/sp override${HEAD} Why`].map((body) => [
      "ann",
      body,
    ]);
    expect(judgePull(factsOf(), [found("no-ledger")], pullOf({ comments })).findings).toEqual([
      found("no-ledger"),
    ]);
  });

  test.each([
    ["ann", true, "the comment was edited"],
    ["stranger", false, "they have no write access"],
    ["unknown", false, "their access could not be read"],
  ])("by %s that does not count says why", (by, edited, why) => {
    expect(
      judgePull(factsOf(), [found("no-ledger")], pullOf({ comments: [[by, asked, edited]] })),
    ).toEqual({
      findings: [
        found("no-ledger"),
        {
          rule: "exception",
          level: "warn",
          message: `The override by ${by} does not count: ${why}`,
          fix:
            "Fix what blocks, or have someone whom `gate.override` allows write a new " +
            `comment: \`/sp override ${HEAD} <why>\``,
        },
      ],
      approval: null,
      override: null,
    });
  });
});

describe("the verdict", () => {
  function verdictOf(seen, stories = []) {
    const works = stories.map((story) => story.work);
    const given = factsOf({ paths: ["a.js"] });
    const facts = {
      ...given,
      ...{
        base: { name: "main", commit: OLD },
        checkout: given.head,
        isFirstConfig: true,
        proposed: null,
        damaged: [],
        isInScope: true,
        unrecorded: { task: null, paths: ["a.js"], harmless: new Set() },
      },
      ledgers: works.map((work) => ({ work, drift: [], merged: new Set() })),
      tree: treeOf(works),
    };
    return judge(facts, { plan: planRuns(facts, seen), results: [], roborev: null, ...seen });
  }
  const rulesOf = ({ findings }) => findings.map(({ level, rule }) => `${level} ${rule}`);

  test("joins every rule's findings, blocks first", () => {
    const roborev = {
      standing: "declared",
      summary: "2 commits",
      findings: [found("exception", "warn"), found("roborev-open")],
    };
    const { findings, ...rest } = verdictOf({ roborev, lost: ["Shard 2 is missing"] });
    expect(rest).toEqual({
      ...{
        functions: [],
        version: 1,
        verdict: "blocked",
        mode: "enforce",
        base: { name: "main", commit: OLD },
        head: HEAD,
        rules: "all",
        shard: null,
      },
      ...{
        approval: null,
        override: null,
        works: [],
        tasks: [],
        runs: [],
        roborev: { standing: "declared", summary: "2 commits" },
      },
    });
    expect(rulesOf({ findings })).toEqual([
      "block not-checked",
      "block no-ledger",
      "block roborev-open",
      "warn exception",
      "note rules-changed",
    ]);
    expect(findings[0]).toEqual({
      rule: "not-checked",
      level: "block",
      message: "Shard 2 is missing",
      fix:
        "Read the log of the job that runs the commands, fix what stopped it, and re-run " +
        "all jobs",
    });
  });

  test("passes once an override has lifted its blocks", () => {
    const verdict = verdictOf({
      pull: pullOf({ comments: [["ann", `/sp override ${HEAD} Why`]] }),
    });
    expect([verdict.verdict, rulesOf(verdict)]).toEqual([
      "pass",
      ["warn no-ledger", "note rules-changed"],
    ]);
  });

  test.each([
    [{ queue: true, commandsOnly: true }, "queue"],
    [{ commandsOnly: true, shard: { index: 1, count: 2 } }, "commands"],
  ])("with %j is about commands alone", (scope, rules) => {
    const shard = scope.shard ?? null;
    expect(verdictOf(scope)).toMatchObject({
      verdict: "pass",
      rules,
      shard,
      findings: [],
      approval: null,
      override: null,
    });
    expect(rulesOf(verdictOf({ ...scope, lost: ["Lost"] }))).toEqual(["block not-checked"]);
  });

  test("names each piece of work and its requirements", () => {
    const requirements = [{ id: "R1", text: "Lend" }];
    const spec = { path: "spec.md", title: "Spec", goal: "", requirements, checks: [] };
    expect(
      verdictOf({}, [new Story([{}], { plan: { spec } }), new Story([{}], { id: "quick" })]).works,
    ).toEqual([
      { id: "w", title: "Plan", requirements },
      { id: "quick", title: "Plan", requirements: [] },
    ]);
  });
});
