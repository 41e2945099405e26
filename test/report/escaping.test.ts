import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";
import { expect, test } from "vitest";
import { code, fence, text } from "../../src/report/markdown.ts";
import { renderVerdict } from "../../src/report/verdict.ts";
import { changedFunction, finding, task, verdictOf } from "./verdicts.ts";

const PIECES = [
  ...[
    "@octocat",
    "#12",
    "GH-12",
    "acme/library#3",
    "https://example.com",
    "www.example.com",
    "a@example.com",
    ":tada:",
  ],
  ...[
    "[a](b)",
    "![a](b)",
    "<img src=x>",
    "</details>",
    "<!--",
    "&commat;x",
    "*",
    "_",
    "~~",
    "$",
    "|",
    "\\",
    "`",
    "```",
  ],
  ...[
    "\n",
    "\r",
    "\n\n# ",
    "# ",
    "- ",
    "+ ",
    "1. ",
    "> ",
    "---",
    "    ",
    " ",
    "a",
    "!",
    "\x1b[31m",
    "\u202e",
  ],
];
const hostile = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join(""));
const nodes = (node, depth = 0) => [
  { ...node, depth },
  ...(node.children ?? []).flatMap((child) => nodes(child, depth + 1)),
];

function reportWith(words) {
  const files = { source: [words], test: [], support: [] };
  const tasks = [
    task(1, { title: words, verify: words, ownTests: [words], proofNote: words, files }),
  ];
  const said = { message: words, fix: words, path: "src/fee.js", details: [words] };
  const verdict = verdictOf(
    tasks,
    [finding("block", "unfinished", said), finding("warn", "exception", said)],
    {
      base: { name: words },
      functions: ["unasserted", "unreached", "not-checked"].map((status, line) =>
        changedFunction(words, status, {
          path: words,
          line,
          reason: words,
          survivors: [{ line, from: words, to: words }],
        }),
      ),
      override: { by: "maintainer", reason: words },
      roborev: {
        standing: "verified",
        summary: words,
        findings: [
          {
            id: "f-a",
            job: 1,
            blocking: true,
            severity: "high",
            state: "waived",
            problem: words,
            location: words,
            reason: words,
          },
        ],
      },
      works: [{ id: "w", title: words, requirements: [{ id: "R1", text: words }] }],
    },
  );
  return renderVerdict(verdict, {
    limit: 64_000,
    fileUrl: () => "https://github.com/acme/library/blob/c0ffee1/a.js",
  });
}

/** All of a report's structure except plain text and code spans. */
function shapeOf(report) {
  const all = nodes(fromMarkdown(report));
  return {
    marks: all
      .filter(({ type }) => type !== "text" && type !== "inlineCode")
      .map(({ type, value, depth }) => `${depth} ${type === "html" ? value : type}`),
    cells: report.match(/^\| .*/gm).map((row) => row.replace(/\\./g, "").split("|").length),
    linked: all.filter(
      ({ type, value }) => type === "text" && /@\w|#\d|GH-\d|:\/\/|www\.|:tada:/.test(value),
    ),
  };
}

test("a user's text cannot add a link, mention, reference, tag, cell or block to a report", () => {
  const plain = shapeOf(reportWith("words"));
  const property = fc.property(hostile, (words) => {
    // Markdown's emphasis depends on the neighbouring characters, so end the text with a letter.
    expect(shapeOf(reportWith(`${words}z`))).toEqual(plain);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("escaped text reads as it was written", () => {
  const property = fc.property(hostile, (words) => {
    const shown = textOf(fromMarkdown(text(words))).replaceAll("\u200b", "");
    expect(shown).toBe(
      words
        .replaceAll("\x1b[31m", "")
        .replace(/[\r\u202e]/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a code delimiter stays under the 80 backticks that GitHub's parser accepts", () => {
  const ticks = "`".repeat(300);
  expect(`${code(ticks)} ${fence([ticks])}`).not.toContain("`".repeat(80));
});
