import { describe, expect, test } from "vitest";
import { annotationsOf } from "../../src/report/annotations.ts";
import { renderTerminal } from "../../src/report/terminal.ts";
import { renderVerdict } from "../../src/report/verdict.ts";
import { finding, HEAD, task, verdictOf } from "./verdicts.ts";

const LIMIT = 64_000;
const render = (verdict, setting) => renderVerdict(verdict, { limit: LIMIT, ...setting });
const firstFive = (verdict) => render(verdict).split("\n").slice(0, 5);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));

const MIXED = verdictOf(
  [
    task(1),
    task(2, { proof: "failed", testFirst: "replayed" }),
    task(3, { proof: "not-checked", unlisted: ["src/fees/case-3.js"] }),
    task(4, { status: "deferred", proof: "exempt", deferred: "next quarter" }),
  ],
  [
    finding("block", "mutants-survived", {
      path: "src/a.js",
      line: 3,
      details: ["- a < b", "+ a <= b"],
    }),
    finding("block", "untraced-file", { message: "b.js is stray", path: "b.js" }),
    finding("block", "untraced-file", { message: "c.js is stray", path: "c.js" }),
    finding("warn", "exception", { message: "Task 4 was deferred: next quarter" }),
    finding("note", "rules-changed", { path: "config.yml" }),
  ],
  { roborev: { standing: "declared", summary: "3 commits reviewed", findings: [] } },
);

describe("the comment", () => {
  test("opens with the verdict, its reason, and what ran, was proven and was declared", () => {
    expect(firstFive(MIXED)).toEqual([
      "### ❌ Do not merge: blocked by 3 problems",
      expect.stringMatching(
        /Why:.*Something about mutants-survived.*2 more below.*Fix:.*Fix mutants-survived/,
      ),
      expect.stringMatching(/Ran in CI.*verified.*`npm test` \(40 tests passed\)/),
      expect.stringMatching(
        /Proven.*verified.*1 of 3 tasks.*Not proven:.*Task 2.*Not checked:.*Task 3/,
      ),
      expect.stringMatching(/Only declared.*written first \(2 of 3 tasks\).*replayed/),
    ]);
    expect(firstFive(MIXED)[4]).toMatch(/replayed.*roborev.*\(declared\).*Exception.*next quarter/);
  });

  test("names a warning in those lines when the check passed", () => {
    expect(
      firstFive(verdictOf([task(1)], [finding("warn", "old-tests-changed")])).slice(0, 2),
    ).toEqual([
      "### ⚠️ This check passed, with 1 thing to review",
      "- **Warning:** Something about old-tests-changed.<br>" +
        "**What to do:** Fix old-tests-changed. <sub>old-tests-changed</sub>",
    ]);
  });

  test("does not suggest that a proof covers every line, or a task that needed none", () => {
    const [, , proof] = firstFive(verdictOf([task(1), task(2, { proof: "exempt" })]));
    expect(proof).toMatch(/for 1 of 2 tasks, at least one test fails.*may still be untested/);
    expect(proof).toContain("**No proof needed** for Task 2.");
  });

  test("is short for a clean pull request", () => {
    const shown = render(verdictOf([task(1), task(2)])).replace(/<details>[\s\S]*<\/details>/, "");
    expect(shown.split("\n").filter(Boolean)).toHaveLength(9);
  });

  test("calls only a GitHub approval verified, and says so when no tests ran", () => {
    expect(render(verdictOf([task(1)]))).toContain("approved by another agent (declared)");
    const approved = render(verdictOf([task(1)], [], { approval: { by: "colleague" }, runs: [] }));
    expect(approved).toMatch(
      /Not checked:\*\* CI ran no tests[\s\S]*approved by colleague \(verified\)/,
    );
    expect(approved).not.toContain("another agent");
  });

  test("shows locations, details and unplanned files, and only an override that works", () => {
    const report = render(MIXED, { canOverride: true });
    for (const part of [
      "(`src/a.js:3`)",
      "+ a <= b",
      "`src/fees/case-3.js` (not in the plan)",
      `/sp override ${HEAD}`,
    ]) {
      expect(report).toContain(part);
    }
    const failing = { ...MIXED, findings: [...MIXED.findings, finding("block", "suite-failed")] };
    for (const other of [render(MIXED), render(failing, { canOverride: true })])
      expect(other).not.toContain("/sp override");
  });

  test("fits 200 tasks, and leaves the one that needs attention uncollapsed", () => {
    const report = render(
      verdictOf(many(200, (id) => task(id, id === 170 ? { proof: "weak" } : {}))),
    );
    expect(Buffer.byteLength(report)).toBeLessThanOrEqual(LIMIT);
    expect(report.match(/^\| \*\*R\d+/gm)).toHaveLength(200);
    expect(report.split("<details>")[0].match(/^\| \*\*R\d+/gm)).toEqual(["| **R170"]);
  });

  test("drops tasks and warnings before blocking findings, and shows one of each rule", () => {
    const long = (level, rule) => (id) =>
      finding(level, rule, { message: `${level} ${id} ${"字".repeat(60)}` });
    const lesser = many(2000, long("warn", "exception"));
    const some = render(
      verdictOf(many(500, task), [...many(200, long("block", "untraced-file")), ...lesser]),
    );
    expect([
      some.includes("block 200 "),
      some.includes("warn 2000 "),
      some.includes("more did not fit"),
    ]).toEqual([true, false, true]);
    const flood = render(
      verdictOf(
        [],
        [...many(5000, long("block", "untraced-file")), finding("block", "unfinished")],
      ),
    );
    expect(flood.split("<details>")[0]).toContain("Fix unfinished");
    for (const report of [some, flood]) {
      expect(Buffer.byteLength(report)).toBeLessThanOrEqual(LIMIT);
      expect(report.match(/<\/details>/g)).toHaveLength(report.match(/<details>/g).length);
    }
  });
});

describe("the terminal", () => {
  test("ends with the blocking findings, each fix once, and the verdict", () => {
    expect(renderTerminal(MIXED).split("\n").slice(-10)).toEqual([
      "block mutants-survived: Something about mutants-survived (src/a.js:3)",
      "    | - a < b",
      "    | + a <= b",
      "  fix: Fix mutants-survived",
      "",
      "block untraced-file: b.js is stray",
      "block untraced-file: c.js is stray",
      "  fix: Fix untraced-file",
      "",
      "Gate blocked: c0ffee1 against main, with 3 blocking problems and 1 warning",
    ]);
  });

  test("only counts what passed when there is a lot of it, and says when it is partial", () => {
    const tasks = many(200, (id) => task(id, id === 170 ? { proof: "weak" } : {}));
    const report = renderTerminal(verdictOf(tasks, [], { shard: { index: 1, count: 2 } }));
    expect(report.match(/Task \d+/g)).toEqual(["Task 170"]);
    expect(report).toMatch(
      /200 more passed[\s\S]*199 more are proven[\s\S]*Gate passed \(partial: only shard 1 of 2/,
    );
  });
});

test("blocking findings and those that name a file are annotated, up to ten of each level", () => {
  expect(annotationsOf(MIXED, "web/").map(({ level, file, line }) => [level, file, line])).toEqual([
    ["block", "web/src/a.js", 3],
    ["block", "web/b.js", undefined],
    ["block", "web/c.js", undefined],
    ["note", "web/config.yml", undefined],
  ]);
  const flood = verdictOf(
    [],
    [...many(30, () => finding("block", "untraced-file")), finding("block", "mutants-survived")],
  );
  const titles = annotationsOf(flood, "").map(({ title }) => title);
  expect([titles.length, titles.includes("sp gate: mutants-survived")]).toEqual([10, true]);
});
