import fc from "fast-check";
import { expect, test } from "vitest";
import { planFileOf, readPlan } from "../../src/plan/read.ts";
import { filesOf, KIRO, OPENSPEC, SPEC_KIT } from "./foreign-plans.ts";

const read = (texts) => readPlan(Object.keys(texts)[0], filesOf(texts));
const idsOf = (entries) => entries.map(({ id }) => id);
const outline = ({ plan }) =>
  plan.tasks.map(({ label, title, items, covers }) => [label, title, idsOf(items), covers]);
const obra = (body) =>
  read({ "plan.md": `# Fees Implementation Plan\n\n### Task 1: Cap\n\n${body}\n` });
const withTasks = (texts, edit) => {
  const [[path, text]] = Object.entries(texts);
  return { ...texts, [path]: edit(text) };
};

test("a spec-kit phase is a task, traced by story and by the requirements that it cites", () => {
  const reading = read(SPEC_KIT);
  expect(outline(reading)).toEqual([
    ["Phase 1", "Setup", ["T001"], []],
    [
      "Phase 2",
      expect.stringContaining("Pay by the day"),
      ["T002", "T002a"],
      ["US1", "FR-001", "FR-002"],
    ],
    ["Phase 3.1", "上限", ["T003"], ["US2"]],
  ]);
  const { spec, tasks } = reading.plan;
  expect(idsOf(spec.requirements)).toEqual(["US1", "US2", "FR-001", "FR-002", "FR-003"]);
  expect(spec.checks).toMatchObject([{ covers: ["US1"], text: expect.stringContaining("is 60") }]);
  expect(tasks[1]).toMatchObject({
    files: ["test/fee.test.js"],
    doneWhen: "three days cost 60",
    notes: expect.stringContaining("  - Round down"),
  });
  expect(reading.ticked).toEqual([{ task: 1, line: 9 }]);
  expect(reading.warnings).toEqual([expect.stringMatching(/:30: .*"Validation Checklist"/)]);
});

test("a numbered title is no phase, and an item may be a heading with a checkbox", () => {
  const text =
    "# 018: Fees\n\n## Phase 1: A\n\n### - [x] T001 Do\n\n## Phase 2: B\n\n- [ ] T002 Do\n\n" +
    "## First release\n\n- [ ] T001-T002 Again\n";
  expect(outline(read(withTasks(SPEC_KIT, () => text)))).toEqual([
    ["Phase 1", "A", ["T001"], []],
    ["Phase 2", "B", ["T002"], []],
  ]);
});

test("a requirement's id may have several numbers, or under Requirements any shape", () => {
  const { plan } = read({
    "specs/1/tasks.md": "## Phase 1: A\n\n- [ ] T001 Do FR-01-001A, FR-002-003 and FR-004-FR-005\n",
    "specs/1/spec.md": [
      "## Requirements",
      ...["FR-01-001A", "FR-002", "FR-003", "FR-004", "FR-005"].map((id) => `- **${id}**: Text`),
      "- **AUTH_1b:** Sign *in*",
      "- **AT-01** → FR-002",
      "## Assumptions",
      "- **A-1**: Not a requirement",
    ].join("\n"),
  });
  expect(plan.tasks[0].covers).toEqual(["FR-01-001A", "FR-002", "FR-003", "FR-004", "FR-005"]);
  expect(plan.spec.requirements.slice(5)).toEqual([{ id: "AUTH_1b", text: "Sign in" }]);
});

test("a risk with a priority is no story, and a requirement that is out of scope says so", () => {
  const specOf = (text) => read({ ...SPEC_KIT, "specs/001-fees/spec.md": text }).plan.spec;
  expect(
    specOf(
      "### Récit 1 - Payer (P1)\n\n### Risque 2: Retard (P1)\n\n## Deferred\n\n- **FR-001**: A",
    ).requirements,
  ).toEqual([
    { id: "US1", text: "Payer (P1)" },
    { id: "FR-001", text: "Out of scope: A" },
  ]);
  const path = ".kiro/specs/fees/requirements.md";
  const moved = KIRO[path].replace("### Requirement 3", "## Out of Scope\n\n$&");
  const { requirements } = read({ ...KIRO, [path]: moved }).plan.spec;
  expect(idsOf(requirements.filter(({ text }) => /^Out of scope/.test(text)))).toEqual([
    "3.1",
    "3.2",
  ]);
});

test("a top-level Kiro task has its subtasks, nested or not, and their criteria", () => {
  const reading = read(KIRO);
  expect(outline(reading)).toEqual([
    ["1", "Charge a", ["1.1"], ["1.1"]],
    ["2", "Charge b", ["2.1"], ["1.2", "2.1"]],
    ["3", "Charge c", [], ["3.1", "3.2"]],
    ["4", "Charge d", [], []],
  ]);
  expect(reading.plan).toMatchObject({ title: "fees", format: "kiro" });
  expect(reading.plan.tasks[0].items[0].isOptional).toBe(true);
  expect(reading.plan.spec.requirements[1]).toEqual({
    id: "1.2",
    text: "WHEN it is very late THEN it SHALL cost 500",
  });
  expect(read(withTasks(KIRO, (text) => text.replace(": 3_", ": 9.9_"))).warnings).toEqual([
    expect.stringMatching(/:15: "9.9" names no requirement/),
  ]);
});

test("a Kiro heading can stand in for a task, and a bug's spec numbers its own criteria", () => {
  const reading = read({
    ".kiro/specs/x/tasks.md":
      "### 1. Fix\n\n- [-] 1.1 Do\n  - _Requirements: All_\n\n### 2. Check\n\n- [ ] 2.1 Run\n",
    ".kiro/specs/x/bugfix.md": "### Defect\n\n1.1 It crashes\n\n### Expected\n\n2.1 It works\n",
  });
  expect(outline(reading)).toEqual([
    ["1", "Fix", ["1.1"], ["1.1", "2.1"]],
    ["2", "Check", ["2.1"], []],
  ]);
});

test("an OpenSpec group is a task, and the change reads the same once it is archived", () => {
  const reading = read(OPENSPEC);
  expect(outline(reading)).toEqual([
    ["1", "Charge a", ["1.1", "1.1.1"], []],
    [undefined, "Follow-up", ["Tell the members"], []],
  ]);
  expect(idsOf(reading.plan.spec.requirements)).toEqual(["Daily fee", "Flat fee", "Penalty"]);
  const archived = Object.entries(OPENSPEC).map(([path, text]) => [
    path.replace("add-", "archive/2027-01-02-add-"),
    text,
  ]);
  expect(readPlan(reading.plan.path, filesOf(Object.fromEntries(archived)))).toEqual(reading);
});

test.each([
  ["~~Tell them~~", true],
  ["1.1 Tell them (SKIPPED - no time)", true],
  ["1.1 Tell them - deferred", true],
  ["1.1 Count tests (skipped ones too)", undefined],
])("whether the item %j is dropped", (text, isOptional) => {
  const { plan } = read(withTasks(OPENSPEC, () => `## 1. A\n\n- [x] ${text}\n`));
  expect(plan.tasks[0].items[0].isOptional).toBe(isOptional);
});

test("a plan can be named by its folder, or by another of its files", () => {
  for (const name of ["specs/001-fees", "specs/001-fees/spec.md"])
    expect(planFileOf(name, filesOf(SPEC_KIT))).toBe("specs/001-fees/tasks.md");
});

test.each([
  ["Run: `pytest tests/a.py -v`\nExpected: FAIL", "pytest tests/a.py -v"],
  ["Run: `npm test`\n\n**Verify:** `uv run pytest a.py && uv run mypy` → ok", "uv run pytest a.py"],
  [
    "Run:\n\n```bash\ncd web\nnode --import x src/a.test.ts # fails\n```",
    "cd web && node --import x src/a.test.ts",
  ],
  ["```bash\nuv add --dev pytest\nnpm install -D vitest\n```", null],
  ['```json\n{"verify": "pytest -q"}\n```\n\n```python\npytest.main()\n```', null],
  ["Run: `rm -rf build && npm test`", null],
  ["- [ ] Step 2: Run `cargo test fee` and see it fail", "cargo test fee"],
  ["Run (expect FAIL). `.venv/bin/python -m pytest a.py`", ".venv/bin/python -m pytest a.py"],
  ["```sh\ngo test ./fee 2>&1 | tail -3\n```", "go test ./fee"],
  ["Run the linter. It knows `pytest`, and `npm install -D jest`", null],
  ["Run: `npm test | grep ok`", null],
  ["Run: `npm test || true`", null],
  ["Run: `npx vitest <file>`", null],
  ["Run: `cd /Users/me/app && npm test`", null],
])("the Verify of an obra task (%#)", (body, verify) => {
  expect(obra(body).plan.tasks[0].verify).toBe(verify);
});

test("an obra task keeps its label, and its files are found among prose", () => {
  const body =
    "**Files:**\n- Modify: the two above; `a/b.py:10-20`\n- Modify: `parse()` in `c.toml`";
  expect(obra(`${body}\n\n## Task 1a - More\n\n- [ ] **Step 1: Test**`).plan.tasks).toMatchObject([
    { label: "Task 1", files: ["a/b.py", "c.toml"] },
    { id: 2, label: "Task 1a", title: "More", items: [{ id: "Step 1" }] },
  ]);
});

test("a fence inside a fence hides no task, and one that does hide a task is an error", () => {
  expect(obra("```markdown\n```sh\nls\n```\n```\n\n### Task 2: Next").plan.tasks).toHaveLength(2);
  expect(obra("```sh\nls\n\n### Task 2: Next\n\n```").errors).toEqual([
    expect.stringMatching(/^plan.md:8: .* is inside the code fence of line 5/),
  ]);
});

test("a plan of sp's own with a mistake is not taken for another tool's", () => {
  const text =
    "# Implementation Plan\n\nStatus: draft\nSpec: none - x\n\n## Task 1: A\n\nCovers: none - x\n";
  expect(read({ "plan.md": text }).errors).toContainEqual(expect.stringContaining("has no Verify"));
});

test("ticks, bullets and line endings do not change what a plan means", () => {
  const layout = fc.record({
    texts: fc.constantFrom(SPEC_KIT, KIRO, OPENSPEC),
    bullet: fc.constantFrom("-", "*", "+"),
    marks: fc.array(fc.constantFrom(" ", "x", "X", "-"), { minLength: 8, maxLength: 8 }),
    ending: fc.constantFrom("\n", "\r\n", " \n"),
  });
  fc.assert(
    fc.property(layout, ({ texts, bullet, marks, ending }) => {
      let at = 0;
      const edit = (text) =>
        text.replace(/[-*] \[[ X]\]/g, () => `${bullet} [${marks[at++]}]`).replaceAll("\n", ending);
      expect(read(withTasks(texts, edit)).plan).toEqual(read(texts).plan);
    }),
    { seed: 2027, numRuns: 60 },
  );
});
