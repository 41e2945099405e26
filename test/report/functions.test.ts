import { describe, expect, test } from "vitest";
import { FEE, LOAN, startedLoans } from "../../examples/loans.mjs";
import { fileUrls } from "../../src/action/publish.ts";
import { annotationsOf } from "../../src/report/annotations.ts";
import { renderTerminal } from "../../src/report/terminal.ts";
import { renderVerdict } from "../../src/report/verdict.ts";
import { changedFunction, finding, task, verdictOf } from "./verdicts.ts";

const LIMIT = 64_000;
const render = (verdict) =>
  renderVerdict(verdict, {
    limit: LIMIT,
    fileUrl: (path) => `https://github.com/a/b/blob/c/${path}`,
  });
const SURVIVOR = { line: 6, from: "return fee / 2;", to: "return fee * 2;" };
const FUNCTIONS = [
  changedFunction("lateFee", "tested"),
  changedFunction("childFee", "unasserted", { survivors: [SURVIVOR] }),
  changedFunction("refund", "unreached", { line: 10, endLine: 20, changedLines: 9 }),
  changedFunction("remove", "not-checked", { reason: "nothing to mutate" }),
];
const untestedCode = (level) =>
  finding(level, "untested-code", {
    work: "w",
    task: 1,
    path: "src/fee.js",
    details: ["childFee", "refund"],
  });
const verdictWith = (functions, findings = [untestedCode("warn")]) =>
  verdictOf([task(1, { proof: "partial" })], findings, { functions });

describe("changed functions", () => {
  test("are counted under the heading, and each untested one has a link and its edit", () => {
    const report = render(verdictWith(FUNCTIONS));
    expect(report.split("\n").slice(0, 2)).toEqual([
      "### ⚠️ This check passed, with 1 thing to review",
      expect.stringContaining(
        "1 of 4 changed functions is tested, 2 are not and 1 was not checked",
      ),
    ]);
    expect(report).toContain(
      [
        "- `refund` in " +
          "[`src/fee.js:10-20`](https://github.com/a/b/blob/c/src/fee.js#L10-L20): no test " +
          "runs it.",
        "- `childFee` in [`src/fee.js:5-8`](https://github.com/a/b/blob/c/src/fee.js#L5-L8): " +
          "tests run it, but they still pass when it is broken like this:",
        "  ```diff",
        "  - 6: return fee / 2;",
        "  + 6: return fee * 2;",
        "  ```",
        "",
        "**What to do:** Fix untested-code",
      ].join("\n"),
    );
    expect(report).toMatch(/<summary>1 changed function not checked.*nothing to mutate.*`remove`/s);
  });

  test.each(["warn", "block"])("are named once in each report, at level %s", (level) => {
    const verdict = verdictWith(FUNCTIONS, [untestedCode(level)]);
    for (const report of [render(verdict), renderTerminal(verdict)]) {
      for (const once of ["childFee", "refund", "return fee * 2;", "Fix untested-code"]) {
        expect(report.split(once), once).toHaveLength(2);
      }
    }
    expect(annotationsOf(verdict, "web/")).toMatchObject([
      {
        level,
        file: "web/src/fee.js",
        line: 10,
        endLine: 20,
        message: expect.stringMatching(/^refund: no test runs/),
      },
      { level, line: 5, endLine: 8, message: expect.stringContaining("+ 6: return fee * 2;") },
    ]);
  });

  test.each([
    ["block", "mutants-survived"],
    ["warn", "exception"],
  ])("are not listed again by a %s for %s", (level, rule) => {
    const verdict = verdictWith(FUNCTIONS, [{ ...untestedCode(level), rule }]);
    for (const report of [render(verdict), renderTerminal(verdict)]) {
      expect(report.split("childFee")).toHaveLength(2);
    }
  });

  test("count once when two tasks changed them, as untested if either left them so", () => {
    const functions = [
      ...[1, 2].map((task) => changedFunction("lateFee", "tested", { task })),
      changedFunction("childFee", "tested", { task: 2 }),
      changedFunction("childFee", "unasserted"),
    ];
    expect(renderTerminal(verdictWith(functions))).toMatch(
      /^1 of 2 changed functions is tested\n.* childFee: tests run it/m,
    );
  });

  test("are not called verified or untested when none could be checked", () => {
    const [, line] = render(verdictWith(FUNCTIONS.slice(3), [])).split("\n");
    expect(line).toBe("- **1 changed function was not checked**.");
  });

  test("show the part of a long line that was edited", () => {
    const [from, to] = ["a < b", "a >= b"].map((end) => `${"x + ".repeat(200)}${end}`);
    const long = changedFunction("long", "unasserted", { survivors: [{ line: 6, from, to }] });
    expect(render(verdictWith([long]))).toMatch(/- 6: ….* a < b\n {2}\+ 6: ….* a >= b\n/);
  });

  test("fit in the comment when there are 2,000, with counts, reasons and blocks intact", () => {
    const functions = Array.from({ length: 2000 }, (_, line) => ({
      ...FUNCTIONS[line % 4],
      line,
      endLine: line,
    }));
    const report = render(
      verdictWith(functions, [untestedCode("block"), finding("block", "unfinished")]),
    );
    expect(Buffer.byteLength(report)).toBeLessThanOrEqual(LIMIT);
    expect(report).toMatch(/500 of 2000 .*Fix unfinished.*990 more untested.*did not fit/s);
    expect(report).toContain("500 functions: nothing to mutate");
    expect(report.split("<details>")[0].match(/no test runs it/g)).toHaveLength(10);
    expect(report.match(/<\/details>/g)).toHaveLength(report.match(/<details>/g).length);
  });
});

test("a plain tick means that there is no warning, even for part of the check", () => {
  const heading = (findings, more) => render(verdictOf([task(1)], findings, more)).split("\n")[0];
  expect(heading([finding("note", "rules-changed")])).toBe("### ✅ This check passed");
  expect(heading([finding("warn", "not-checked")], { rules: "queue" })).toMatch(
    /^### ⚠️ .*1 thing to review/,
  );
});

test("a link goes to the commit that has those lines, and only to a changed file", () => {
  const range = (commit, blobs) => ({
    commit,
    changes: Object.entries(blobs).map(([path, blob]) => ({ path, after: { blob } })),
  });
  const url = fileUrls("https://github.com/a/b", {
    repo: { prefix: "web/" },
    head: range("head", { "(a) #1.js": "1", "b.js": "2" }),
    checkout: range("merge", { "(a) #1.js": "1", "b.js": "3" }),
  });
  expect(["(a) #1.js", "b.js", "../other.js"].map(url)).toEqual([
    "https://github.com/a/b/blob/head/web/%28a%29%20%231.js",
    "https://github.com/a/b/blob/merge/web/b.js",
    undefined,
  ]);
});

test("sp diff passes on the latest proof, says when it is stale, and still applies", () => {
  const project = startedLoans().write({ ...LOAN.tests, ...LOAN.source });
  const diff = () => project.must("diff", 1).stdout;
  const patch = diff();
  expect(patch).not.toContain("sp prove");
  project.must("prove", 1);
  expect(diff()).toMatch(/^# `sp prove 1` found this.*\n# Task 1: proven/);
  expect(diff().endsWith(`\n\n${patch}`)).toBe(true);
  expect(project.run("git", ["apply", "--check", "--reverse"], { input: diff() }).code).toBe(0);

  project.must("test", 1, "--expect", "pass");
  project.must("done", 1);
  project.commit().write(FEE.source);
  expect(diff()).toMatch(/^# `sp prove 1` found this/);

  project.write({ "src/fee.js": null }).must("reopen", 1);
  project.edit("test/loan.test.js", /assert\.equal.*/, "dueDay(1);");
  expect(diff()).toMatch(/^# This `sp prove 1` result is STALE/);
  expect(project.sp("prove", 1).code).toBe(1);
  expect(diff()).toMatch(/^# `sp prove 1` found this.*\n# Task 1: failed/);
});
