import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { shared, shellProject } from "../support/checks.ts";
import { saying } from "./hosts.ts";

const healthy = shared(() => {
  const project = shellProject();
  project.must("init", "--agent", "claude", "--github");
  return project.commit();
});
const bare = shared(() => shellProject());

/** The checks of this name. The exit code must be 1 exactly when some check failed. */
function examine(project, name) {
  const ran = project.at(".", { ROBOREV_DATA_DIR: scratchFolder() }).sp("doctor", "--json");
  const { ok, checks } = JSON.parse(ran.stdout);
  const failed = checks.some((check) => check.status === "fail");
  expect([ok, ran.code]).toEqual([!failed, Number(failed)]);
  return checks.filter((check) => check.name === name);
}

const finding = (status, message, fix) => ({ status, message: saying(message), fix: saying(fix) });
const workflow = (on, step) => ({
  ".github/workflows/ci.yaml": `on: ${on}\njobs:\n  a:\n    steps:\n      - ${step}\n`,
});

test("a project that is set up in full has no problem or warning, and is left as it was", () => {
  const project = healthy();
  const { stdout } = project.at("src").must("doctor");
  expect(stdout.match(/(?<=^ok +)\w+/gm).join(" ")).toBe(
    "git config ignore attributes ledger hooks workflow roborev",
  );
  expect(stdout).toContain("0 problems, 0 warnings.");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a part that is not set up is only a warning, with the command that sets it up", () => {
  const { stdout } = shellProject()
    .write({ ".superpowers/config.yml": "", ".superpowers/.gitattributes": "" })
    .must("doctor");
  for (const fix of ["sp config testCommand", "sp init`", "sp init --agent", "sp init --github"])
    expect(stdout).toContain(`Fix: run \`${fix}`);
});

test("a folder with no repository and no config is told about both", () => {
  const ran = new Scenario(scratchFolder()).sp("doctor");
  expect(ran).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/`git init`.*`sp init`.*2 problems/s),
  });
});

test("a missing git fails", () => {
  expect(examine(bare().at(".", { PATH: scratchFolder() }), "git")).toMatchObject([
    finding("fail", "not found", "install"),
  ]);
});

test.each([
  [
    "config",
    { ".superpowers/config.yml": "tdd: true\nenfroce: on\n" },
    finding("fail", "config.yml:2", "fix the file"),
  ],
  [
    "config",
    { ".superpowers/config.yml": "testCommand: x\nbaseBranch: trunk\n" },
    finding("fail", "trunk", "baseBranch"),
  ],
  [
    "ignore",
    { ".gitignore": ".superpowers/\n" },
    finding("fail", ".gitignore:1", "!**/.superpowers/ledger/"),
  ],
  [
    "roborev",
    { ".superpowers/config.yml": "roborev:\n  enabled: true\n" },
    finding("fail", "not running", "daemon start"),
  ],
  [
    "workflow",
    workflow("push", "run: sp gate"),
    finding("warn", "not on pull requests", "pull_request"),
  ],
  [
    "workflow",
    workflow("[pull_request_target]", "run: sp gate"),
    finding("fail", "secrets", "pull_request"),
  ],
  [
    "workflow",
    workflow("pull_request", "{ uses: a/sp@v1, with: { mode: run } }"),
    finding("warn", "no workflow", "--github"),
  ],
  [
    "workflow",
    workflow("pull_request", "{ uses: a/b@v1, with: { mode: report } }"),
    { status: "ok" },
  ],
  ["workflow", workflow("[", "run: sp gate"), finding("fail", "not a valid workflow", "--github")],
])("the %s check judges %j", (name, files, expected) => {
  expect(examine(bare().write(files), name)).toMatchObject([expected]);
});

test("a damaged ledger, and local files in git, fail their checks", () => {
  const project = bare();
  project.must("quick", "Do a");
  const [journal] = readdirSync(project.path(".superpowers/local/journal"));
  project
    .edit(`.superpowers/local/journal/${journal}`, /^/, "not an event\n")
    .git("add", "-f", ".superpowers/local");
  expect(examine(project, "ledger")).toMatchObject([finding("fail", "damaged", "restore")]);
  expect(examine(project, "ignore")).toMatchObject([
    finding("fail", "full logs", "git rm -r --cached"),
  ]);
});

test("broken hooks and a missing Action are found, and the named commands fix them", () => {
  const project = healthy();
  const again = "`sp init --agent claude`";
  project.edit(".claude/settings.json", "claude stop", "claude");
  expect(examine(project, "hooks")).toMatchObject([
    finding("warn", ".claude/settings.json", again),
  ]);
  project.write({ ".superpowers/bin/lib/core.cjs": null, ".superpowers/bin/action.yml": null });
  expect(examine(project, "hooks")).toMatchObject([finding("fail", "cannot run", again)]);
  expect(examine(project, "workflow")).toMatchObject([
    finding("fail", "missing", "`sp init --github`"),
  ]);
  project.must("init", "--agent", "claude", "--github");
  expect(project.must("doctor").stdout).toContain("0 problems, 0 warnings.");
  project.edit(".claude/settings.json", "{", '{ "disableAllHooks": true,');
  expect(examine(project, "hooks")).toMatchObject([
    finding("warn", "every hook off", "disableAllHooks"),
  ]);
  project.edit(".claude/settings.json", "{", "{{");
  expect(examine(project, "hooks")).toMatchObject([finding("fail", "not valid JSON", "fix")]);
});

test("a copy from another version of sp, with other files, is only a warning", () => {
  const project = healthy().edit(".superpowers/bin/hook.cjs", /$/, "// Older.\n");
  project.write({ ".superpowers/bin/lib": null });
  expect(examine(project, "hooks")).toMatchObject([
    finding("warn", "another version", "`sp init --agent claude`"),
  ]);
});
