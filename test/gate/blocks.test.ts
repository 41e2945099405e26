import { expect, test } from "vitest";
import { finishedLoans } from "../../examples/loans.mjs";
import {
  closeAgain,
  closeTask,
  expectError,
  expectPass,
  implement,
  onMain,
  SUITE,
  shared,
  shellProject,
  startPlan,
  testFor,
} from "../support/checks.ts";

const CONFIG = ".superpowers/config.yml";
const loans = shared(finishedLoans);
const finished = shared(() => closeTask(startPlan(shellProject(), { name: "a" }), 1, "a").finish());
const blocks = (scenario) => scenario.commit().gate().blocks;

function forge(scenario, change) {
  const [path] = scenario.ledgers();
  const events = scenario
    .read(path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return scenario.write({
    [path]: change(events)
      .map((event) => `${JSON.stringify(event)}\n`)
      .join(""),
  });
}

test("an honest branch passes in a fresh clone, which the gate leaves as it was", () => {
  const clone = loans().clone();
  expect(clone.sp("gate").code).toBe(0);
  expect(clone.gate()).toMatchObject({
    version: 1,
    verdict: "pass",
    findings: [],
    tasks: [{ id: 1 }, { id: 2 }],
  });
  expect(clone.git("status", "--porcelain", "--ignored")).toBe("");
});

test("every finding is reported, each with its fix", () => {
  const scenario = loans()
    .edit("src/fee.js", "20", "30")
    .write({ "src/extra.js": "export {};\n", Makefile: "" });
  scenario
    .edit(
      "docs/spec.md",
      "\n## Acceptance\n",
      "- R3: Fees can be waived.\n\n## Acceptance\n\n- A3 (R3): Waived.",
    )
    .commit();
  expect(scenario.sp("gate").code).toBe(1);
  const verdict = scenario.gate();
  expect(verdict.blocks).toEqual([
    "stale-review",
    "suite-failed",
    "traceability",
    "untraced-file",
    "verify-failed",
  ]);
  expect(verdict.findings).toContainEqual(
    expect.objectContaining({ rule: "untraced-file", level: "warn", path: "Makefile" }),
  );
  expect(verdict.findings.find((finding) => finding.rule === "traceability").message).toContain(
    "R3",
  );
  for (const { fix } of verdict.findings) expect(fix).toContain("`");
});

/** What blocks new code that has neither a ledger nor a test in the suite. */
const UNRECORDED = ["no-ledger", "passes-without-change"];

test("code with no ledger, and a ledger that is not finished, block", () => {
  expect(blocks(implement(shellProject(), "a"))).toEqual(UNRECORDED);
  expect(blocks(closeTask(startPlan(shellProject(), { name: "a" }), 1, "a"))).toEqual([
    "unfinished",
  ]);
});

test.each([
  ["made a draft", (s) => s.edit("docs/plan.md", "approved", "draft")],
  ["edited", (s) => s.edit("docs/plan.md", "sh tests/a.sh", "true")],
  [
    "linked to a spec outside the project",
    (s) => s.edit("docs/plan.md", "Spec: none - example", "Spec: ../../spec.md"),
  ],
  ["deleted", (s) => s.write({ "docs/plan.md": null })],
])("a plan that was %s after the work blocks", (_, change) => {
  expect(blocks(change(finished()))).toEqual(["traceability"]);
});

test("a reviewed file that goes back to the base's is stale", () => {
  const scenario = startPlan(shellProject(), { name: "a" }).edit(
    "src/b.txt",
    "line 1\n",
    "a guard\n",
  );
  closeTask(scenario, 1, "a").finish().git("checkout", "main", "src/b.txt");
  expect(blocks(scenario)).toEqual(["stale-review"]);
});

test("reopening a task and setting its work aside does not get its files past the proof", () => {
  const scenario = finished();
  scenario.must("reopen", 1);
  scenario.must("quick", "Something else", "--force", "--reason", "moving on");
  expect(blocks(scenario)).toEqual(["untraced-file"]);
});

test("a deferred task claims nothing, and is an exception", () => {
  const scenario = implement(startPlan(shellProject(), { name: "a" }), "a");
  scenario.must("rule", 1, "--defer", "no time");
  expect(scenario.finish().gate()).toMatchObject({
    blocks: ["untraced-file"],
    warnings: ["exception"],
  });
});

test.each([
  ["is not JSON", (text) => `oops\n${text}`, /:1 is damaged/],
  ["is cut short", (text) => text.slice(0, -20), /half written/],
  ["is empty", () => "", /start event/],
  ["has a conflict marker", (text) => `<<<<<<< HEAD\n${text}`, /conflict marker/],
  ["lacks a field", (text) => text.replace('"claims"', '"x"'), /`claims`/],
  ["is from a newer format", (text) => `${text}{"v":2,"type":"novel"}\n`, /format 2.*update sp/],
  ["has one id for two events", (text) => text + text.replace('"approve"', '"changes"'), /twice/],
  ["holds a NUL", (text) => text.replace("docs/plan.md", "\\u0000"), /NUL/],
  ["claims a file outside", (text) => text.replaceAll('["src/', '["../'), /`seen/],
  ["is past the limit", (text) => text + "\n".repeat(64 * 2 ** 20), /over 64 MB/],
])("a ledger that %s blocks, with its cause", (_, damage, message) => {
  const scenario = finished();
  const [path] = scenario.ledgers();
  const { findings } = scenario
    .write({ [path]: damage(scenario.read(path)) })
    .commit()
    .gate();
  expect(findings).toMatchObject([
    { rule: "ledger-invalid", level: "block", path, message: expect.stringMatching(message) },
  ]);
});

test(
  "a ledger that was shuffled, doubled and saved with CRLF reads as it did, and the report " +
    "counts for nothing",
  () => {
    const scenario = forge(finished(), (events) => [...events, ...events].reverse());
    const [path] = scenario.ledgers();
    expectPass(
      scenario
        .edit(path, /\n/g, "\r\n")
        .write({ [path.replace("events.jsonl", "report.md")]: "Blocked!" })
        .commit(),
    );
  },
);

test.each(["run", "review"])(
  "a task whose %s events were never there was closed against the rules",
  (type) => {
    expect(
      blocks(forge(finished(), (events) => events.filter((event) => event.type !== type))),
    ).toEqual(["ledger-invalid"]);
  },
);

test("a claim that no run and no review saw is worth nothing", () => {
  const scenario = finished().write({ "src/new.txt": "smuggled" });
  const claim = ["src/new.txt", scenario.git("hash-object", "src/new.txt")];
  forge(scenario, (events) =>
    events.map((event) => (event.claims ? { ...event, claims: [...event.claims, claim] } : event)),
  );
  expect(blocks(scenario)).toEqual(["ledger-invalid"]);
});

test("a merged ledger may grow, but not change or go, and its old claims cover nothing new", () => {
  const merged = shared(() => onMain(finished(), (main) => main.git("merge", "-q", "work")));
  expect(blocks(forge(merged(), (events) => events.slice(0, -1)))).toEqual(["ledger-invalid"]);
  expect(blocks(merged().write({ ".superpowers/ledger": null }))).toEqual(["ledger-invalid"]);
  expect(
    blocks(
      implement(
        forge(merged(), (events) => events.reverse()),
        "b",
      ),
    ),
  ).toEqual(UNRECORDED);
  const grown = merged();
  grown.must("reopen", 1);
  grown.write({ "tests/more.sh": "true" });
  expect(expectPass(closeAgain(grown, 1).finish()).tasks).toMatchObject([
    { files: { source: [], test: ["tests/more.sh"] } },
  ]);
});

test.each([
  ["turns tdd off", "tdd: false", "rules-weakened"],
  ["calls its source tests", "paths: {tests: [src/**]}", "rules-weakened"],
  ["ignores its source", "paths: {ignore: [src/**]}", "untraced-file"],
])("a branch that %s in its own config is judged by the base's", (_, setting, rule) => {
  const scenario = shellProject().write({ [CONFIG]: `testCommand: '${SUITE}'\n${setting}\n` });
  scenario.must("quick", "Do a");
  expect(blocks(closeAgain(implement(scenario.write(testFor("a")), "a"), 1).finish())).toEqual([
    rule,
  ]);
});

test("a branch cannot name itself as the base, delete the config, or leave it unreadable", () => {
  expect(blocks(implement(shellProject(), "a").write({ [CONFIG]: "baseBranch: work\n" }))).toEqual(
    UNRECORDED,
  );
  expect(blocks(implement(shellProject(), "a").write({ [CONFIG]: null }))).toEqual(UNRECORDED);
  expect(blocks(shellProject().write({ [CONFIG]: "tdd: perhaps\n" }))).toEqual(["rules-changed"]);
});

test("a base that has become stricter blocks, and the fix that it names works", () => {
  const scenario = onMain(finished(), (main) => main.must("config", "riskPaths.src/**", "high"));
  expect(scenario.gate().findings).toMatchObject([
    { rule: "rules-weakened", task: 1, fix: expect.stringContaining("sp sync") },
  ]);
  scenario.git("merge", "-q", "--no-edit", "main");
  scenario.must("sync");
  expectPass(scenario.commit());
});

test("the branch that first adds the config is judged by it, with a note", () => {
  const scenario = shellProject();
  onMain(scenario, (main) => main.write({ ".superpowers": null })).git(
    "reset",
    "-q",
    "--soft",
    "main",
  );
  expect(expectPass(scenario.commit()).findings).toMatchObject([
    { rule: "rules-changed", level: "note" },
  ]);
});

test("a missing base, and a clone too shallow to find it, say what to fetch", () => {
  const scenario = finished();
  expectError(scenario.sp("gate", "--base", "release"), 2, 'no branch or commit "release"');
  scenario.git(
    "clone",
    "-q",
    "--depth=1",
    "--no-single-branch",
    `file://${scenario.dir}`,
    "shallow",
  );
  expectError(scenario.at("shallow").sp("gate", "--base", "main"), 2, "--unshallow");
});
