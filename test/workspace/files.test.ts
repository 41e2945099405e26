import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DIST, Scenario, scratchFolder } from "../../examples/scenario.mjs";
import {
  closeTask,
  expectError,
  expectPass,
  shared,
  shellProject,
  startPlan,
} from "../support/checks.ts";

const posix = process.platform !== "win32";
const CONFIG = ".superpowers/config.yml";
const LOCAL = ".superpowers/local";
const planned = shared(() => startPlan(shellProject(), { name: "a" }, { name: "b" }));
const latin1 = (text) => Buffer.from(text, "latin1");
const modeOf = (file) => statSync(file).mode & 0o777;
const outsideFolder = (files = {}) => new Scenario(scratchFolder()).write(files);
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => lstatSync(join(folder, name)).isFile());

function link(scenario, path, target) {
  symlinkSync(target, scenario.write({ [path]: null }).path(path));
  return scenario;
}

/** Runs a shell line in which "$@" is sp. */
const inShell = (scenario, line) =>
  scenario.run("sh", ["-c", line, "sh", process.execPath, join(DIST, "sp.cjs")]);

describe.runIf(posix)("the local folder", () => {
  test("is private, also when an earlier version left it open", () => {
    const project = planned().write({ "deploy.key": "made-up key\n" });
    project.write({ [LOCAL]: null }).must("start", "docs/plan.md");
    expect(modeOf(project.path(LOCAL))).toBe(0o700);
    chmodSync(project.path(LOCAL), 0o755);
    project.must("ready");
    expect(modeOf(project.path(LOCAL))).toBe(0o700);
  });

  test.each([
    ["deleted", { "deploy.key": null }],
    ["git-ignored", { ".git/info/exclude": "deploy.key\n" }],
  ])("keeps no version of an uncommitted file once it is %s", (_, change) => {
    const project = planned();
    const copies = ["first made-up key\n", "second made-up key\n"].map((text) => {
      project.write({ "deploy.key": text }).must("status");
      return project.git("hash-object", "deploy.key").replace(/^../, "$&/");
    });
    const kept = () => filesIn(project.path(LOCAL, "copies"));
    expect(kept()).toEqual(expect.arrayContaining(copies));
    project.write(change).must("status");
    expect(kept()).toEqual(["sources"]);
  });

  test("keeps the uncommitted version that a closed task left, for the next task's diff", () => {
    const project = closeTask(closeTask(planned(), 1, "a"), 2, "b", "a", 20);
    const { stdout } = project.must("diff", 2);
    expect(stdout).toContain("+b works");
    expect(stdout).not.toContain("+a works");
  });

  test("loses the copies that version 0.1.0 kept", () => {
    const project = shellProject().write({ [`${LOCAL}/objects/ab/cdef`]: "made-up key" });
    project.must("status");
    expect(existsSync(project.path(LOCAL, "objects"))).toBe(false);
  });

  test.each([LOCAL, `${LOCAL}/logs`, `${LOCAL}/cache`, `${LOCAL}/copies`, `${LOCAL}/journal`])(
    "is neither written nor swept through a link at %s",
    (path) => {
      const old = ["old.txt", "logs/old.txt", "cache/old.txt", "ab/old.txt"];
      const outside = outsideFolder(Object.fromEntries(old.map((name) => [name, "mine"])));
      for (const name of old) utimesSync(outside.path(name), 1, 1);
      const project = link(shellProject().write({ "src/new.txt": "new" }), path, outside.dir);
      expectError(project.sp("quick", "Do a"), 1, "is a link", "remove it");
      expect(filesIn(outside.dir).sort()).toEqual(old.sort());
    },
  );

  test("does not append to a journal through a link", () => {
    const project = planned();
    const journal = `${LOCAL}/journal/${project.json("status").state.id}.jsonl`;
    const before = project.read(journal);
    const outside = outsideFolder({ journal: before });
    link(project, journal, outside.path("journal")).must("next");
    expect(outside.read("journal")).toBe(before);
    expect(project.json("show", 1).task.status).toBe("active");
  });
});

describe.runIf(posix)("writing a user's file", () => {
  test("goes through a link inside the project, and keeps the mode", () => {
    const project = link(shellProject("", { "team.yml": "tdd: true\n" }), CONFIG, "../team.yml");
    chmodSync(project.path("team.yml"), 0o640);
    project.must("config", "tdd", "false");
    expect(lstatSync(project.path(CONFIG)).isSymbolicLink()).toBe(true);
    expect(project.read("team.yml")).toBe("tdd: false\n");
    expect(modeOf(project.path("team.yml"))).toBe(0o640);
  });

  test.each([
    [CONFIG, "config.yml"],
    [".superpowers", "."],
  ])("is refused when %s is a link out of the project", (path, target) => {
    const outside = outsideFolder({ "config.yml": "tdd: true\n" });
    const project = link(shellProject(), path, outside.path(target));
    expectError(project.sp("config", "tdd", "false"), 1, "leads out of the project");
    expect(readdirSync(outside.dir)).toEqual(["config.yml"]);
    expect(outside.read("config.yml")).toBe("tdd: true\n");
  });

  test.each(["outside", ".git"])("a ledger folder that links to %s records nothing", (where) => {
    const project = planned();
    const target = where === ".git" ? project.path(".git/refs/tags") : scratchFolder();
    link(project, ".superpowers/ledger", target);
    expectError(project.sp("rule", 1, "--defer", "later"), 1, "leads out of the project");
    expect(readdirSync(target)).toEqual([]);
    expect(project.json("show", 1).task.status).toBe("pending");
  });

  test("a report is not written through a link out of the project", () => {
    const project = closeTask(closeTask(planned(), 1, "a"), 2, "b");
    const outside = outsideFolder({ "notes.md": "mine" });
    const report = project.ledgers()[0].replace("events.jsonl", "report.md");
    link(project, report, outside.path("notes.md"));
    expectError(project.sp("finish"), 1, "leads out of the project");
    expect(outside.read("notes.md")).toBe("mine");
    project.write({ [report]: null }).must("finish");
    expect(project.read(report)).toContain("Do a");
  });
});

describe("bytes that are not UTF-8", () => {
  test("in a config are refused, and left as they are", () => {
    const text = latin1("testCommand: sh caf\xe9.sh\n");
    const project = shellProject().write({ [CONFIG]: text });
    const blob = project.git("hash-object", CONFIG);
    for (const args of [["config", "tdd", "false"], ["status"], ["init"]]) {
      expectError(project.sp(...args), 1, "config.yml is not UTF-8", "save it as UTF-8");
    }
    expect(project.git("hash-object", CONFIG)).toBe(blob);
  });

  test("in the base branch's config do not block the pull request that converts it", () => {
    const config = "testCommand: 'true' # caf\xe9\n";
    const project = Scenario.create({ [CONFIG]: latin1(config) });
    expectPass(project.write({ [CONFIG]: config }).commit());
  });

  test("in a plan or findings file are refused, and in the current plan count as drift", () => {
    const project = planned().write({ "found.json": latin1('[{"issue":"caf\xe9"}]') });
    expectError(project.sp("review", 1, "--findings", "found.json"), 1, "found.json is not UTF-8");
    project.write({ "docs/plan.md": latin1(`${project.read("docs/plan.md")}\ncaf\xe9\n`) });
    expectError(project.sp("plan", "check", "docs/plan.md"), 1, "docs/plan.md is not UTF-8");
    expect(project.must("status").stdout).toContain("docs/plan.md is not UTF-8");
  });

  test("in a file that is only searched for a test command stop nothing", () => {
    const project = Scenario.empty({ Makefile: latin1("# caf\xe9\ntest:\n\ttrue\n") });
    project.must("init");
    expect(project.read(CONFIG)).toContain("make test");
  });
});

describe.runIf(posix)("input over the size limit", () => {
  const LIMIT = "over the limit of 16 MB";

  test.each([
    ["docs/big.md", ["plan", "check", "docs/big.md"]],
    ["docs/big.md", ["spec", "check", "docs/big.md"]],
    ["docs/big.md", ["plan", "import", "docs/big.md"]],
    ["docs/big.md", ["review", 1, "--findings", "docs/big.md"]],
    ["docs/plan.md", ["sync"]],
    [CONFIG, ["status"]],
    [CONFIG, ["config", "tdd", "false"]],
  ])("a 3 GB %s is refused by %j", (path, args) => {
    const project = planned().write({ [path]: "" });
    truncateSync(project.path(path), 3 * 2 ** 30);
    expectError(project.sp(...args), 1, LIMIT);
  });

  test.each([
    '"$@" plan check /dev/zero',
    '"$@" review 1 --findings - < /dev/zero',
    'yes | "$@" review 1 --findings /dev/stdin',
    `ln -sf /dev/zero ${CONFIG} && "$@" status`,
  ])("endless input is refused: %s", (line) => {
    expectError(inShell(planned(), line), 1, LIMIT);
  });

  test("a slow pipe is read to its end, and a named pipe with no writer does not hang", () => {
    const project = planned();
    const slow = '(echo [; sleep 0.5; echo ]) | "$@" review 1 --verdict approve --findings';
    for (const name of ["-", "/dev/stdin"])
      expect(inShell(project, `${slow} ${name}`).code).toBe(0);
    expect(inShell(project, 'mkfifo pipe && "$@" plan check pipe').output).toContain("empty");
  });

  test("the gate blocks a committed plan that is too large", () => {
    const project = closeTask(closeTask(planned(), 1, "a"), 2, "b").finish();
    truncateSync(project.path("docs/plan.md"), 17 * 2 ** 20);
    const { verdict, findings } = project.commit().gate();
    expect(verdict).not.toBe("pass");
    expect(JSON.stringify(findings)).toContain(LIMIT);
  });
});
