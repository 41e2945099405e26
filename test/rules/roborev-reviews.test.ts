import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { shownIn } from "../../src/roborev/coverage/shown.ts";
import { parseLocation } from "../../src/roborev/findings/policy.ts";
import { parseMarkdownFindings } from "../../src/roborev/reviews/markdown.ts";
import { parseReview } from "../../src/roborev/reviews/parse.ts";

describe("reading a review", () => {
  const read = (reply, job = {}) =>
    parseReview({ id: 7, ...job }, { uuid: "r1", ...reply }, (text) => text);
  const severities = (...given) => read(...given).findings.map(({ severity }) => severity);
  const document = (findings, more) => ({
    structured_output: { schema_version: 3, findings, ...more },
  });
  const samples = (name) =>
    readFileSync(new URL(`../fixtures/roborev/${name}.txt`, import.meta.url), "utf8")
      .split(/^=== /m)
      .slice(1)
      .map((sample) => /^(.*?)(?: ->(.*))?\n([\s\S]*)/.exec(sample).slice(1));
  const cases = samples("reviews");
  const blocks = (output, hasPassed) =>
    severities({ output, verdict_bool: hasPassed }).some((one) => !/medium|low/.test(one));
  const LOWS = [
    "- **Severity**: Low\n- **Location**: src/r1.js:2\n- **Problem**: var leaks scope.\n",
    "- Low: a typo in src/r1.js:2\n",
  ];

  test.each(samples("blocking"))("blocks, alone and beside a low finding: %s", (_, __, text) => {
    const beside = LOWS.flatMap((low) =>
      ["\n", "\n---\n\n"].flatMap((gap) => [text + gap + low, low + gap + text]),
    );
    expect(beside.filter((output) => !blocks(output, false))).toEqual([]);
    expect(blocks(text, /^No issues/m.test(text))).toBe(true);
  });

  test.each(samples("harmless"))("does not block: %s", (_, verdict, output) => {
    const { findings } = read({ output, verdict_bool: verdict.includes("P") });
    expect(findings.filter(({ severity }) => !/medium|low/.test(severity))).toEqual([]);
    expect(findings.length > 0).toBe(verdict.includes("F"));
  });

  test.each(cases)("text: %s", (_, expected, output) => {
    for (const text of [output, output.replaceAll("\n", "\r\n")]) {
      const { findings } = read({ output: text, verdict_bool: 1 });
      expect(
        findings.map(({ severity, location }) => `${severity} ${location ?? ""}`.trim()).join(", "),
      ).toBe(expected.trim());
    }
  });

  test("a finding's problem and suggested fix are kept apart", () => {
    expect(parseMarkdownFindings(cases[0][2])[0]).toMatchObject({
      problem: "The fee is never capped.",
      fix: "Cap it.",
    });
  });

  test("a labelled finding is read, whatever text comes before and after it", () => {
    const noise = fc.array(fc.stringMatching(/^[-#*|:> \w[\]()]{0,30}$/), { maxLength: 8 });
    const isRead = (before, after) =>
      parseMarkdownFindings([...before, "- High: src/fee.js:2 is wrong", ...after].join("\n")).some(
        ({ severity }) => severity === "high",
      );
    fc.assert(fc.property(noise, noise, isRead), { seed: 1, numRuns: 300 });
  });

  test("structured findings count, whatever the verdict and the text say", () => {
    const high = {
      severity: " High",
      problem: "uncapped",
      file: "src/fee.js",
      start_line: 4,
      location: null,
    };
    const reply = {
      output: "No issues found.",
      verdict_bool: 1,
      ...document([high], { verdict: "pass" }),
    };
    expect(read(reply).findings).toMatchObject([{ severity: "high", location: "src/fee.js:4" }]);
    expect(
      severities({ output: "- High: quoted from an earlier review", ...document([]) }),
    ).toEqual([]);
    expect(severities({ output: JSON.stringify(document([high]).structured_output) })).toEqual([
      "high",
    ]);
  });

  test("a review that cannot be parsed never counts as clean", () => {
    const legacy = (markdown) => ({
      verdict_bool: 1,
      structured_output: { schema_version: 0, legacy: { markdown } },
    });
    expect(severities(document([{ severity: "blocker", problem: "x" }]))).toEqual(["unknown"]);
    expect(severities(document([], { verdict: "fail" }))).toEqual(["unknown"]);
    expect(
      severities({ verdict_bool: 1, structured_output: { schema_version: 9, issues: [] } }),
    ).toEqual(["unknown"]);
    expect(severities({ output: "Hard to say." })).toEqual(["unknown"]);
    expect(severities(legacy("Hard to say."))).toEqual(["unknown"]);
    expect(severities(legacy("- High: uncapped"))).toEqual(["high"]);
    expect(severities(legacy("No issues found."))).toEqual([]);
    expect(severities({ output: "Fine." }, { verdict: "P" })).toEqual([]);
  });

  test("an empty or unable_to_review answer is not a review", () => {
    const replies = [
      { output: " \n" },
      { output: "No review output generated" },
      document([], { verdict: "unable_to_review" }),
    ];
    for (const reply of replies) expect(read(reply)).toMatchObject({ isBlank: true, findings: [] });
  });

  test("a compact review lists its source jobs, and has its own wording for a pass", () => {
    const output = "Original jobs: 3, 14\n\n---\n\nAll previous findings have been addressed.";
    expect(read({ output, verdict_bool: 0 }, { job_type: "compact" })).toMatchObject({
      sourceJobs: [3, 14],
      findings: [],
    });
  });

  test("a severity threshold is read from the prompt, but not from its diff", () => {
    const instruction =
      "Severity filter: Only include Critical findings. " +
      "Ignore any findings below critical severity.";
    expect(
      read({ output: "SEVERITY_THRESHOLD_MET", prompt: `Review.\n${instruction}` }).minSeverity,
    ).toBe("critical");
    expect(
      read({ output: "No issues.", prompt: `Review.\n+${instruction}` }).minSeverity,
    ).toBeUndefined();
    expect(read(document([]), { min_severity: "critical" }).minSeverity).toBeUndefined();
  });

  test("a review has nothing to review only if no file in its diff needs one", () => {
    const diff = (from, to = from) => `diff --git a/${from} b/${to}\n`;
    const ledger = ".superpowers/ledger/x/events.jsonl";
    const prompts = [
      diff(ledger),
      "```diff\n```",
      diff(ledger) + diff("a.js"),
      diff("a.js", ledger),
      "Too large to show",
    ];
    expect(prompts.map((prompt) => read({ prompt }).hasNothingToReview)).toEqual([
      true,
      true,
      false,
      false,
      false,
    ]);
  });

  test("the files in a prompt are those of its own diff, however git names them", () => {
    const prompt = [
      "diff --git a/quoted.js b/quoted.js\n### Combined Diff\n```diff",
      "diff --git a/a b.js b/a b.js\n@@ -1 +1 @@\n+diff --git a/added.js b/added.js",
      'diff --git "a/\\303\\251.js" "b/\\303\\251.js"',
      "\x1b[1mdiff --git src/bare.js src/bare.js\x1b[m",
      "diff --git a/old.js b/newer.js\nrename from old.js\nrename to newer.js",
      "diff --cc merged.js",
      "diff --git a/x.png b/x.png\nBinary files a/x.png and b/x.png differ\n```",
    ].join("\n");
    const withLines = ["a b.js", "é.js", "src/bare.js", "old.js", "newer.js", "merged.js"];
    expect([...shownIn(prompt)]).toEqual([
      ...withLines.map((path) => [path, true]),
      ["x.png", false],
    ]);
  });

  test("ids are stable, differ between identical findings, and change on a rerun", () => {
    const ids = (uuid) =>
      read({ uuid, output: "- High: x\n- High: x" }).findings.map(({ id }) => id);
    expect(ids("a")).toEqual(ids("a"));
    expect(new Set([...ids("a"), ...ids("b")]).size).toBe(4);
  });

  test("a huge review is truncated without losing a severity", () => {
    const output = `${"- Low: x\n".repeat(500)}${`- High: ${"word ".repeat(5000)}\n`.repeat(60)}`;
    const { findings } = read({ output });
    expect(findings).toHaveLength(51);
    expect(findings.at(-1)).toMatchObject({
      severity: "high",
      problem: expect.stringContaining("510 more"),
    });
    expect(findings[0].problem).toHaveLength(500);
  });

  test.each([
    ["./src/fee.js:12-20, in lateFee", { path: "src/fee.js", line: 12, endLine: 20 }],
    ["[a.js#L3](https://example.invalid)", { path: "a.js", line: 3 }],
    ["a.js (lines 3–4)", { path: "a.js", line: 3, endLine: 4 }],
    ["Dockerfile", { path: "Dockerfile" }],
    ["src/late fee.test.js (whole file)", { path: "src/late fee.test.js" }],
    ["the commit message", {}],
  ])("parses the location %s", (location, parsed) =>
    expect(parseLocation(location)).toEqual(parsed),
  );
});
