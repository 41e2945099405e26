import { expect, test } from "vitest";
import { FEE, LOAN, startedLoans } from "../../examples/loans.mjs";
import { renderWork } from "../../src/report/work.ts";
import { Story } from "../support/story.ts";

test("report.md lists every run, finding, ruling, refusal and change of plan", () => {
  const scenario = startedLoans();
  scenario.write(LOAN.tests).must("test", 1, "--expect", "fail", "--match", "21 days");
  scenario.sp("done", 1);
  scenario.sp("test", 1, "--expect", "pass", "--", "false");
  scenario
    .write({ ...LOAN.source, "src/extra.js": "export {};\n" })
    .must("test", 1, "--expect", "pass");
  const findings = [
    { severity: "major", issue: "Holidays are ignored, @octocat", file: "src/loan.js", line: 2 },
  ];
  scenario.write({ ".git/findings.json": JSON.stringify(findings) });
  scenario.must(
    "review",
    1,
    "--verdict",
    "changes",
    "--by",
    "agent",
    "--findings",
    ".git/findings.json",
  );
  scenario.must("rule", 1, "--accept", "We never close", "--by", "user");
  scenario.must("done", 1);
  scenario
    .edit("docs/plan.md", "and capped\n", "and capped\nRisk: low\n")
    .must("sync", "--reason", "It is three lines");
  scenario.write({ ...FEE.tests, ...FEE.source }).must("prove", 2);
  scenario.must("test", 2, "--expect", "pass");
  scenario.must("done", 2);
  scenario.must("finish", "--", "node", "--test", "test/fee.test.js");

  const report = scenario.read(scenario.ledgers()[0].replace("events.jsonl", "report.md"));
  for (const expected of [
    /All of it is \*\*declared\*\*/,
    /\| \*\*R1\*\* A loan lasts 21 days\. \|.*test-first \(declared\)/,
    /\| \*\*R2\*\*.*replayed on the old code \(declared\)/,
    /4 runs: 3 failing, 1 passing/,
    new RegExp(
      /\*\*Failing run\*\*.*1 test failed \(exit 1\).*`21 days` was in the output\n/.source +
        /.*failed: a loan lasts 21 days\n[^*]*15 !== 22/.source,
    ),
    /\*\*`sp done` refused\*\*\n +- .*sp test 1/,
    /`false` \(not the task's Verify command\).*\*\*not counted\*\*/,
    new RegExp(
      /Review 1\*\* by another agent: changes requested\n/.source +
        / +- major: Holidays are ignored, @&#8203;octocat \(`src\/loan\.js:2`\)/.source,
    ),
    /Open findings accepted\*\* by the user: We never close/,
    /Source files that the plan did not list\*\*: `src\/extra\.js`/,
    /because: It is three lines\n +- .*low.*easier/,
    /\*\*Replayed\*\* on the old code: proven/,
    /Finished: .*`node --test test\/fee\.test\.js`, \*\*overridden\*\* in place of `node --test`/,
  ]) {
    expect(report).toMatch(expected);
  }
  expect(report).not.toContain(scenario.dir);
});

test("report.md gives roborev's jobs and every finding, and a waiver among the exceptions", () => {
  const findings = Array.from({ length: 12 }, (_, n) => ({
    id: `f${n}`,
    severity: "high",
    problem: `Bug ${n}`,
    state: "fixed",
  }));
  Object.assign(findings[0], { state: "waived", reason: "It cannot happen" });
  const reviews = [{ job: 41, ref: "abc", findings }];
  const record = {
    kind: "checkpoint",
    tasks: [1],
    branch: "work",
    commit: "abc",
    covered: true,
    jobs: [41, 42],
    seen: [],
    reviews,
  };
  const { work, events } = new Story().close().add({ type: "roborev", record });
  expect(renderWork({ work, events, tasks: [] })).toMatch(
    new RegExp(
      /## Exceptions\n\n- .*waived.*Bug 0 \(It cannot happen\)\n\n/.source +
        /[\s\S]*Task 1: .*jobs 41 and 42[\s\S]*job 41, \*\*fixed\*\*: f11 /.source,
    ),
  );
});
