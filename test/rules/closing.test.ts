import { expect, test } from "vitest";
import { gapsAtClose, previewClose } from "../../src/ledger/rules/closing.ts";
import { acceptProblem, isCapped } from "../../src/ledger/rules/reviews.ts";
import { BOTH, RULES, Story, TEST, treeOf } from "../support/story.ts";

const EDITED = { ...BOTH, "src/a.js": "s2" };
const GREEN = "run `sp test 1 --expect pass`";
const RECORD = "`sp review 1 --verdict ...`";
const RULING =
  'run `sp rule 1 --accept "<why>"`, or defer the task with `sp rule 1 --defer "<why>"`';
const PROVE = "if the code is already written, run `sp prove 1`";

function closing(story, open = BOTH) {
  const { work } = story;
  return previewClose(work, work.tasks[story.task - 1], treeOf([work], open));
}
const gaps = (story, open) =>
  Object.fromEntries(closing(story, open).gaps.map(({ kind, message }) => [kind, message]));
const passing = (task = {}, options = {}) => new Story([task], options).red().green();
const rounds = (story, count) => (count === 0 ? story : rounds(story.review("changes"), count - 1));

test("an honest task has no gap, and claims what is open", () => {
  expect(closing(passing().review())).toEqual({
    gaps: [],
    claims: Object.entries(BOTH),
    risk: "normal",
    because: null,
  });
});

test("a task with no evidence lacks all three", () => {
  expect(gaps(new Story())).toEqual({
    red:
      "it changes source and has no failing run; " +
      `write the test, then run \`sp test 1 --expect fail\`, or ${PROVE}`,
    green: `it has no passing run; ${GREEN}`,
    review: `it is normal risk and has no review; record one with ${RECORD}`,
  });
  expect(gaps(new Story([{ verify: null }])).green).toBe(
    "it has no passing run; run `sp test 1 --expect pass -- <command>`",
  );
});

test.each([
  [
    (s) => s.green().green().red(BOTH),
    BOTH,
    `it has no passing run since its failing one; ${GREEN}`,
  ],
  [
    (s) => s.green(BOTH, { cmd: "true" }),
    BOTH,
    `its own Verify command, \`verify\`, has not passed; ${GREEN}`,
  ],
  [
    (s) => s.green().red().green(BOTH, { cmd: "true" }),
    BOTH,
    `its own Verify command, \`verify\`, has not passed; ${GREEN}`,
  ],
  [
    (s) => s.close().reopen(),
    {},
    `its own Verify command, \`verify\`, has not passed since it was reopened; ${GREEN}`,
  ],
  [(s) => s.green(), EDITED, `src/a.js changed after the last passing run; ${GREEN}`],
  [
    (s) => s.green({ a: "1", b: "1" }).green({ a: "2", b: "2" }),
    { a: "3", b: "2" },
    "a changed after the last passing run; " +
      `git-ignore what the tests themselves write, and ${GREEN}`,
  ],
  [
    (s) => s.green({ a: "1", b: "1" }).green({ a: "1", b: "2" }),
    { a: "2", b: "2" },
    `a changed after the last passing run; ${GREEN}`,
  ],
  [
    (s) => s.red({ a: "1" }).green({ a: "2" }),
    { a: "3" },
    `a changed after the last passing run; ${GREEN}`,
  ],
  [(s) => s.green(), TEST, `src/a.js changed after the last passing run; ${GREEN}`],
  [(s) => s.green().green(BOTH, { cmd: "lint" }), BOTH, undefined],
])("closing needs a pass of the task's Verify on the current files (%#)", (tell, open, gap) => {
  expect(gaps(tell(new Story()), open).green).toBe(gap);
});

test("a failing run is needed only for source under test-first, or else a proof", () => {
  const red = (story, open = BOTH) => gaps(story.green(open), open).red;
  expect(red(new Story(), TEST)).toBeUndefined();
  expect(red(new Story([{ testFirst: false }]))).toBeUndefined();
  expect(red(new Story([{}], { rules: { tdd: false } }))).toBeUndefined();
  expect(red(new Story().prove("proven"))).toBeUndefined();
  expect(red(new Story().green().done().reopen(), TEST)).toMatch(/no failing run/);
});

test("a proof replaces the failing run only for the source that it saw", () => {
  const stale = "src/a.js changed after the proof; run `sp prove 1` again";
  const proven = () => new Story().prove("proven");
  expect(gaps(proven(), EDITED).red).toBe(stale);
  expect(gaps(proven(), { ...TEST, "src/b.js": "b1" }).red).toMatch(/^src.b.js and src.a.js /);
  expect(gaps(proven(), { ...BOTH, "test/a.test.js": "t2" }).red).toBeUndefined();
  expect(gaps(proven().prove("weak", EDITED), EDITED).red).toBeUndefined();
  expect(gaps(proven().red().green(EDITED), EDITED).red).toBeUndefined();
  expect(gaps(proven().done().reopen(), {}).red).toBeUndefined();
  expect(gaps(proven().done().reopen(), { "src/a.js": "base" }).red).toBeUndefined();
  expect(gaps(proven().done().reopen(), { "src/a.js": "s2" }).red).toBe(stale);
});

test("a later close does not hide source that an earlier one claimed without a proof", () => {
  const redGap = ({ work }) =>
    gapsAtClose([work], RULES)(work.tasks[0]).find((gap) => gap.kind === "red")?.message;
  const reopened = () => new Story().prove("exempt").done(EDITED).reopen();
  expect(redGap(reopened().done(TEST))).toMatch(/changed after the proof/);
  expect(redGap(reopened().prove("proven", {}).done({}))).toBeUndefined();
});

test("a failing run with no matching pass is explained once a later run passes", () => {
  const unpaired = (needs) =>
    "its failing run, `false`, has no matching passing run: after a file changes, " +
    `the same command or one of the tests that failed must pass${needs}; ${PROVE}`;
  expect(
    gaps(new Story().green().red(TEST, { cmd: "false" }).red(TEST, { outcome: "no-tests" })).red,
  ).toBeUndefined();
  expect(gaps(new Story().red(TEST, { cmd: "false" }).green()).red).toBe(unpaired(""));
  expect(
    gaps(new Story().red(TEST, { cmd: "false", outcome: "did-not-load", match: "a" }).green()).red,
  ).toBe(unpaired(', and print "a"'));
});

test("what a review must be depends on the risk", () => {
  const review = (story, open) => gaps(story, open).review;
  const asks = "its latest review asks for changes";
  const changes = `${asks}; make them, then record another with ${RECORD}`;
  const findings = (...severities) => ({
    findings: severities.map((severity) => ({ severity, issue: "x" })),
  });
  expect(review(passing({ risk: "low" }))).toBeUndefined();
  expect(review(passing({ risk: "low" }).review(), EDITED)).toBeUndefined();
  expect(review(passing({ risk: "low" }).review().review().review("changes"))).toMatch(
    /limit of 3/,
  );
  expect(review(passing({ risk: "low" }).review("changes"))).toBe(changes);
  expect(review(passing().review("approve", findings("minor", "major")))).toBe(changes);
  expect(review(passing().review("approve", { ...findings("minor"), by: "self" }))).toBeUndefined();
  expect(review(passing().review(), EDITED)).toBe(
    "src/a.js changed after the approval; " +
      `have \`sp diff 1\` reviewed again, and record that with ${RECORD}`,
  );
  expect(review(passing({ risk: "high" }).review())).toBeUndefined();
  expect(
    review(
      passing({}, { rules: { riskPaths: { "src/**": "high" } } }).review("approve", { by: "self" }),
    ),
  ).toBe(
    "it is high risk (src/a.js is under riskPaths src/**), so its author cannot approve it; " +
      "have it reviewed, and record that with `sp review 1 --verdict ... --by agent`",
  );
});

test("past the limit only the user's review counts, and a close starts the count again", () => {
  const limit =
    "its reviews reached the limit of 3 rounds, " +
    `and the last still asks for changes; ${RULING}`;
  expect(gaps(rounds(passing(), 2).review()).review).toBeUndefined();
  expect(gaps(rounds(passing(), 3)).review).toBe(limit);
  expect(gaps(rounds(passing(), 3).review()).review).toBe(limit);
  expect(gaps(rounds(passing(), 3).review("approve", { by: "user" })).review).toBeUndefined();
  expect(gaps(rounds(passing({ risk: "high" }), 3)).review).toContain(
    '; ask the user and run `sp rule 1 --accept "<why>" --by user`, or',
  );
  expect(isCapped(rounds(rounds(passing(), 2).review().done().reopen(), 2).first, RULES)).toBe(
    false,
  );
  expect(isCapped(new Story().first, { maxReviewRounds: 0 })).toBe(false);
});

test("who may accept findings", () => {
  const problem = (story, risk, by) => {
    const found = acceptProblem(story.first, risk, RULES, { by, n: story.clock + 1 });
    return found && `${found.problem}; ${found.fix}`;
  };
  const ask = 'ask the user, then run `sp rule 1 --accept "<why>" --by user`';
  expect(problem(passing(), "normal", "user")).toBe(
    "it has no review whose findings could be accepted; " +
      "record one with `sp review 1 --verdict ...`",
  );
  expect(problem(rounds(passing(), 1), "high", "user")).toBeNull();
  expect(problem(rounds(passing(), 3), "normal", "self")).toBeNull();
  expect(problem(rounds(passing(), 3), "high", "self")).toBe(
    `it is high risk, so only the user can accept its findings; ${ask}`,
  );
  expect(problem(rounds(passing(), 2), "normal", "self")).toBe(
    "you may accept findings yourself only when review round 3 still asks for changes; " +
      `fix them, or ${ask}`,
  );
});

test("an allowed acceptance applies to the content that it saw, until another review", () => {
  const accepted = (task) => rounds(passing(task), 3).rule("accept");
  expect(gaps(accepted())).toEqual({});
  expect(gaps(accepted(), EDITED).review).toBe(
    `src/a.js changed after its findings were accepted; ${RULING}`,
  );
  expect(gaps(accepted().review("changes", { by: "user" })).review).toMatch(/limit/);
  expect(gaps(accepted({ risk: "high" })).review).toMatch(/limit/);
  expect(gaps(rounds(passing(), 2).rule("accept")).review).toMatch(/asks for changes/);
  expect(gaps(passing().rule("accept", "user")).review).toMatch(/has no review/);
});

test("another active task's files are not this one's, unless it lists them too", () => {
  const open = { ...BOTH, "src/b.js": "b2" };
  const story = (files) =>
    new Story([{ files }, { files: ["src/b.js"] }])
      .on(2)
      .red()
      .on(1)
      .red()
      .green({ ...BOTH, "src/b.js": "b1" });
  expect(closing(story([]), open)).toMatchObject({
    claims: Object.entries(BOTH),
    gaps: [{ kind: "review" }],
  });
  expect(closing(story(["src"]), open)).toMatchObject({
    claims: Object.entries(open),
    gaps: [{ kind: "green" }, { kind: "review" }],
  });
  expect(closing(new Story([{}, { files: ["src/b.js"] }]), open).claims).toHaveLength(3);
});

test("another task's later claim leaves a pass valid, unless the file changes again", () => {
  const saw = { ...BOTH, "src/b.js": "b1" };
  const later = () => new Story([{}, {}]).red().green(saw).on(2).close({ "src/b.js": "b2" }).on(1);
  expect(gaps(later()).green).toBeUndefined();
  expect(gaps(later(), { ...BOTH, "src/b.js": "b3" }).green).toMatch(/^src\/b.js changed/);
  expect(
    gaps(new Story([{}, {}]).on(2).close({ "src/b.js": "b2" }).on(1).red().green(saw)).green,
  ).toMatch(/^src\/b.js changed/);
});

test("a close is checked again by its own claims", () => {
  const kinds = (story, rules = RULES) => {
    const { work } = story;
    return gapsAtClose([work], rules)(work.tasks[0]).map((gap) => gap.kind);
  };
  expect(kinds(new Story().close())).toEqual([]);
  expect(kinds(new Story().done())).toEqual(["red", "green", "review"]);
  expect(kinds(new Story().done(TEST))).toEqual(["green", "review"]);
  expect(kinds(passing().review().done(EDITED))).toEqual(["green", "review"]);
  expect(kinds(passing().review().done(TEST))).toEqual([]);
  expect(kinds(new Story().close().reopen().close(TEST).reopen().close(EDITED))).toEqual([]);
  expect(
    kinds(rounds(passing(), 3).rule("accept").done(), { ...RULES, maxReviewRounds: 4 }),
  ).toEqual(["review"]);
});
