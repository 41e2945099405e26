import { expect, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { importPlan } from "../../src/plan/import.ts";
import { fixture, plan } from "./documents.ts";

const FOREIGN = fixture("foreign.md");
const { draft, tasks, todo } = importPlan("old.md", FOREIGN);

test("a draft has every task, renumbered, with its files and its own test command", () => {
  const filled = plan(draft.replaceAll("TODO", "make check"));
  expect(tasks).toBe(3);
  expect(filled).toMatchObject({ approved: false, errors: [], plan: { title: "Overdue Notices" } });
  expect(filled.plan.tasks).toMatchObject([
    {
      verify: "node --test test/overdue.test.js",
      files: ["src/overdue.js", "src/loans.js", "test/overdue.test.js"],
    },
    {
      id: 2,
      verify: "cd mail/tests && pytest test_notice.py",
      notes: expect.stringContaining("Task 2a in `old.md`"),
    },
    {
      id: 3,
      verify: "make check",
      files: [],
      notes: expect.stringContaining("`npm test | grep pass`"),
    },
  ]);
});

test("what is left to fill in is listed, and each gap fails the check", () => {
  expect(todo).toContain(
    "Task 3 (was 2b): fill in Done when, and Verify (no test command was found)",
  );
  expect(draft.match(/TODO/g)).toHaveLength(5);
  expect(plan(draft).errors).toHaveLength(5);
});

test("a document with no task, or with a fence that hides tasks, is refused", () => {
  expect(() => importPlan("notes.md", "# Notes\n")).toThrow("notes.md:1: the plan has no task");
  expect(() => importPlan("old.md", `~~~\n${FOREIGN}`)).toThrow(
    "old.md:1: this code fence is never closed",
  );
});

test("sp plan import prints the draft or writes it, and never overwrites a file", () => {
  const folder = new Scenario(scratchFolder()).write({ "old.md": FOREIGN });
  expect(folder.sp("plan", "import", "old.md").stdout).toBe(draft);
  expect(folder.sp("plan", "import", "old.md", "--out", "docs/new.md").stdout).toContain(
    "Drafted 3 tasks",
  );
  expect(folder.read("docs/new.md")).toBe(draft);
  expect(folder.sp("plan", "import", "old.md", "--out", "old.md").stderr).toContain(
    "already exists",
  );
  expect(folder.read("old.md")).toBe(FOREIGN);
});
