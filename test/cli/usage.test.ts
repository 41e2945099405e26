import { expect, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { CATALOGUE } from "../../src/cli/catalogue.ts";
import { expectError, redGreen, shared, shellProject, startPlan } from "../support/checks.ts";

const nowhere = () => new Scenario(scratchFolder());
const started = shared(() => startPlan(shellProject(), { name: "a" }, { name: "b", Depends: "1" }));

test("every command has help, which needs no project", () => {
  const place = nowhere();
  for (const { name, help } of CATALOGUE) {
    expect(place.must("help", ...name.split(" ")).stdout.replace(/\s+/g, " ")).toContain(help);
  }
  expect(place.must("-h").stdout).toContain("Exit codes");
  expect(place.must("--version").stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test.each([
  [[], /Usage: sp/],
  [["stauts"], /did you mean `status`/],
  [["help", "nonsense"], /unknown command/],
  [["plan"], /check/],
  [["status", "--jsno"], /did you mean `--json`/],
  [["status", "--", "true"], /only `sp test` and `sp finish`/],
  [["test", "1"], /--expect fail/],
  [["test", "1", "--expect", "maybe"], /fail, pass/],
  [["test", "1", "--expect", "pass", "--"], /no command after/],
  [["test", "1", "--expect", "pass", "--match="], /cannot be empty/],
  [["test", "1", "--expect", "pass", "--tail", "0"], /whole number/],
  [["test", "1", "--expect", "pass", "--timeout", "soon"], /number above 0/],
  [["show", "3"], /tasks are 1 to 2/],
  [["show"], /<task> is missing/],
  [["test", "1", "--expect", "pass", "npm", "test"], /a command after `--`/],
  [["rule", "1", "--defer", "--by"], /needs a value/],
  [["show", "1", "--work", "../x"], /no work/],
  [["rule", "1", "--defer", "\u001b[31m"], /cannot be empty/],
  [["quick", " "], /empty/],
  [["start", "docs/none.md"], /no file docs\/none.md/],
  [["start", "docs/plan.md", "--force"], /--reason/],
  [["start", "docs/plan.md", "--base", "--help-me"], /no branch or commit/],
  [["rule", "1"], /exactly one/],
  [["rule", "1", "--accept", "a", "--defer", "b"], /exactly one/],
  [["rule", "1", "--defer", "b", "--by", "agent"], /--by user/],
  [["reopen", "1"], /not closed/],
  [["sync", "--risk", "low"], /edit docs\/plan.md/],
  [["gate", "--shard", "3/2"], /i\/n/],
])("sp %j is a usage error that says what to do", (args, message) => {
  const ran = started().sp(...args);
  expectError(ran, 2, message);
  expect(ran.stdout).toBe("");
});

test("a task is named 2, 02 or task2", () => {
  const scenario = started();
  for (const id of ["2", "02", "task2"]) expect(scenario.json("show", id).task.id).toBe(2);
});

test.each([
  [
    ["gate", "--timeout", "1"],
    /`sp gate` does not take --timeout.*`sp test`, `sp done`, `sp finish`/,
  ],
  [["show", "1", "--reason=habit"], /`sp show` does not take --reason.*`sp reopen`/],
  [["done", "1", "--force"], /`sp done` does not take --force.*`sp start`, `sp quick`/],
])("sp %j is refused, naming the commands that take the flag", (args, message) => {
  expectError(started().sp(...args), 2, message);
});

test("--json is harmless on a command that prints no JSON", () => {
  expect(started().must("sync", "--json").stdout).toContain("Nothing has changed");
});

test("--work selects the work for each task command, and a wrong id changes nothing", () => {
  const scenario = redGreen(started(), 1, "a");
  const commands = [
    ["next"],
    ["ready"],
    ["test", 1, "--expect", "pass"],
    ["review", 1, "--verdict", "approve"],
    ["done", 1],
  ];
  for (const args of commands) {
    const before = scenario.json("status");
    expectError(scenario.sp(...args, "--work", "nosuch"), 2, 'no work "nosuch"');
    expect(scenario.json("status")).toEqual(before);
    scenario.must(...args, "--work", before.state.id);
  }
  expect(scenario.json("show", 1).task.status).toBe("done");
});

test("outside a project, and with no work, commands say how to begin", () => {
  expectError(nowhere().sp("status"), 2, "sp init");
  const scenario = shellProject();
  expect(scenario.json("status")).toEqual({ state: null });
  expect(scenario.must("status").stdout).toContain("sp quick");
  expectError(scenario.sp("next"), 2, "sp quick");
});

test("the root is not looked for above a repository's own", () => {
  const inner = shellProject().write({ "vendor/x/file": "" }).at("vendor/x");
  inner.git("init", "-q");
  expectError(inner.sp("status"), 2, "sp init");
});

test("documents are checked with no project, and errors give file and line", () => {
  const place = nowhere().write({
    "spec.md": "# A spec\n\n## Goal\n\nIt.\n\n## Requirements\n\n- R1: x\n",
  });
  const ran = place.sp("spec", "check", "spec.md", "--json");
  expect(ran.code).toBe(1);
  expect(JSON.parse(ran.stdout)).toEqual({
    errors: expect.arrayContaining([expect.stringMatching(/^spec.md:\d+: /)]),
    warnings: [],
  });
  expect(started().at("docs").json("plan", "check", "plan.md").errors).toEqual([]);
});

test("piped output has no colour, and a title cannot bring its own", () => {
  const scenario = shellProject();
  scenario.must("quick", "\u001b[31mred\u001b[0m alert");
  expect(scenario.must("status").stdout).toMatch(/^Work: red alert[^\p{Cc}]*\n[\P{Cc}\n]*$/u);
});
