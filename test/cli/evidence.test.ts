import { expect, test } from "vitest";
import { FEE, LOAN, startedLoans } from "../../examples/loans.mjs";
import {
  approve,
  closeTask,
  expectError,
  implement,
  redGreen,
  shared,
  shellProject,
  startPlan,
  testFor,
} from "../support/checks.ts";

const loans = shared(startedLoans);
const planned = shared(() =>
  startPlan(shellProject(), { name: "a" }, { name: "b", Depends: "1", Risk: "high" }),
);
const green = shared(() => redGreen(planned(), 1, "a"));
const changes = (scenario, id = 1, ...more) =>
  scenario.sp("review", id, "--verdict", "changes", "--note", "no", ...more);

test("next hands out tasks in order, with a self-contained brief", () => {
  const scenario = loans();
  expect(scenario.json("next", "--peek").task.status).toBe("pending");
  const { task, brief } = scenario.json("next");
  expect(task).toMatchObject({
    id: 1,
    status: "active",
    risk: "low",
    testFirst: true,
    covers: ["R1"],
    runs: [],
    ruling: null,
  });
  for (const part of [
    "Members keep books longer",
    "R1: A loan lasts 21 days.",
    "A1 (R1)",
    "sp test 1 --expect fail",
    "sp done 1",
  ])
    expect(brief).toContain(part);
  expect(brief).not.toContain("R2");
  expect(planned().json("ready")).toEqual([
    { id: 1, title: "Do a", status: "pending", risk: "normal" },
  ]);
});

test("a run is recorded with how it failed, says where it ran, and leaves the tree clean", () => {
  const scenario = loans().write(LOAN.tests).commit();
  const ran = scenario.at("src").must("test", 1, "--expect", "fail", "--match", "21 days");
  expect(ran.stderr).toContain(`in ${scenario.dir}\n`);
  expect(ran.stdout).toMatch(/^Task 1: red: 1 test failed/);
  expect(scenario.json("status").state.tasks[0].runs).toMatchObject([
    {
      cmd: "node --test test/loan.test.js",
      expect: "fail",
      exit: 1,
      ok: true,
      matched: true,
      tail: expect.stringContaining("15 !== 22"),
    },
  ]);
  expect(scenario.git("status", "--porcelain")).toBe("");
});

test("done lists everything that is missing, and the refusal is counted", () => {
  const scenario = implement(planned(), "a");
  expectError(scenario.sp("done", 1), 1, "no failing run", "did not count as a pass", "no review");
  expectError(scenario.sp("done", 2), 1, "depends on Task 1");
  expect(scenario.json("status").state.tasks.map((task) => task.refusals)).toEqual([1, undefined]);
});

test.each([
  ["a mistyped command", ["--", "nosuchrunner"], "could not be run"],
  ["a timeout", ["--timeout", "0.1", "--", "sleep 30"], "timed out"],
  ["a pass", ["--", "true"], "sp prove 1"],
  [
    "a failure without the text to match",
    ["--match", "wanted", "--", "false"],
    'does not contain "wanted"',
  ],
])("%s is recorded, but does not count as a failing run", (_, args, message) => {
  const scenario = planned();
  const ran = scenario.sp("test", 1, "--expect", "fail", ...args);
  expect([ran.code, ran.stdout]).toEqual([1, expect.stringContaining(message)]);
  expect(scenario.json("show", 1).task.runs).toMatchObject([{ ok: false }]);
});

test("a failure of one command and a pass of another do not close a task", () => {
  const scenario = planned();
  scenario.must("test", 1, "--expect", "fail", "--match", "a works", "--", "echo a works; false");
  implement(scenario.write(testFor("a")), "a").must("test", 1, "--expect", "pass", "--", "true");
  expectError(
    approve(scenario, 1).sp("done", 1),
    1,
    "running `sh tests/a.sh`",
    "no matching passing run",
  );
});

test("a narrower command's failure pairs with a later pass of the same test", () => {
  const scenario = loans().write(LOAN.tests);
  scenario.must(
    "test",
    1,
    "--expect",
    "fail",
    "--",
    "node",
    "--test",
    "--test-name-pattern",
    "21 days",
  );
  scenario.write(LOAN.source).must("test", 1, "--expect", "pass");
  expect(scenario.must("done", 1).stdout).toContain("src/loan.js and test/loan.test.js");
});

test("if the tests did not load, the passing run must satisfy --match", () => {
  const closes = (text) => {
    const scenario = loans().write(FEE.tests);
    scenario.must("test", 2, "--expect", "fail", "--match", text);
    scenario.write(FEE.source).must("test", 2, "--expect", "pass");
    return approve(scenario, 2).sp("done", 2).code === 0;
  };
  expect([closes("a late book"), closes("no such test")]).toEqual([true, false]);
});

test("a run in which no test ran does not count as a pass", () => {
  const scenario = loans().write(LOAN.tests).edit("test/loan.test.js", 'test("', 'test.skip("');
  expect(scenario.sp("test", 1, "--expect", "pass")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("no test ran"),
  });
});

test("a source edit makes the passing run and the approval stale; a docs edit does not", () => {
  const scenario = approve(green(), 1).edit("src/b.txt", "line 1\n", "line one\n");
  expect(scenario.must("status").stdout).toContain("src/b.txt changed after the last passing run");
  expectError(scenario.sp("done", 1), 1, "running `sh", "src/b.txt changed after the approval");
  approve(scenario, 1).write({ "README.md": "news" }).must("done", 1);
  expectError(scenario.sp("test", 1, "--expect", "pass"), 2, "sp reopen 1");
});

test("a pass does not count once a change that it saw is reverted", () => {
  const scenario = planned().edit("src/b.txt", "line 1\n", "hack\n");
  redGreen(scenario, 1, "a").git("checkout", "src/b.txt");
  expect(scenario.must("status").stdout).toContain("src/b.txt changed after the last passing run");
  expect(approve(scenario, 1).must("done", 1).stderr).toContain("running `sh tests/a.sh`");
});

test("a review recorded before any work approves nothing", () => {
  expectError(
    redGreen(approve(planned(), 1), 1, "a").sp("done", 1),
    1,
    "changed after the approval",
  );
});

test("loosely written findings are read, and a blocker stops even a low-risk task", () => {
  const scenario = shellProject();
  scenario.must("quick", "Do", "a");
  const finding = {
    severity: "Blocker",
    issue: "Wrong",
    file: "src/a.txt",
    line: null,
    fix: "Fix it",
    extra: 1,
  };
  const json = JSON.stringify({ verdict: "changes", findings: [finding] });
  redGreen(scenario, 1, "a").write({
    "docs/f.json": `\`\`\`json\n${json}\n\`\`\`\n`,
  });
  scenario.must("review", 1, "--findings", "docs/f.json");
  expect(scenario.json("show", 1).task.reviews).toMatchObject([
    { round: 1, by: "self", findings: [{ severity: "blocker", fix: "Fix it" }] },
  ]);
  expectError(scenario.sp("done", 1), 1, "asks for changes");
});

test.each([
  ["[]", [], "--verdict approve"],
  ["[]", ["--verdict", "changes"], "say what must change"],
  ['{"verdict":"changes"}', ["--verdict", "approve"], "says changes"],
  ['[{"severity":"major","issue":"x"}]', ["--verdict", "approve"], "cannot approve"],
  [
    '[{"severity":"minor","issue":"x"},{"severity":"huge","issue":"x"}]',
    ["--verdict", "changes"],
    "finding 2's severity",
  ],
  ['{"issues":[]}', ["--verdict", "approve"], "shape"],
  ["looks good", ["--verdict", "approve"], "not JSON"],
])("the findings %s with %j are a usage error", (text, args, message) => {
  expectError(
    planned()
      .write({ "f.json": text })
      .sp("review", 1, "--findings", "f.json", ...args),
    2,
    message,
  );
});

test("the review limit stops the loop, and only then may the author accept", () => {
  const scenario = green();
  expectError(scenario.sp("rule", 1, "--accept", "fine", "--by", "user"), 1, "no review");
  changes(scenario);
  changes(scenario);
  expectError(scenario.sp("rule", 1, "--accept", "fine"), 1, "round 3");
  expect(changes(scenario)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("sp rule 1 --accept"),
  });
  expectError(
    scenario.sp("review", 1, "--verdict", "approve", "--by", "agent"),
    1,
    "3 review rounds",
  );
  scenario.must("rule", 1, "--accept", "a matter of taste");
  scenario.must("done", 1);
});

test("high risk needs someone else's approval, and the user's acceptance", () => {
  const scenario = planned();
  scenario.must("rule", 1, "--defer", "later");
  expectError(
    approve(redGreen(scenario, 2, "b"), 2, "self").sp("done", 2),
    1,
    "its author cannot approve",
  );
  changes(scenario, 2);
  changes(scenario, 2);
  expectError(scenario.sp("rule", 2, "--accept", "fine"), 1, "only the user");
  scenario.must("rule", 2, "--accept", "fine", "--by", "user");
  scenario.must("done", 2);
  expect(scenario.must("finish").stdout).toContain("Deferred: Task 1");
});

test("riskPaths raises a task's risk, and a high-risk file stays so in later work", () => {
  const scenario = shellProject("riskPaths:\n  src/a.txt: normal\n");
  scenario.must("quick", "Do a");
  expectError(redGreen(scenario, 1, "a").sp("done", 1), 1, "src/a.txt is under riskPaths");
  scenario.must("sync", "--risk", "high");
  approve(scenario, 1).must("done", 1);
  scenario.finish().must("quick", "Do c");
  expectError(
    approve(redGreen(scenario, 1, "c", "a", 20), 1, "self").sp("done", 1),
    1,
    "a high-risk task claimed src/a.txt",
  );
});

test("diff shows a task's own changes, in a file that two tasks share", () => {
  const scenario = redGreen(closeTask(planned(), 1, "a"), 2, "b", "a", 20);
  const added = (id) => scenario.must("diff", id).stdout.match(/^\+. works$/gm);
  expect([added(1), added(2)]).toEqual([["+a works"], ["+b works"]]);
});

test("secrets, machine paths and control codes never reach a committed file", () => {
  const secret = "s3cr3t-value-9f8e7d6c";
  const token = `ghp_${"a1B2".repeat(9)}`;
  const scenario = shellProject().at(".", { DEPLOY_TOKEN: secret });
  expectError(
    scenario.sp("quick", "Do a", "--test-cmd", `X=${secret} true`),
    2,
    "contains a secret",
  );
  scenario.must("quick", "Do a");
  scenario.must(
    "test",
    1,
    "--expect",
    "fail",
    "--",
    `printf '\\033[31m\\0 %s\\n' ${token} $DEPLOY_TOKEN "$PWD/src/a.txt"; false`,
  );
  redGreen(scenario, 1, "a").must(
    "review",
    1,
    "--verdict",
    "approve",
    "--note",
    `saw ${secret} in ${scenario.dir}/src`,
  );
  scenario.must("done", 1);
  scenario.must("finish");
  const [ledger] = scenario.ledgers();
  const committed =
    scenario.read(ledger) + scenario.read(ledger.replace("events.jsonl", "report.md"));
  expect(committed).toContain("src/a.txt");
  for (const leak of [secret, token, scenario.dir, "\\u001b", "\\u0000"])
    expect(committed).not.toContain(leak);
});
