import { expect, test } from "vitest";
import { edited, PLAN, plan, SPEC, spec } from "./documents.ts";

const clean = spec(SPEC);
const FEE = "A late return costs 20 cents a day";
const R3 = `- R3: ${FEE}`;
const A1 = "- A1 (R1): a book";

test("a clean spec gives its goal, requirements and checks", () => {
  expect(clean).toMatchObject({ approved: true, errors: [], warnings: [] });
  expect(clean.spec.goal).toBe("Members borrow books and know when to bring them back.");
  expect(clean.spec.requirements[2]).toEqual({ id: "R3", text: FEE });
  expect(clean.spec.checks.map(({ id, covers }) => [id, ...covers].join())).toEqual([
    "A1,R1",
    "A2,R2,R3",
  ]);
});

test.each([
  ...[
    "3. R3:",
    "- [ ] R3:",
    "- [x] R3 -",
    "+ R3:",
    "- **R3:**",
    "- __R3__:",
    "- r3 (must):",
    "- R3)",
    "- R3.",
    "- R3",
    "- `R3`：",
    "R3:",
    "\nR3 —",
    "  - R3:",
    "\n## Requirements\n\n- R3:",
    "\n### Fees\n\nThese are about money:\n\n- R3:",
    "\n### R3:",
  ].map((start) => [`${start} ${FEE}`, R3]),
  ["- R3: A late return\n  costs 20 cents\na day", R3],
  [`\n| Id | Text |\n|---|---|\n| R3 | ${FEE} |`, R3],
  [`${R3}\n\n<!-- - R4: no -->\n\n\`\`\`\n- R5: no\n\`\`\``, R3],
  [`${R3}\n\n## Risks\n\n- R3: may annoy\n- Q1: why?\n- A7: because`, R3],
  ["- **A1 (R1):** a book", A1],
  ["R1: A loan lasts 21 days R2: A loan", "- R1: A loan lasts 21 days\n- R2: A loan"],
  ["1. a1 [r1] - a book", A1],
  ["- A1: (R1) a book", A1],
  ["- A1 (covers R1) a book", A1],
  ["(R2 and R3)", "(R2, R3)"],
  ["(R2–R3)", "(R2, R3)"],
  ["## 3. Acceptance criteria", "## Acceptance"],
])("%j is read like the clean form", (to, from) => {
  expect(spec(edited(SPEC, from, to))).toEqual(clean);
});

test("R2.1 is its own id, and a range includes it", () => {
  const text = edited(
    edited(SPEC, R3, `  - R2.1: Not when reserved\n${R3}`),
    "(R2, R3)",
    "(R2-R3)",
  );
  expect(spec(text).spec.checks[1].covers).toEqual(["R2", "R2.1", "R3"]);
  expect(plan(PLAN, text).errors).toEqual([expect.stringContaining("no task covers R2.1")]);
});

test("what is nested under a requirement is part of its text", () => {
  expect(spec(edited(SPEC, R3, `${R3}\n  - up to $5`)).spec.requirements[2].text).toBe(
    `${FEE} - up to $5`,
  );
});

test.each([
  [`${R3}\n- Fees are capped`, R3, /:14: "Fees are capped" is not read as a requirement/],
  [`${R3}\n\nREQ-4: Fees are capped`, R3, /:15: .*not read as a requirement/],
  [`${R3}\n- R4: Fees are capped`, R3, /:14: R4 has no acceptance check/],
  [`${R3}\n- R3: Again`, R3, /:14: R3 is already on line 13/],
  [`${R3}\n\n## Later\n\n- R4: Caps`, R3, /:17: R4 is not under "## Requirements"/],
  ["- R3:", R3, /:13: R3 has no text/],
  ["- A1: a book", A1, /:17: A1 names no requirement/],
  ["- A1 (R1, R9): a book", A1, /:17: A1 names R9/],
  ["- AC1 (R1): a book", A1, /:17: .*not read as a check/],
  ["## Aim", "## Goal", /:1: the spec has no goal/],
  ["## Needs", "## Requirements", /:1: the spec has no requirement/],
  ["## Tests", "## Acceptance", /:1: the spec has no acceptance check/],
  ["", "# Library loans", /:1: the spec has no title/],
  ["---\nstatus: draft\n---\n# Library", "# Library", /:6: Status disagrees with line 2/],
])("%j in place of %j is an error with its line", (to, from, message) => {
  const result = spec(edited(SPEC, from, to));
  expect(result.spec).toBeNull();
  expect(result.errors).toContainEqual(
    expect.stringMatching(new RegExp(`^docs/spec.md${message.source}`)),
  );
});

test("a spec with no Status, or an unknown one, is valid and not approved", () => {
  expect(spec(edited(SPEC, "Status: approved", ""))).toEqual({ ...clean, approved: false });
  const warnings = [expect.stringContaining(':3: Status is "in review"')];
  expect(spec(edited(SPEC, "approved", "in review"))).toEqual({
    ...clean,
    approved: false,
    warnings,
  });
});
