import { expect, test } from "vitest";
import { DOCUMENTS } from "../../examples/loans.mjs";
import { parseConfig } from "../../src/config/parse.ts";
import { compareTerms, looserThan, rulesOf, stricterRules } from "../../src/ledger/rules/sync.ts";
import { plannedOf } from "../../src/ledger/work.ts";
import { checkPlan } from "../../src/plan/check.ts";
import { planStateOf } from "../../src/workspace/plan-drift.ts";
import { planOf, RULES, Story } from "../support/story.ts";

const driftOf = (work, read) => planStateOf(work, { read, list: () => [] }).drift;

const SPEC = {
  ...{ path: "spec.md", title: "Spec", goal: "Goal" },
  requirements: [
    { id: "R1", text: "One" },
    { id: "R2", text: "Two" },
  ],
  checks: [{ id: "A1", covers: ["R1", "R2"], text: "Check" }],
};
const changes = (story, plan, rules = RULES) =>
  compareTerms(story.work, { plan, rules }).map(({ text, easier }) =>
    easier ? `easier: ${text}` : text,
  );

test.each([
  [{}, {}, []],
  [{}, { risk: "low" }, ["easier: Task 1: risk changed from normal to low"]],
  [{}, { risk: "high" }, ["Task 1: risk changed from normal to high"]],
  [
    {},
    { testFirst: false, testFirstReason: "data" },
    ["easier: Task 1: test-first turned off (data)"],
  ],
  [{ testFirst: false }, {}, ["Task 1: test-first turned on"]],
  [{}, { verify: "true" }, ["easier: Task 1: Verify changed from `verify` to `true`"]],
  [{ verify: null }, {}, ["easier: Task 1: Verify changed from `none` to `verify`"]],
  [
    { depends: [1, 2, 3] },
    { depends: [3, 4, 5] },
    ["easier: Task 1: no longer depends on 1, 2", "Task 1: now depends on 4, 5"],
  ],
  [{}, { covers: ["R1", "R2"] }, ["Task 1: now covers R1, R2"]],
  [{ covers: ["R1"] }, {}, ["Task 1: now covers none"]],
  [{}, { doneWhen: "later" }, ["Task 1: its text was edited"]],
  [{}, { title: "Other" }, ['Task 1 retitled "Other"']],
])("a task that goes from %j to %j", (before, after, expected) => {
  expect(changes(new Story([before]), planOf([after]))).toEqual(expected);
});

test.each([(s) => s.red(), (s) => s.review(), (s) => s.rule("defer")])(
  "a new title after progress is another task (%#)",
  (progress) => {
    expect(changes(progress(new Story()), planOf([{ title: "Other" }]))).toEqual([
      'easier: Task 1 retitled "Other"; its evidence no longer counts',
    ]);
  },
);

test("added and removed tasks are reported", () => {
  expect(changes(new Story(), planOf([{}, {}]))).toEqual(['Task 2 "Do it" added']);
  expect(changes(new Story([{}, {}]), planOf())).toEqual(['easier: Task 2 "Do it" removed']);
});

test.each([
  [
    {},
    { path: "new.md", title: "New" },
    ["the plan moved to new.md", 'the plan was retitled "New"'],
  ],
  [{}, { testCommand: null }, ["easier: Test command changed from `suite` to `none`"]],
  [{ testCommand: null }, {}, ["Test command changed from `none` to `suite`"]],
  [{}, { spec: SPEC }, ["the spec is now spec.md"]],
  [{ spec: SPEC }, { spec: SPEC }, []],
  [{ spec: SPEC }, { spec: { ...SPEC, path: "new.md", goal: "New" } }, ["the spec is now new.md"]],
  [
    { spec: SPEC },
    {},
    [
      "the spec is now none",
      'easier: requirement R1 "One" is no longer in the spec',
      'easier: requirement R2 "Two" is no longer in the spec',
    ],
  ],
  [
    { spec: SPEC },
    { spec: { ...SPEC, requirements: [SPEC.requirements[0]] } },
    ["the spec was edited", 'easier: requirement R2 "Two" is no longer in the spec'],
  ],
  [
    { spec: SPEC },
    { spec: { ...SPEC, requirements: [SPEC.requirements[0], { id: "R2", text: "New" }] } },
    ["the spec was edited", 'easier: requirement R2 was reworded from "Two" to "New"'],
  ],
  [
    { spec: SPEC },
    { spec: { ...SPEC, checks: [{ ...SPEC.checks[0], text: "New" }] } },
    ["the spec was edited", 'easier: check A1 was reworded from "Check" to "New"'],
  ],
])("a plan's header and spec (%#)", (before, after, expected) => {
  expect(changes(new Story([{}], { plan: before }), planOf([{}], after))).toEqual(expected);
});

test("frozen rules adopt only stricter settings", () => {
  expect(rulesOf(parseConfig(""))).toEqual(RULES);
  const frozen = { ...RULES, riskPaths: { a: "high", b: "low" } };
  const config = {
    ...RULES,
    tdd: false,
    maxReviewRounds: 2,
    docsDir: "papers",
    riskPaths: { a: "low", b: "normal", c: "high", d: "low" },
  };
  expect(stricterRules(frozen, config)).toEqual({
    ...RULES,
    docsDir: "papers",
    riskPaths: { a: "high", b: "normal", c: "high" },
  });
  expect(stricterRules(config, RULES)).toMatchObject({ tdd: true, maxReviewRounds: 3 });
  expect(stricterRules(config, config).tdd).toBe(false);
  expect([
    looserThan(config, RULES),
    looserThan(RULES, config),
    looserThan(config, config),
  ]).toEqual([["tdd off", "maxReviewRounds 2"], [], []]);
  expect(changes(new Story(), planOf(), { ...RULES, maxReviewRounds: 4 })).toEqual([
    "maxReviewRounds is now 4",
  ]);
  expect(changes(new Story(), planOf(), { ...RULES, tdd: false })).toEqual([
    "easier: tdd is now false",
  ]);
});

test("drift is any way in which the documents are not the approved ones in the ledger", () => {
  const { plan } = checkPlan("docs/plan.md", DOCUMENTS["docs/plan.md"], (path) => DOCUMENTS[path]);
  const { work } = new Story([], { plan });
  const drift = (from, to) =>
    driftOf(work, (path) =>
      path === "docs/plan.md" ? DOCUMENTS[path].replace(from, to) : DOCUMENTS[path],
    );
  expect(work.tasks.map(plannedOf)).toEqual(plan.tasks);
  expect(drift("Covers:", "**Covers:**")).toEqual([]);
  expect(drift("approved", "draft")).toEqual(["docs/plan.md is not approved"]);
  expect(drift("Risk: low", "Risk: high")).toEqual(["Task 1: risk changed from low to high"]);
  expect(drift("Covers: R2", "Covers: R1")).toEqual([expect.stringContaining("R2")]);
  expect(driftOf(work, () => undefined)).toEqual(["docs/plan.md is missing"]);
  expect(driftOf(new Story([{}], { plan: { path: null } }).work, () => undefined)).toEqual([]);
});
