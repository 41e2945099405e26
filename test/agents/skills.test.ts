import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { HOSTS } from "../../src/agents/hosts.ts";
import { instructionsFor } from "../../src/agents/instructions.ts";
import { CATALOGUE } from "../../src/cli/catalogue.ts";
import { FLAGS } from "../../src/cli/flags.ts";
import { KEYS } from "../../src/config/keys.ts";
import { redGreen, SUITE, shellProject } from "../support/checks.ts";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const inFolder = (path) => readdirSync(new URL(`../../${path}`, import.meta.url));
const NAMES = inFolder("skills");
const filesOf = (name) => inFolder(`skills/${name}`).map((file) => `skills/${name}/${file}`);
const FILES = NAMES.flatMap(filesOf);
const wordsIn = (paths) => paths.map(read).join(" ").trim().split(/\s+/).length;

/** The code spans of a text, and the lines of its code blocks. */
function codeIn(text) {
  const fence = /^ *```.*\n([\s\S]*?)^ *```/gm;
  const lines = [...text.matchAll(fence)].flatMap(([, block]) =>
    block.split("\n").map((line) => line.trim()),
  );
  return [
    ...lines,
    ...[...text.replace(fence, "").matchAll(/`([^`\n]+)`/g)].map(([, code]) => code),
  ];
}

/** The parts of a command, or of a lone flag, that the CLI would reject. */
function mistakesIn(code) {
  const words = code
    .replace(/"[^"]*"/g, "text")
    .split(" -- ")[0]
    .split(/[\s[\]]+/);
  if (!(words[0] === "sp" && words.length > 1) && !/^--\w/.test(code)) return [];
  const entry = CATALOGUE.find(({ name }) => `${words.join(" ")} `.startsWith(`sp ${name} `));
  if (words[0] === "sp" && !entry) return [`${code}: no such command`];
  if (code.includes(" -- ") && !entry.takesCommand) return [`${code}: takes no command`];
  if (entry?.name === "config" && /^\w/.test(words[2] ?? "") && !KEYS.has(words[2]))
    return [`${code}: no such setting`];
  const flags = (entry?.flags ?? Object.keys(FLAGS)).map((key) => FLAGS[key]);
  return words.flatMap((word, index) => {
    if (!word.startsWith("--")) return [];
    const flag = flags.find(({ usage }) => usage.split(" ")[0] === word);
    if (!flag) return `${code}: no flag ${word}`;
    const values = /^\w/.test(words[index + 1] ?? "") ? words[index + 1].split("|") : [];
    return values.every((value) => flag.choices?.includes(value) ?? true)
      ? []
      : `${code}: wrong value for ${word}`;
  });
}

test("all twelve skills are there, in at most 4,000 words", () => {
  expect([...NAMES].sort().join(" ")).toBe(
    "building debugging delegating planning reviewing " +
      "roborev-checkpoint shaping shipping test-first using-sp verifying writing-skills",
  );
  expect(wordsIn(FILES)).toBeLessThanOrEqual(4000);
});

describe.each(NAMES)("the %s skill", (name) => {
  const text = read(`skills/${name}/SKILL.md`);

  test("has front matter that names it and says when to use it, and at most 600 words", () => {
    const front = parse(/^---\n([\s\S]*?)\n---\n/.exec(text)[1]);
    expect(front).toEqual({ name, description: expect.stringMatching(/^Use when [^<>]{20,300}$/) });
    expect(name).toMatch(/^[a-z0-9]+(-[a-z0-9]+)*$/);
    expect(wordsIn(filesOf(name))).toBeLessThanOrEqual(600);
  });

  test("links each of its own files and nothing else, and names only skills that exist", () => {
    const links = [...text.matchAll(/\]\(([^)]+)\)/g)].map(([, target]) =>
      posix.join("skills", name, target),
    );
    expect([...new Set([...links, `skills/${name}/SKILL.md`])].sort()).toEqual(
      filesOf(name).sort(),
    );
    expect(NAMES).toEqual(
      expect.arrayContaining([...text.matchAll(/`([\w-]+)` skill/g)].map(([, other]) => other)),
    );
  });
});

test("the command checker catches a wrong command, flag, value or setting", () => {
  const wrong = [
    "sp close 1",
    "sp done 1 --force",
    "sp test 1 --expect red",
    "--risky",
    "sp config tests",
    "sp done 1 -- x",
  ];
  expect(wrong.map((code) => mistakesIn(code).length)).toEqual(wrong.map(() => 1));
});

test("every command and flag in the skills, instructions and docs/agents.md exists", () => {
  const code = [...[...FILES, "docs/agents.md"].map(read), instructionsFor([HOSTS.other])].flatMap(
    codeIn,
  );
  expect(code.filter((span) => span.startsWith("sp ")).length).toBeGreaterThan(60);
  expect(code.flatMap(mistakesIn)).toEqual([]);
});

test("the filled-in templates pass their checks, and the reviewer's JSON is accepted", () => {
  const values = {
    "<path to the spec>": "../specs/a.md",
    "<full suite>": SUITE,
    "<command>": "sh tests/a.sh",
    "<source and test paths>": "src/a.txt, tests/a.sh",
  };
  const filled = (path) =>
    read(path).replace(/<([^>]+)>/g, (blank, words) => values[blank] ?? `Some ${words}`);
  const project = shellProject().write({
    "docs/specs/a.md": filled("skills/shaping/spec-template.md"),
    "docs/plans/a.md": filled("skills/planning/plan-template.md"),
  });
  expect(project.json("spec", "check", "docs/specs/a.md")).toEqual({ errors: [], warnings: [] });
  expect(project.json("plan", "check", "docs/plans/a.md")).toEqual({ errors: [], warnings: [] });
  for (const path of ["docs/specs/a.md", "docs/plans/a.md"])
    project.edit(path, "Status: draft", "Status: approved");
  project.must("start", "docs/plans/a.md");
  const reply = /```json[\s\S]*```/.exec(filled("skills/reviewing/reviewer-prompt.md"))[0];
  redGreen(project, 1, "a").write({ "docs/review.json": reply });
  project.must("review", 1, "--by", "agent", "--findings", "docs/review.json");
  expect(project.must("show", 1).stdout).toContain("major: Some what breaks, and when");
});
