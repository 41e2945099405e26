import { readdirSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import {
  closeAgain,
  closeTask,
  expectError,
  expectPass,
  implement,
  planText,
  redGreen,
  SUITE,
  shared,
  shellProject,
  startPlan,
  testFor,
} from "../support/checks.ts";

const TASKS = [{ name: "a" }, { name: "b", Depends: "1" }];
const half = shared(() => closeTask(startPlan(shellProject(), ...TASKS), 1, "a").commit());
const replan = (scenario, ...tasks) => scenario.write({ "docs/plan.md": planText(...tasks) });
const statuses = (scenario) => scenario.json("status").state.tasks.map((task) => task.status);

test("a draft, or a plan with errors, does not start", () => {
  const scenario = replan(shellProject(), { name: "a" }).edit("docs/plan.md", "approved", "draft");
  expectError(scenario.sp("start", "docs/plan.md"), 1, "is a draft");
  expectError(
    replan(scenario, { name: "a", Risk: "huge" }).sp("start", "docs/plan.md"),
    1,
    /docs\/plan.md:\d+/,
  );
});

test("status --json has the whole state", () => {
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(half().json("status")).toMatchObject({
    drift: false,
    ready: [2],
    state: {
      ...{ version: 1, kind: "plan", startedAt: time, history: [], finished: null },
      plan: {
        path: "docs/plan.md",
        title: "Example",
        sha: expect.stringMatching(/^[0-9a-f]{64}$/),
        spec: null,
        testCommand: SUITE,
      },
      rules: { tdd: true, maxReviewRounds: 3 },
      tasks: [
        {
          status: "done",
          doneAt: time,
          runs: [{ ok: true }, { ok: true }],
          reviews: [{ by: "agent" }],
        },
        { depends: [1] },
      ],
    },
  });
});

test("abandoned work is reported, and its closed tasks keep their claims", () => {
  const scenario = half();
  expectError(scenario.sp("quick", "Do b"), 1, "not finished");
  scenario.must("quick", "Do b", "--force", "--reason", "the plan was wrong");
  const verdict = expectPass(closeTask(scenario, 1, "b").finish());
  expect(verdict.findings).toContainEqual(
    expect.objectContaining({
      rule: "exception",
      message: expect.stringContaining("the plan was wrong"),
    }),
  );
});

test("reformatting a plan is not drift; changing it is, until sync", () => {
  const scenario = half()
    .edit("docs/plan.md", /^(Verify|Covers|Done when|Depends): /gm, "- **$1:** ")
    .edit("docs/plan.md", /\n/g, "\r\n");
  expect(scenario.json("status").drift).toBe(false);
  replan(redGreen(scenario, 2, "b"), TASKS[0], { ...TASKS[1], Risk: "high" }, { name: "c" });
  expect(scenario.json("status").drift).toBe(true);
  expectError(scenario.sp("done", 2), 1, "sp sync", "risk changed from normal to high");
  scenario.must("sync");
  expect(scenario.json("status")).toMatchObject({
    drift: false,
    state: { history: [{ event: "sync", reason: null }] },
  });
  expect(statuses(scenario)).toEqual(["done", "active", "pending"]);
});

test("an easier plan needs a reason, and a new Verify reopens its task", () => {
  const scenario = replan(half(), { name: "a", Verify: "sh tests/base.sh" }, TASKS[1]).edit(
    "docs/plan.md",
    SUITE,
    "true",
  );
  expectError(scenario.sp("sync"), 1, "--reason", "Verify changed", "Test command changed");
  expect(statuses(scenario)).toEqual(["done", "pending"]);
  expect(scenario.must("sync", "--reason", "faster").stdout).toContain("Task 1 reopened");
  expect(statuses(scenario)).toEqual(["active", "pending"]);
});

test("a plan that has moved is followed", () => {
  const scenario = half();
  scenario.git("mv", "docs/plan.md", "docs/moved.md");
  expectError(scenario.sp("sync"), 1, "sp sync <new path>");
  scenario.must("sync", "docs/moved.md");
  expectPass(closeTask(scenario, 2, "b").finish());
});

test("rules are frozen at the start, and sync adopts only a stricter config", () => {
  const scenario = half();
  scenario.must("config", "tdd", "false");
  scenario.must("config", "maxReviewRounds", "5");
  implement(scenario.write(testFor("b")), "b").must("test", 2, "--expect", "pass");
  expectError(scenario.sp("done", 2), 1, "no failing run");
  scenario.must("sync");
  expect(scenario.json("status").state.rules).toEqual({ tdd: true, maxReviewRounds: 5 });
});

test("a quick task takes its changes from sync's flags", () => {
  const scenario = shellProject();
  scenario.must("quick", "Tidy", "a", "--risk", "normal");
  expectError(scenario.sp("sync"), 2, "no plan");
  expectError(scenario.sp("sync", "--no-tdd", "a refactor"), 1, "--reason");
  scenario.must(
    "sync",
    "--no-tdd",
    "a refactor",
    "--risk",
    "low",
    "--test-cmd",
    "sh tests/base.sh",
    "--reason",
    "it is small",
  );
  expect(scenario.json("show", 1).task).toMatchObject({
    title: "Tidy a",
    risk: "low",
    testFirstReason: "a refactor",
    verify: "sh tests/base.sh",
  });
});

test("a quick task with no command anywhere is verified by the one that passed", () => {
  const scenario = shellProject().write({ ".superpowers/config.yml": "" });
  scenario.must("quick", "Do a");
  expectError(scenario.sp("test", 1, "--expect", "fail"), 2, "no Verify");
  scenario.write(testFor("a")).must("test", 1, "--expect", "fail", "--", "sh", "tests/a.sh");
  implement(scenario, "a").must("test", 1, "--expect", "pass", "--", "sh tests/a.sh");
  scenario.must("done", 1);
  expect(scenario.must("finish").stderr).toContain("running `sh tests/a.sh`");
});

test("finish needs every task closed and a passing suite, and then writes the report", () => {
  const scenario = half();
  expectError(scenario.sp("finish"), 1, "Task 2 is still open");
  closeTask(scenario, 2, "b").write({ "tests/z.sh": "false" });
  expectError(scenario.sp("finish"), 1, "did not pass");
  expect(scenario.json("next")).toEqual({ task: null, allClosed: true });
  const { stdout } = scenario
    .write({ "tests/z.sh": null })
    .must("finish", "--", "sh", "tests/a.sh");
  expect(scenario.read(/Report: (.*)/.exec(stdout)[1])).toContain("Example");
  expect(scenario.json("status").state.finished).toMatchObject({
    cmd: "sh tests/a.sh",
    ok: true,
    planCommand: SUITE,
    overridden: true,
  });
  expectError(scenario.sp("next"), 2, "is finished");
  expect(scenario.must("status").stdout).toContain("Commit everything");
  expect(scenario.commit().must("status").stdout).toContain("finished and committed");
});

test("a late fix reopens a task of earlier, finished work, and needs new evidence", () => {
  const scenario = closeTask(half(), 2, "b").finish();
  const work = scenario.json("status").state.id;
  scenario.must("quick", "Do c");
  expectError(scenario.sp("reopen", 1, "--work", work), 1, "is in progress on this branch");
  closeTask(scenario, 1, "c", "b", 20).finish().edit("src/a.txt", "line 20", "fixed").commit();
  expect(scenario.gate().findings).toContainEqual(
    expect.objectContaining({
      rule: "stale-review",
      fix: expect.stringContaining(`sp reopen 1 --work ${work}`),
    }),
  );
  scenario.must("reopen", 1, "--work", work, "--reason", "a late finding");
  expect(scenario.must("status").stdout).toContain("since it was reopened");
  expectError(scenario.sp("done", 1), 1, "after the approval");
  expectPass(closeAgain(scenario, 1).finish());
});

test("a ruling on earlier work leaves the branch on the work that is in progress", () => {
  const scenario = closeTask(half(), 2, "b").finish();
  const earlier = scenario.json("status").state.id;
  scenario.must("quick", "Do c");
  scenario.must("rule", 1, "--accept-mutants", "only logging", "--work", earlier);
  expect(scenario.json("status").state.plan.title).toBe("Do c");
});

test("a plan that git ignores is pointed out at the start", () => {
  const scenario = replan(shellProject(), { name: "a" }).write({ ".gitignore": "docs\n" });
  expect(scenario.must("start", "docs/plan.md").stderr).toContain("git add -f docs/plan.md");
});

test("next tells someone who comes back to a task what it still lacks", () => {
  const scenario = redGreen(half(), 2, "b").edit("src/b.txt", "line 20", "more");
  expect(scenario.must("next").stdout).toContain("src/b.txt changed after the last passing run");
});

test("new work deletes old logs and copies, and keeps every journal", () => {
  const scenario = closeTask(half(), 2, "b").finish();
  const files = (folder) =>
    readdirSync(scenario.path(".superpowers/local", folder), { recursive: true });
  for (const file of files(".")) utimesSync(scenario.path(".superpowers/local", file), 1, 1.5);
  scenario.must("quick", "Do c");
  expect([files("logs").length, files("journal").length]).toEqual([0, 2]);
  expect(closeTask(scenario, 1, "c", "b", 20).must("diff", 1).stdout).toContain("+c works");
});
