import { expect, test } from "vitest";
import { closeTask, planText, redGreen, shellProject } from "../support/checks.ts";

// GitHub Actions reads a log line that starts with `::`, or that contains `##[`, as a command.
const WORKFLOW_COMMAND = /^\s*::|##\[/m;
const INJECTION = "x\n::error::one\nFORGED ##[error]two\n- FORGED";

function expectHarmless({ output }) {
  expect(output).not.toMatch(WORKFLOW_COMMAND);
  expect(output).not.toMatch(/^(sp:|-)?\s*FORGED/m);
}

test.runIf(process.platform !== "win32")("a line break in a file name is shown escaped", () => {
  const scenario = shellProject();
  scenario.must("quick", "Do a");
  redGreen(scenario, 1, "a").write({ [`src/${INJECTION}`]: "1" });
  const status = scenario.must("status");
  expect(status.stdout).toContain("src/x\\n::error::one\\nFORGED");
  for (const ran of [status, scenario.must("next")]) expectHarmless(ran);
  expectHarmless(scenario.must("done", 1));
  scenario.write({ "::error::three": "1", [INJECTION]: "1" });
  for (const command of ["status", "finish"]) expectHarmless(scenario.must(command));
  expectHarmless(scenario.commit().sp("gate"));
});

test("titles, reasons, notes, commands and arguments stay on sp's own lines", () => {
  const scenario = shellProject();
  const commands = [
    ["quick", `::error::${INJECTION}`, "--no-tdd", INJECTION],
    ["test", 1, "--expect", "pass", "--match", INJECTION, "--", `true '${INJECTION}'`],
    ["review", 1, "--verdict", "changes", "--note", INJECTION],
    ["ready"],
    ["rule", 1, "--defer", INJECTION],
    ["show", 1],
    ["status"],
    ["status", "--json"],
    ["finish"],
    ["show", INJECTION],
    ["start", INJECTION],
    ["config", INJECTION],
    [INJECTION],
  ];
  for (const args of commands) expectHarmless(scenario.sp(...args));
  expect(scenario.json("show", 1).task.ruling.reason).toBe(INJECTION);
});

test("a plan's own text cannot issue a workflow command", () => {
  const plan = `${planText({ name: "a", title: "`##[group]`" })}\n~~~\n::error::one\n~~~\n`;
  const scenario = shellProject().write({ "docs/plan.md": plan });
  expectHarmless(scenario.must("start", "docs/plan.md"));
  const brief = scenario.must("next");
  expect(brief.stdout).toContain("error::one");
  expectHarmless(brief);
  expectHarmless(closeTask(scenario, 1, "a").must("status"));
});
