// What every form of `sp init` may and may not do to the user's files.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { expectError } from "../support/checks.ts";

const INIT_ALL = ["init", "--github", "--agent", "claude"];

/** Every path below a folder, with a hash of each file. Links are not followed. */
function contents(folder) {
  return readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return [entry.name, contents(path)];
    const bytes = entry.isFile() ? readFileSync(path) : "a link";
    return [entry.name, createHash("sha1").update(bytes).digest("hex")];
  });
}

function link(project, path, target) {
  mkdirSync(dirname(project.path(path)), { recursive: true });
  symlinkSync(target, project.path(path));
}

function expectRefusal(project, args, message) {
  const before = contents(project.dir);
  expectError(project.sp(...args), 1, message, "No file was changed");
  expect(contents(project.dir)).toEqual(before);
}

describe.skipIf(process.platform === "win32")("links", () => {
  test.each([
    [".prettierignore", "file"],
    [".github", "."],
    [".github/workflows", "."],
    [".github/workflows/sp-rerun.yml", "not-there-yet"],
    [".superpowers", "."],
    [".superpowers/config.yml", "not-there-yet"],
    [".superpowers/.gitattributes", "file"],
    [".superpowers/.gitignore", "file"],
    [".superpowers/action", "."],
    [".superpowers/bin/lib", "."],
    [".superpowers/bin/action.yml", "file"],
    [".superpowers/bin", "."],
    [".superpowers/agents.json", "not-there-yet"],
    [".claude/skills", "."],
  ])("%s that leads out of the project is refused, and nothing changes", (path, target) => {
    const outside = new Scenario(scratchFolder()).write({ file: "mine\n" });
    const project = Scenario.empty();
    link(project, path, outside.path(target));
    const before = contents(outside.dir);
    expectRefusal(project, INIT_ALL, "leads out of the project");
    expect(contents(outside.dir)).toEqual(before);
  });

  test("a local folder that is a link is refused", () => {
    const [project, outside] = [Scenario.empty(), scratchFolder()];
    link(project, ".superpowers/local", outside);
    expectRefusal(project, ["init"], "is a link");
    expect(contents(outside)).toEqual([]);
  });

  test.each([
    [".superpowers/bin/lib", "../../dist"],
    [".superpowers/bin/sp.cjs", "../../dist/action.cjs"],
  ])("%s that leads to the project's own files is refused", (path, target) => {
    const project = Scenario.empty({ "dist/action.cjs": "mine\n" });
    link(project, path, target);
    expectRefusal(project, INIT_ALL, "sp would overwrite that");
  });

  test("a link out of the project may be read, and one inside it is written through", () => {
    const outside = new Scenario(scratchFolder()).write({ "team.yml": "testCommand: make\n" });
    const project = Scenario.empty({ "shared-ignore": "out\n" });
    link(project, "web/.superpowers/config.yml", outside.path("team.yml"));
    link(project, "web/.prettierignore", "../shared-ignore");
    expect(project.at("web").must("init", "--github").stdout).toContain("`make`");
    expect(project.read("shared-ignore")).toBe("out\n.superpowers/\n");
  });
});

test.each([
  ".prettierignore",
  ".github/workflows/sp.yml",
  ".superpowers/config.yml",
  ".superpowers/.gitattributes",
  ".superpowers/.gitignore",
])("%s that is not UTF-8 is refused, and nothing changes", (path) => {
  const project = Scenario.empty({ [path]: Buffer.from("# café\n", "latin1") });
  expectRefusal(project, INIT_ALL, `${path} is not UTF-8`);
});

test.each([".claude", ".claude/skills", ".github"])(
  "a file called %s stops every change",
  (path) => {
    expectRefusal(Scenario.empty({ [path]: "a file" }), INIT_ALL, `${path} is not a folder`);
  },
);

test("an invalid config is refused with one line for each error", () => {
  const project = Scenario.empty({ ".superpowers/config.yml": "tdd: maybe\nenfroce: on\n" });
  expectRefusal(project, INIT_ALL, /config\.yml:1.*\n.*config\.yml:2/);
});

test("appending a line keeps a file's byte order mark and line endings", () => {
  const project = Scenario.empty({ ".prettierignore": "\uFEFFout\r\n" });
  project.must("init", "--github");
  expect(project.read(".prettierignore")).toMatch(/^\uFEFFout\r\n.superpowers\/\r\n(.*\r\n)*$/);
});

test("updating or removing a copy of sp deletes old scripts, but no file of the user's", () => {
  const project = Scenario.empty();
  project.must(...INIT_ALL);
  const mine = {
    ".superpowers/action/NOTES.md": "mine\n",
    ".superpowers/action/dist/lib/mine.cjs": "/* eslint-disable */\n",
    ".superpowers/action/dist/logo.png": Buffer.from([0x89, 0xff, 0]),
    ".superpowers/bin/lib/mine.cjs": "mine\n",
    ".superpowers/bin/skills/mine/notes.txt": "mine\n",
  };
  const oldScript = project.read(".superpowers/bin/action.cjs");
  const old = [".superpowers/action/dist/old/part.cjs", ".superpowers/bin/old/part.cjs"];
  project.write({ ...mine, ...Object.fromEntries(old.map((path) => [path, oldScript])) });
  project.must(...INIT_ALL);
  for (const path of old) expect(existsSync(project.path(dirname(path))), path).toBe(false);
  project.must("init", "--agent", "claude", "--remove");
  expect(existsSync(project.path(".superpowers/bin/action.cjs")), "the workflows use it").toBe(
    true,
  );
  project.must("init", "--agent", "claude");
  project.write({ ".github": null }).must("init", "--agent", "claude", "--remove");
  expect(readdirSync(project.path(".superpowers/bin")).sort()).toEqual(["lib", "skills"]);
  for (const [path, content] of Object.entries(mine)) {
    expect(readFileSync(project.path(path)), path).toEqual(Buffer.from(content));
  }
});
