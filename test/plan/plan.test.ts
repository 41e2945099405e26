import { describe, expect, test } from "vitest";
import { checkPlan } from "../../src/plan/check.ts";
import { edited, PLAN, plan, SPEC } from "./documents.ts";

const clean = plan(PLAN);
const VERIFY = "Verify: `node --test test/fee.test.js`";
const FILES = "Files: src/due.js, test/due.test.js";
const each = (from, typed) => typed.map((to) => [to, from]);

test("a clean plan gives its tasks, with defaults for what it leaves out", () => {
  expect(clean).toMatchObject({ approved: true, errors: [], warnings: [] });
  expect(clean.plan).toMatchObject({
    title: "Library loans",
    testCommand: "npm test",
    spec: { path: "docs/spec.md" },
  });
  expect(clean.plan.tasks[1]).toEqual({
    id: 2,
    title: "Renewals",
    covers: ["R2"],
    verify: "node --test test/renew.test.js",
    doneWhen: "a third renewal is refused",
    risk: "normal",
    testFirst: true,
    testFirstReason: null,
    depends: [],
    files: [],
    notes: "Keep the count on the loan.",
  });
  expect(clean.plan.tasks[0].files).toEqual(["src/due.js", "test/due.test.js"]);
  expect(clean.plan.tasks[2]).toMatchObject({
    risk: "high",
    depends: [1, 2],
    verify: "node --test test/fee.test.js",
  });
});

test.each([
  ...each("Depends: 1, 2", [
    "Depends on: 2 and 1",
    "Depends: #1, #2",
    "Depends: T1 T2",
    "Depends: 1–2",
    "Depends: Tasks 1-2.",
    "Depends: Task 1 (dates), Task 2",
    "Blocked by: Task 1, Task 2",
    "Depends:\n- 1: dates\n- 2: renewals",
  ]),
  ...each("Risk: high", [
    "Risk level: high",
    "Risk: High risk",
    "\x1b[31mRisk\x1b[0m: high",
    "Risk：high",
    "Risk: **high**",
    "Risk: high (auth)",
    "**Risk: high**",
    "**Risk**: HIGH",
    "__Risk:__ `high`",
    "⚠️ Risk: high",
    "Risk: 🔴 high",
    "    Risk: high",
    "Risk: high <!-- or low -->",
    "<!-- Risk: low -->\nRisk: high",
    "<!--\n\n## Task 4: X\n\nRisk: low\n-->\nRisk: high",
    "Risk:\u00a0high",
    "\n#### Risk\n\nhigh\n",
    "| Risk | high |",
    "Risk: high\nTest first: yes",
  ]),
  ...each("Risk: high\nDepends: 1, 2", [
    "Risk: high · Depends: 1, 2",
    "Risk: high Depends: 1, 2",
    "Risk: high\nDepends: 1, 2\n---",
    "> Risk: high\n> Depends: 1, 2",
    "<details>\nRisk: high\nDepends: 1, 2\n</details>",
    "Risk: high\\\nDepends: 1, 2",
  ]),
  ...each("Done when: a late return has a fee", ["Done\nwhen: a late return has a\nfee"]),
  ...each("Covers: R2", [
    "Covers: R2\nRisk: medium",
    "Covers: r2.",
    "Covers: R2\nDepends: none",
    "Covers: [R2]",
    "Covers: `R2` (renewals)",
  ]),
  ...each("Status: approved", ["Status: approved (2 May)", "**Status:** Approved ✅"]),
  ...each("# Plan: Library loans\n\nStatus: approved", [
    '---\nstatus: "approved"\n---\n# Library loans\n',
    "Library loans\n===\n\nStatus: approved",
  ]),
  ...each("## Task 3: Fees", [
    "## **Task 3: Fees**",
    "## ✅ Task 3: Fees",
    "#### Task 3 - Fees",
    "## task 3. Fees ##",
    "## Task list\n\n### Task 3 — Fees",
    "## [x] Task 3: Fees",
  ]),
  ...each(VERIFY, [
    `${VERIFY} (unit only)`,
    "Verify: node --test test/fee.test.js (unit only)",
    "Verify:\n```sh\nnode --test test/fee.test.js\n```",
    "- Verify:\n  ~~~\n  node --test test/fee.test.js\n  ~~~\n",
    "Verify: `node --test\ntest/fee.test.js`",
    "Verify: node --test\ntest/fee.test.js",
    "Verify: run `node --test test/fee.test.js`.",
    "**Verify:**\n`node --test test/fee.test.js`",
  ]),
  ...each("Spec: spec.md", [
    "Spec: [loans](../docs/spec.md#goal)",
    "Spec: `docs/spec.md`",
    "Spec: ./spec.md (approved)",
    "Spec: docs\\spec.md",
    "Spec: /docs/spec.md",
  ]),
  ...each(FILES, [
    "Files: `src/due.js` (new), `test/due.test.js:12-30`",
    "**Files:**\n- Create: `src/due.js`\n- Test: test/due.test.js (new)",
    "- Files:\n  - ./src/due.js - like old.js\n  - test/due.test.js",
    "Files: src/due.js and test/due.test.js.",
  ]),
  ...each("## Task 1", [
    "## Overview\n\nRisk: the API may change\nDependencies: none\n\n- Task 1: " +
      "dates\n\n```\n## Task 9: X\nStatus: draft\n```\n\n## Task 1",
  ]),
])("%j is read like the clean form", (to, from) => {
  expect(plan(edited(PLAN, from, to))).toEqual(clean);
});

test.each([
  ["Rsik: high", "Risk: high", /:28: .*"Rsik" is not a field; write "Risk:"/],
  ["Rsik: severe", "Risk: high", /:28: .*write "Risk:"/],
  ["Risk rating: high", "Risk: high", /:28: .*write "Risk:"/],
  ["High risk", "Risk: high", /:28: .*not read as a field/],
  ["`Risk: high`", "Risk: high", /:28: .*nothing around it/],
  ["Depends: 1 - dates, 2 - renewals", "Depends: 1, 2", /:29: .*which is not a task/],
  ["Depends: none, 1", "Depends: 1, 2", /:29: .*which is not a task/],
  ["Verify: the tests pass with `make`", VERIFY, /:26: .*is a sentence/],
  ["Verify: `a`\n- `b`", VERIFY, /:26: .*several commands/],
  ["Risk high", "Risk: high", /:28: .*needs a colon/],
  ["Risk: severe", "Risk: high", /:28: .*write low, normal or high/],
  ["Risk: low or high", "Risk: high", /:28: .*write low, normal or high/],
  ["Risk: high\nRisk: low", "Risk: high", /:29: .*a second Risk line/],
  ["Depend: 1", "Depends: 1, 2", /:29: .*write "Depends:"/],
  ["Depends: 1, auth", "Depends: 1, 2", /:29: .*"auth", which is not a task/],
  ["Depends: 3", "Depends: 1, 2", /:29: .*not an earlier task/],
  ["Depends:", "Depends: 1, 2", /:29: .*is blank/],
  ["Test-first: no", "Depends: 1, 2", /:29: .*without a reason/],
  ["Test-first: maybe", "Depends: 1, 2", /:29: .*write "yes"/],
  ["Test command: make", "Depends: 1, 2", /:29: .*above the first task/],
  ["```\nDepends: 1", "Depends: 1, 2", /:29: this code fence is never closed/],
  ["<!-- x\nDepends: 1", "Depends: 1, 2", /:29: this comment is never closed/],
  ["Covers:", "Covers: R3", /:25: .*no requirement is named/],
  ["Covers: R3, R9", "Covers: R3", /:25: .*R9, which the spec does not have/],
  ["Covers: R3 fees", "Covers: R3", /:25: .*"fees" is not a requirement id/],
  ["Covers: none - chores", "Covers: R3", /:4: no task covers R3/],
  [`${VERIFY}\nVerify: true`, VERIFY, /:27: .*a second Verify line \(the first is line 26\)/],
  ["Verify: `a` and `b`", VERIFY, /:26: .*one pair/],
  ["Verify:\n- `a`\n- `b`\n", VERIFY, /:26: .*several commands/],
  ["Verify: make\nmake check", VERIFY, /:26: .*may or may not be part/],
  ["Verify: TODO", VERIFY, /:26: .*no command yet/],
  ["Verify: none", VERIFY, /:26: .*must be a command/],
  ["```\nVerify: true\n```", VERIFY, /:23: Task 3 has no Verify/],
  ["Done when: TBD", "Done when: a late return has a fee", /:27: .*not filled in/],
  ["## Step 3: Fees", "## Task 3: Fees", /:25: Covers is under no task.*line 23/],
  ["## Task 2b: Fees", "## Task 3: Fees", /:23: .*not read as a task/],
  ["**Task 3: Fees**", "## Task 3: Fees", /:23: .*not read as a task/],
  ["## Task 4: Fees", "## Task 3: Fees", /:23: Task 4 should be Task 3/],
  ["## Task 3", "## Task 3: Fees", /:23: Task 3 has no title/],
  ["---\nstatus: draft\n---\n# Plan", "# Plan", /:6: Status disagrees with line 2/],
  ["Status: draft | approved", "Status: approved", /:3: Status is/],
  ["", "Status: approved", /:1: the plan has no Status/],
  ["", "Spec: spec.md", /:1: the plan has no Spec/],
  ["Spec: gone.md", "Spec: spec.md", /:4: the spec "gone.md" was not found/],
  ["Test comand: npm test", "Test command: `npm test`", /:5: .*write "Test command:"/],
  ["", "# Plan: Library loans", /:1: the plan has no title/],
])("%j in place of %j is an error with its line", (to, from, message) => {
  const result = plan(edited(PLAN, from, to));
  expect(result.plan).toBeNull();
  expect(result.errors).toContainEqual(
    expect.stringMatching(new RegExp(`^docs/plan.md${message.source}`)),
  );
});

test.each([
  "pytest tests/**/test_*.py -k '_a_ or *b*'",
  String.raw`grep -E '\bfoo\.' <in.txt >out.txt && echo "a  &amp; b" | wc`,
  "kill `cat pid` && test -f __init__.py",
  "grep -c Files: report.txt",
  "grep '<!-- x -->' page.html",
  "[ -f a ] && (cd b)",
])("the command %j comes through as typed, with or without backticks", (command) => {
  for (const typed of [command, `\`\` ${command} \`\``, `\n\`\`\`\n${command}\n\`\`\``]) {
    const text = edited(edited(PLAN, VERIFY, `Verify: ${typed}`), "`npm test`", typed);
    expect(plan(text).plan).toMatchObject({
      testCommand: command,
      tasks: { 2: { verify: command } },
    });
  }
});

test.each(["R1 and R2, R3", "R1–R3", "R1-3", "R1 to R3", "**R1**; R2; R3"])(
  "Covers: %s names each id",
  (typed) => {
    expect(plan(edited(PLAN, "Covers: R3", `Covers: ${typed}`)).plan.tasks[2].covers).toEqual([
      "R1",
      "R2",
      "R3",
    ]);
  },
);

test.each(["no - only data", "No (only data)", "**no**: only data"])(
  "Test first: %s keeps its reason",
  (typed) => {
    const [, , task] = plan(`${PLAN}Test first: ${typed}\n`).plan.tasks;
    expect(task).toMatchObject({ testFirst: false, testFirstReason: "only data" });
  },
);

test.each([
  "Risks: the clock may be wrong.",
  "Fixes: src/old.js rounding",
  "Depends on task 1 for the dates.",
  "Requires: Node 20",
  "After: 2 renewals, refuse.",
  "Verify that the fee is rounded.",
  "Status: done",
  "Glob src/*.js and lib/*.js, and mind __init__.py and Vec<T>.",
  "貸出は21日間です。",
])("the prose %j is kept as a note", (prose) => {
  expect(plan(`${PLAN}\n${prose}\n`).plan.tasks[2]).toEqual({
    ...clean.plan.tasks[2],
    notes: prose,
  });
});

test("a label within a sentence is not read as a field, and gets a warning", () => {
  const result = plan(edited(PLAN, "renewal is refused", "renewal is refused Risk: high"));
  expect(result.plan.tasks[1].risk).toBe("normal");
  expect(result.warnings).toEqual([expect.stringMatching(/:19: .*Risk.*line of its own/)]);
});

test("paths keep their brackets, braces and stars", () => {
  const files = ["app/(auth)/[id].tsx", "src/**/*.{js,ts}", "pkg/__init__.py", "Makefile", "docs/"];
  expect(plan(edited(PLAN, FILES, `Files: ${files.join(", ")}`)).plan.tasks[0].files).toEqual(
    files,
  );
});

test("all errors are reported, the spec's with its own name", () => {
  const result = plan(
    edited(`${PLAN}Risk: low\n`, "Risk: low", "Risk: tiny"),
    `${SPEC}- A3 (R7): x\n`,
  );
  expect(result.errors.map((error) => error.split(": ")[0])).toEqual([
    "docs/plan.md:12",
    "docs/plan.md:30",
    "docs/spec.md:19",
  ]);
});

test("an approved plan needs an approved spec, and a draft does not", () => {
  const draft = (text) => edited(text, "approved", "draft");
  expect(plan(PLAN, draft(SPEC)).errors).toEqual([expect.stringContaining("its spec is not")]);
  expect(plan(draft(PLAN), draft(SPEC))).toMatchObject({ approved: false, errors: [] });
});

test("the spec beside the plan wins over one at the root", () => {
  expect(checkPlan("docs/plan.md", PLAN, () => SPEC).plan.spec.path).toBe("docs/spec.md");
});

test("no Test command and a long task are warnings, and over 40 lines of code is an error", () => {
  const code = (lines) => `\n\`\`\`\n${"x\n".repeat(lines)}\`\`\`\n`;
  expect(plan(PLAN + code(12)).warnings).toEqual([]);
  const long = plan(edited(PLAN, "Test command: `npm test`", "") + code(40) + "word ".repeat(300));
  expect(long.errors).toEqual([]);
  expect(long.warnings.join("\n")).toMatch(/no Test command.*\n.*40 lines of code.*\n.*words/);
  expect(plan(PLAN + code(41)).errors).toEqual([expect.stringContaining("41 lines of code")]);
});

test("a list or a code fence is read alike however far it is indented", () => {
  const read = (indent) => {
    const lines = ["Files:", "- a.js", "  - b.js", "", "Verify:", "```", "make", "```"];
    const fields = lines.map((line) => (line.endsWith(":") ? line : indent + line)).join("\n");
    return plan(
      `# P\nStatus: draft\nSpec: none\n## Task 1: T\nCovers: none\nDone when: x\n${fields}`,
    );
  };
  expect(read("").plan.tasks).toMatchObject([{ files: ["a.js", "b.js"], verify: "make" }]);
  for (const indent of ["    ", "\t", " ".repeat(9)]) expect(read(indent)).toEqual(read(""));
});

test("a field is read in a list that is nested as deeply as the limits allow", () => {
  const items = Array.from({ length: 99 }, (_, depth) => `${"  ".repeat(depth)}- a\n`).join("");
  const task = `## Task 1: T\nCovers: none\nVerify: make\nDone when: x\n${items}`;
  const text = `# P\nStatus: draft\nSpec: none\n${task}${"  ".repeat(99)}- Risk: high`;
  expect(plan(text).plan.tasks).toMatchObject([{ risk: "high" }]);
});

describe("limits", () => {
  const task = (_, index) =>
    `## Task ${index + 1}: T\nCovers: none\nVerify: make\nDone when: made\n`;
  const tasks = (length) =>
    `# P\nStatus: draft\nSpec: none\n${Array.from({ length }, task).join("")}`;

  test("a plan of 2000 tasks is read", () => {
    expect(plan(tasks(2000)).plan.tasks).toHaveLength(2000);
  });

  test.each([
    ["2000 tasks", tasks(2001)],
    ["2000000 characters", "a\n".repeat(1_000_001)],
    ["10000 characters", PLAN + "[".repeat(10_001)],
    ["500 lines", PLAN + "> a\n".repeat(501)],
    ["20 levels", `${PLAN}${"> ".repeat(21)}a`],
    ["20 levels", `${PLAN}\n<p>${"> ".repeat(4000)}a`],
    ["20 levels", PLAN + "- * ".repeat(2000)],
    ["empty", "\n"],
    ["UTF-16", Buffer.from(PLAN, "utf16le").toString()],
  ])("one error names the cause: %s", (cause, text) => {
    expect(plan(text).errors).toEqual([expect.stringContaining(cause)]);
  });
});
