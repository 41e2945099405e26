import { symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { refusal } from "../agents/hosts.ts";
import { closeTask, shared, shellProject, startPlan } from "../support/checks.ts";

const posix = process.platform !== "win32";
const planned = shared(() => startPlan(shellProject(), { name: "a" }, { name: "b" }));

/** Asserts that `sp diff 1` is the same with the caches as without them, and returns it. */
function diffOf(project) {
  const { stdout } = project.must("diff", 1);
  const uncached = project.copy().write({ ".superpowers/local/cache": null });
  expect(stdout).toBe(uncached.must("diff", 1).stdout);
  return stdout;
}

test.runIf(posix)("an edit to the target of a linked config is seen by commands and hooks", () => {
  const project = shellProject("", { "team.yml": "enforce: off\n" });
  const config = ".superpowers/config.yml";
  symlinkSync("../team.yml", project.write({ [config]: null }).path(config));
  expect(refusal(project, "src/a.txt")).toBeUndefined();
  project.must("status");
  project.write({ "team.yml": "enforce: on\ntestCommand: echo new command\n" });
  expect(refusal(project, "src/a.txt")).toContain("no unfinished work");
  project.must("quick", "Do a");
  expect(project.json("show", 1).task.verify).toBe("echo new command");
});

test("an edit that keeps a file's size and modification time is seen", () => {
  const project = planned();
  const save = (path, text) => utimesSync(project.write({ [path]: text }).path(path), 1e9, 1e9);
  const plan = project.read("docs/plan.md");
  save("docs/plan.md", plan);
  save("src/new.txt", "one\n");
  expect(project.must("status").stdout).not.toContain("Drift");
  expect(diffOf(project)).toContain("+one");
  save("src/new.txt", "two\n");
  expect(diffOf(project)).toContain("+two");
  save("docs/plan.md", plan.replace("Do a", "Do c"));
  expect(project.must("status").stdout).toContain("Drift");
});

test.each([
  ["branch", "main", ["branch", "-f", "main"]],
  ["tag", "start", ["tag", "-f", "start"]],
])("a base %s that moves is followed", (_, base, move) => {
  const project = shellProject(`baseBranch: ${base}\n`);
  project.git("tag", "start");
  project.must("quick", "Do a");
  expect(diffOf(project.write({ "src/new.txt": "new\n" }).commit())).toContain("+new");
  project.git(...move);
  expect(diffOf(project)).toBe("");
});

test("a change to the repository's line-ending setting is seen", () => {
  const project = planned().write({ "src/new.txt": "new\r\n" });
  expect(diffOf(project)).toContain("+new\r\n");
  project.git("config", "core.autocrlf", "input");
  expect(diffOf(project)).toContain("+new\n");
});

test("a file that is ignored and then no longer ignored is copied again", () => {
  const project = planned().write({ "src/new.txt": "new\n" });
  for (const rule of ["", "new.txt\n", ""]) {
    expect(diffOf(project.write({ ".git/info/exclude": rule })).includes("+new")).toBe(!rule);
  }
});

test("a closed task's evidence is shown, although the cache leaves it out", () => {
  const project = closeTask(planned(), 1, "a");
  project.must("status");
  expect(project.json("show", 1).task.runs).toHaveLength(2);
  project.must("reopen", 1);
  expect(project.json("next").task.runs).toHaveLength(2);
});

test("the edit hook notices that the journal was deleted", () => {
  const project = shellProject("enforce: on\n");
  project.must("quick", "Do a");
  expect(refusal(project, "src/a.txt")).toBeUndefined();
  project.write({ ".superpowers/local/journal": null });
  expect(refusal(project, "src/a.txt")).toContain("no unfinished work");
});
