import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import {
  approve,
  closeAgain,
  closeTask,
  expectError,
  expectPass,
  filler,
  implement,
  onMain,
  planText,
  redGreen,
  SUITE,
  shared,
  shellProject,
  startPlan,
  testFor,
} from "../support/checks.ts";

const planned = shared(() =>
  startPlan(
    shellProject(),
    { name: "a", Files: "src/a.txt, tests/a.sh" },
    { name: "b", Files: "src/b.txt, tests/b.sh" },
  ),
);
const finished = shared(() => closeTask(closeTask(planned(), 1, "a").commit(), 2, "b").finish());
const elsewhere = (main) =>
  main.edit("src/a.txt", "a line 0\n", "new\nlines\n").edit("src/a.txt", "line 28", "28");

function quick(scenario, name, ...flags) {
  scenario.must("quick", `Do ${name}`, "--risk", "normal", ...flags);
  return scenario;
}

test(
  "commits may come before or after done, several to a task and not next to each other, in " +
    "one file",
  () => {
    const scenario = planned().write(testFor("a", "a")).commit("Test a");
    scenario.must("test", 1, "--expect", "fail");
    scenario.write({ "README.md": "unrelated" }).commit("Docs");
    implement(scenario, "a").must("test", 1, "--expect", "pass");
    approve(scenario.commit("Code a"), 1).must("done", 1);
    const verdict = expectPass(closeTask(scenario, 2, "b", "a", 20).finish().clone());
    expect(verdict.tasks.map((task) => [task.files.source, task.unlisted])).toEqual([
      [["src/a.txt"], []],
      [["src/a.txt"], ["src/a.txt"]],
    ]);
  },
);

test.each([
  ["an amend", (s) => s.git("commit", "-q", "--amend", "-m", "Better words")],
  ["a squash", (s) => s.git("reset", "-q", "--soft", "main") + s.commit("All in one")],
  [
    "a rebase onto a base that changed the same file elsewhere",
    (s) => onMain(s, elsewhere).git("rebase", "-q", "main"),
  ],
  ["merging such a base in", (s) => onMain(s, elsewhere).git("merge", "-q", "--no-edit", "main")],
  ["a base that moves on alone", (s) => onMain(s, elsewhere)],
  [
    "a base that made the same change",
    (s) => onMain(s, (main) => implement(main, "a")).git("rebase", "-q", "main"),
  ],
])("evidence survives %s", (_, habit) => {
  const scenario = finished();
  habit(scenario);
  expect(expectPass(scenario.clone()).findings.map((finding) => finding.rule)).not.toContain(
    "stale-review",
  );
});

test(
  "evidence survives a base that renames the file, and one that edits a file that the " +
    "work renames",
  () => {
    const scenario = quick(
      shellProject("", { "src/c.txt": filler("c") }),
      "moves",
      "--no-tdd",
      "a refactor",
    );
    scenario.git("mv", "src/b.txt", "src/moved.txt");
    closeAgain(scenario.edit("src/c.txt", "line 5", "five"), 1).finish();
    onMain(scenario, (main) =>
      main.edit("src/b.txt", "line 5", "five").git("mv", "src/c.txt", "src/d.txt"),
    ).git("rebase", "-q", "main");
    expectPass(scenario);
  },
);

test("a rebase, a stash and a hard reset in mid-task lose no evidence", () => {
  const scenario = approve(redGreen(planned(), 1, "a"), 1).commit();
  onMain(scenario, elsewhere).git("rebase", "-q", "main");
  scenario.must("done", 1);
  scenario.git("stash", "-qu");
  scenario.git("reset", "-q", "--hard");
  expectPass(closeTask(scenario, 2, "b").finish());
});

test("a branch stacked on another passes against it, and against main once that has merged", () => {
  const scenario = finished();
  scenario.git("switch", "-qc", "upper");
  closeTask(quick(scenario, "c", "--base", "work"), 1, "c", "a", 20).finish();
  expect(expectPass(scenario, "--base", "work").tasks).toHaveLength(1);
  expect(expectPass(scenario).tasks).toHaveLength(3);
  onMain(scenario, (main) => main.git("merge", "-q", "--squash", "work") + elsewhere(main)).git(
    "rebase",
    "-q",
    "--onto",
    "main",
    "work",
  );
  expect(expectPass(scenario).tasks).toHaveLength(1);
});

test("a hotfix on another branch in mid-task leaves both pieces of work whole", () => {
  const scenario = closeTask(planned(), 1, "a");
  scenario.write(testFor("b")).must("test", 2, "--expect", "fail");
  scenario.git("add", "src", "tests");
  scenario.git("stash", "-q");
  scenario.git("switch", "-qc", "hotfix", "main");
  expect(scenario.json("status").state).toBeNull();
  closeTask(quick(scenario, "c"), 1, "c", "b", 20).must("finish");
  scenario.git("add", "src", "tests", `.superpowers/ledger/${scenario.json("status").state.id}`);
  scenario.git("commit", "-qm", "Hotfix");
  expectPass(scenario);
  scenario.git("switch", "-q", "work");
  scenario.git("stash", "pop", "-q");
  expectPass(closeAgain(implement(scenario, "b"), 2).finish());
});

test("work follows its author to a new or renamed branch, but not to a hotfix", () => {
  const scenario = shellProject();
  scenario.git("switch", "-q", "main");
  startPlan(scenario, { name: "a" }).git("switch", "-qc", "hotfix");
  quick(scenario, "c").git("switch", "-qc", "feature", "main");
  scenario.write(testFor("a")).must("test", 1, "--expect", "fail");
  scenario.git("branch", "-m", "renamed");
  expectPass(closeAgain(implement(scenario, "a"), 1).finish());
  scenario.git("switch", "-q", "main");
  expect(scenario.json("status").state).toBeNull();
});

test("commits on the base branch itself still need their red", () => {
  const scenario = shellProject();
  scenario.git("switch", "-q", "main");
  implement(quick(scenario, "a").write(testFor("a")), "a")
    .commit()
    .must("test", 1, "--expect", "pass");
  expectError(scenario.sp("done", 1), 1, "no failing run");
  expectError(scenario.sp("quick", "More"), 1, "you are on main");
});

test("a colleague finishes the branch from a fresh clone", () => {
  const colleague = closeTask(planned(), 1, "a").commit().clone();
  expect(colleague.json("next").task.id).toBe(2);
  expectPass(closeTask(colleague, 2, "b").finish());
});

test("two worktrees, one nested in the checkout, take a task each and merge by union", () => {
  const scenario = planned();
  scenario.git("worktree", "add", "-q", "-b", "helper", "nested");
  closeTask(scenario.at("nested"), 2, "b").commit();
  closeTask(scenario, 1, "a").git("worktree", "remove", "nested");
  scenario.commit().git("merge", "-q", "--no-edit", "helper");
  expect(scenario.ledgers()).toHaveLength(1);
  expect(expectPass(scenario.finish()).tasks.map((task) => task.files.source)).toEqual([
    ["src/a.txt"],
    ["src/b.txt"],
  ]);
});

test("two sub-agents work on two tasks in one tree", () => {
  const scenario = planned().write({ ...testFor("a"), ...testFor("b") });
  for (const id of [1, 2]) scenario.must("test", id, "--expect", "fail");
  implement(scenario, "a").must("test", 1, "--expect", "pass");
  closeAgain(implement(approve(scenario, 1), "b"), 2).must("done", 1);
  expect(expectPass(scenario.finish()).tasks.map((task) => task.files.source)).toEqual([
    ["src/a.txt"],
    ["src/b.txt"],
  ]);
});

test("two branches that both merge do not conflict", () => {
  const scenario = finished();
  scenario.git("switch", "-qc", "other", "main");
  closeTask(quick(scenario, "c"), 1, "c", "a", 20).finish();
  onMain(scenario, (main) => main.git("merge", "-q", "work"));
  expectPass(scenario);
  scenario.git("merge", "-q", "--no-edit", "main");
  expect(expectPass(scenario).tasks).toHaveLength(1);
});

test.each([
  ["a docs change", { "README.md": "words", "docs/picture.png": "\0" }],
  [
    "a bot's dependency bump",
    { "package.json": "{}", "package-lock.json": "{}", ".github/workflows/ci.yml": "" },
  ],
])("%s needs no ledger, and the suite still runs", (_, files) => {
  const verdict = expectPass(shellProject().write(files).commit());
  expect([verdict.findings, verdict.runs.map((run) => run.command)]).toEqual([[], [SUITE]]);
});

test("a tests-only change needs no red", () => {
  expectPass(
    closeAgain(
      quick(shellProject(), "tests").write({ "tests/more.sh": "test -f src/a.txt" }),
      1,
    ).finish(),
  );
});

test("renamed, deleted and binary files, and odd names, are claimed like any other", () => {
  const odd = {
    "src/größe 1.txt": "x",
    "src/table.bin": Buffer.from([0, 1, 2]),
    ["__proto__"]: "x",
    "src/[id] -x.txt": "x",
  };
  const scenario = quick(shellProject("", { "src/old.txt": "old" }), "a").write({
    ...odd,
    "src/old.txt": null,
  });
  scenario.git("mv", "src/b.txt", "src/b2.txt");
  const [task] = expectPass(closeTask(scenario, 1, "a").finish()).tasks;
  expect(task.files.source.sort()).toEqual(
    [...Object.keys(odd), "src/a.txt", "src/b.txt", "src/b2.txt", "src/old.txt"].sort(),
  );
  expect(
    scenario
      .write({ "src/table.bin": Buffer.from([0, 1, 3]) })
      .commit()
      .gate().blocks,
  ).toEqual(["stale-review"]);
});

test("formatting after closing is a note at low risk, and otherwise is easy to fix", () => {
  const low = shellProject();
  low.must("quick", "Do a");
  closeTask(low, 1, "a").finish().edit("src/a.txt", "a works", "a works  ").commit();
  expect(expectPass(low).findings).toMatchObject([{ rule: "stale-review", level: "note" }]);
  const reviewed = finished().edit("src/a.txt", "a works", "a works  ").commit();
  expect(reviewed.gate().findings).toMatchObject([
    { rule: "stale-review", level: "block", task: 1, path: "src/a.txt" },
  ]);
  reviewed.must("reopen", 1);
  expectPass(closeAgain(reviewed, 1).finish());
});

test("a package in a monorepo is its own project, also from a subfolder", () => {
  const files = {
    ".superpowers/config.yml": `testCommand: '${SUITE}'`,
    "src/a.txt": filler("a"),
    "tests/base.sh": "true",
  };
  const repo = Scenario.empty({ "other/x.js": "" });
  const pkg = repo.at("packages/ü b").write(files);
  repo.commit().git("switch", "-qc", "work");
  pkg
    .write({ "docs/plan.md": planText({ name: "a" }) })
    .at("docs")
    .must("start", "plan.md");
  repo.write({ "other/x.js": "not this project's" });
  expect(expectPass(closeTask(pkg, 1, "a").finish().at("src")).tasks[0].files.source).toEqual([
    "src/a.txt",
  ]);
});

test("an author's core.autocrlf and diff settings make no difference to the gate", () => {
  const scenario = shellProject("", { ".gitattributes": "*.sh eol=lf\n" });
  const settings = {
    "core.autocrlf": true,
    "diff.algorithm": "patience",
    "diff.context": 9,
    "diff.noprefix": true,
    "diff.renames": false,
  };
  for (const [key, value] of Object.entries(settings)) scenario.git("config", key, String(value));
  scenario.write({ src: null }).git("checkout", "src");
  expect(scenario.read("src/a.txt")).toContain("\r\n");
  const clone = closeTask(quick(scenario, "a"), 1, "a").finish().clone();
  onMain(clone, elsewhere).git("rebase", "-q", "main");
  expect(expectPass(clone).findings).toEqual([]);
});

test("a task is done in a repository with no commit yet", () => {
  const scenario = Scenario.empty({ "src/a.txt": filler("a") });
  scenario.must("init");
  closeTask(quick(scenario, "a", "--test-cmd", "sh tests/a.sh"), 1, "a").must("finish");
  expectError(scenario.sp("gate"), 2, "commit your work");
});

test("work that is set aside and undone leaves nothing to answer for", () => {
  const scenario = closeTask(planned(), 1, "a").commit().write({ "tests/a.sh": null });
  scenario.git("checkout", "main", "src");
  closeTask(quick(scenario, "b", "--force", "--reason", "a wrong turn"), 1, "b").finish();
  expect(expectPass(scenario).tasks).toMatchObject([{ files: { source: ["src/b.txt"] } }]);
});

test("a task waits for a merge to be committed, and does not claim what it brings in", () => {
  const scenario = onMain(redGreen(planned(), 1, "a").commit(), (main) =>
    main.write({ "src/theirs.txt": "x" }),
  );
  scenario.git("merge", "-q", "--no-commit", "main");
  expectError(scenario.sp("done", 1), 1, "a merge is under way");
  expect(approve(scenario.commit(), 1).must("done", 1).stdout).toContain(
    "claims src/a.txt and tests/a.sh.",
  );
});

test("a base given as HEAD stays where it was, and a command's own folder is not committed", () => {
  const scenario = shellProject();
  quick(
    scenario,
    "a",
    "--base",
    "HEAD",
    "--test-cmd",
    `cd ${scenario.dir} && sh ${scenario.dir}/tests/a.sh`,
  );
  expect(scenario.json("show", 1).task.verify).toBe("cd . && sh ./tests/a.sh");
  expectError(implement(scenario, "a").commit().sp("done", 1), 1, "no failing run");
});

test.runIf(process.platform !== "win32")(
  "a folder that becomes a link, and a submodule, are changes like any other",
  () => {
    const scenario = quick(shellProject("", { "lib/x.txt": "x" }), "links").write({ lib: null });
    symlinkSync("src", scenario.path("lib"));
    scenario.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      "-q",
      shellProject().dir,
      "sub",
    );
    expect(scenario.must("diff", 1).stdout).toMatch(/deleted file.*Subproject commit/s);
  },
);
