import { expect } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";

/** Asserts that a run of sp failed with this exit code, and said each of these things on stderr. */
export function expectError(ran, code, ...texts) {
  expect(ran.code, ran.output).toBe(code);
  expect(ran.stderr).toMatch(/^sp: /m);
  expect(ran.stderr).not.toMatch(/^\s+at /m);
  for (const text of texts) expect(ran.stderr).toMatch(text);
}

export function expectPass(scenario, ...args) {
  const verdict = scenario.gate(...args);
  expect(verdict.findings.filter((finding) => finding.level === "block")).toEqual([]);
  expect(verdict.verdict).toBe("pass");
  return verdict;
}

// A project whose tests are shell scripts, for tests that do not depend on a test runner.
// tests/<name>.sh passes when src/<name>.txt contains "<name> works".

export const SUITE = 'for t in tests/*.sh; do sh "$t" || exit 1; done';
export const filler = (name) =>
  Array.from({ length: 30 }, (_, line) => `${name} line ${line}\n`).join("");

export function shellProject(config = "", files = {}) {
  const base = {
    "src/a.txt": filler("a"),
    "src/b.txt": filler("b"),
    "tests/base.sh": "test -d src\n",
  };
  return Scenario.create({ ...base, ...files }, `testCommand: '${SUITE}'\n${config}`);
}

/**
 * A plan with one task per entry. `name` selects the task's test, and the other keys are fields.
 */
export function planText(...tasks) {
  const sections = tasks.map(({ name, title = `Do ${name}`, ...fields }, index) => {
    const all = {
      Covers: "none - example",
      Verify: `sh tests/${name}.sh`,
      "Done when": "it passes",
      ...fields,
    };
    const lines = Object.entries(all).map(([key, value]) => `${key}: ${value}\n`);
    return `\n## Task ${index + 1}: ${title}\n\n${lines.join("")}`;
  });
  return (
    `# Plan: Example\n\nStatus: approved\nSpec: ` +
    `none - example\nTest command: \`${SUITE}\`\n${sections.join("")}`
  );
}

export function startPlan(scenario, ...tasks) {
  scenario.write({ "docs/plan.md": planText(...tasks) }).commit("Plan");
  scenario.must("start", "docs/plan.md");
  return scenario;
}

export const testFor = (name, file = name) => ({
  [`tests/${name}.sh`]:
    `grep -q "${name} works" "src/${file}.txt" || { ` +
    `echo "AssertionError: no ${name}"; exit 1; }\n`,
});

/** Makes a task's test pass, by adding its line to a source file. */
export function implement(scenario, name, file = name, after = 5) {
  return scenario.edit(
    `src/${file}.txt`,
    new RegExp(`(line ${after})(\\r?\\n)`),
    `$1$2${name} works$2`,
  );
}

export function redGreen(scenario, id, name, file = name, after = 5) {
  scenario.write(testFor(name, file)).must("test", id, "--expect", "fail");
  implement(scenario, name, file, after).must("test", id, "--expect", "pass");
  return scenario;
}

export function approve(scenario, id, by = "agent") {
  scenario.must("review", id, "--verdict", "approve", "--by", by);
  return scenario;
}

export function closeTask(scenario, id, ...where) {
  approve(redGreen(scenario, id, ...where), id).must("done", id);
  return scenario;
}

/** Takes a reopened task back to done. */
export function closeAgain(scenario, id) {
  scenario.must("test", id, "--expect", "pass");
  approve(scenario, id).must("done", id);
  return scenario;
}

/** Commits a change on `main`, and comes back. */
export function onMain(scenario, change) {
  const branch = scenario.git("branch", "--show-current");
  scenario.git("switch", "-q", "main");
  change(scenario);
  scenario.commit("Meanwhile on main").git("switch", "-q", branch);
  return scenario;
}

/** Builds a scenario once, and returns a new copy of it on each call. */
export function shared(build) {
  let original;
  return () => {
    original ??= build();
    return original.copy();
  };
}
