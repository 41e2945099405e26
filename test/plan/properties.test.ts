import fc from "fast-check";
import { expect, test } from "vitest";
import { PLAN, plan, SPEC, spec } from "./documents.ts";

const oneOf = (...values) => fc.constantFrom(...values);
const words = fc.array(
  oneOf("loan", "*due*", "`a_b*`", "Ünï", "貸出", "x<y", "risk", "[doc](a.md)", "snake_case"),
  {
    minLength: 1,
    maxLength: 6,
  },
);
const tasks = fc.array(
  fc.record({
    words,
    verify: oneOf("npm test", "pytest -k 'a_b*' && ls **/*.py", String.raw`grep '\d' <a`),
    risk: oneOf("low", "normal", "high"),
    files: fc.subarray(["src/a.js", "lib/**/*.ts", "pkg/__init__.py"], { minLength: 1 }),
  }),
  { minLength: 1, maxLength: 3 },
);
const layout = fc.record({
  bullet: oneOf("", "- ", "* ", "+   ", "1. ", "- [ ] ", "- [x] ", "  - "),
  label: oneOf("K:", "**K:**", "**K**:", "__K:__", "*K*:"),
  quote: oneOf("", "> "),
  gap: oneOf("\n", "\n\n", "  \n"),
  space: oneOf(" ", "\n", "  ", "\u00a0"),
  emphasis: oneOf("*", "_", "**"),
  hashes: oneOf("##", "###", "####"),
  newline: oneOf("\n", "\r\n", "\r"),
  start: oneOf("", "\ufeff", "\n"),
  ticks: oneOf("", "`", "``"),
  joined: fc.boolean(),
});

function render(
  model,
  { bullet, label, quote, gap, space, emphasis, hashes, newline, start, ticks, joined },
) {
  const text = (list, between) =>
    list.join(between).replaceAll("*due*", `${emphasis}due${emphasis}`);
  const fields = (pairs) =>
    pairs
      .map(([key, value]) => `${bullet}${label.replace("K", key)} ${value}`)
      .join(joined && !bullet ? " " : gap)
      .replace(/^/gm, quote);
  const body = model.map((task, index) => [
    `${hashes} Task ${index + 1}: ${text(task.words, " ")}`,
    fields([
      ["Covers", "R1, R2, R3"],
      ["Verify", ticks + task.verify + ticks],
      ["Done when", text(task.words, space)],
      ["Risk", task.risk],
      ["Files", task.files.map((file) => ticks + file + ticks).join(`,${space}`)],
    ]),
    `Mind ${text(task.words, space)}`,
  ]);
  const header = fields([
    ["Status", "approved"],
    ["Spec", "spec.md"],
  ]);
  return start + ["# Loans", header, ...body.flat()].join("\n\n").replaceAll("\n", newline);
}

test("any two layouts of a plan read alike, and as it was meant", () => {
  fc.assert(
    fc.property(tasks, layout, layout, (model, one, other) => {
      const read = plan(render(model, one));
      expect(read.errors).toEqual([]);
      expect(read.plan.tasks).toMatchObject(
        model.map(({ verify, risk, files }) => ({ verify, risk, files })),
      );
      expect(plan(render(model, other)).plan).toEqual(read.plan);
    }),
    { seed: 1, numRuns: 80 },
  );
});

test("a damaged document gives a result or errors with line numbers, and never throws", () => {
  const scraps = oneOf(
    ..."\n\n\t *_`[]()<>|#-:\\",
    "```\n",
    "<!--",
    "-->",
    "<p>",
    "---\n",
    "R1",
    "Task 9",
    "Risk:",
    "\ud800",
  );
  const damage = fc.array(fc.tuple(fc.nat(500), fc.nat(9), scraps), { maxLength: 12 });
  const damaged = (text, edits) =>
    edits.reduce((all, [at, cut, scrap]) => all.slice(0, at) + scrap + all.slice(at + cut), text);
  fc.assert(
    fc.property(damage, (edits) => {
      for (const result of [plan(damaged(PLAN, edits)), spec(damaged(SPEC, edits))]) {
        expect((result.plan ?? result.spec ?? null) === null).toBe(result.errors.length > 0);
        for (const message of [...result.errors, ...result.warnings])
          expect(message).toMatch(/^docs\/\w+\.md:\d+: .+$/);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
