import { createHash } from "node:crypto";
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { beforeAll, describe, expect, test } from "vitest";
import { DIST, Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { expectError, shellProject } from "../support/checks.ts";
import { testWith } from "../support/toolchains.ts";
import { HOSTS, replyOf, saying } from "./hosts.ts";

const posix = process.platform !== "win32";
const add = (project, host) => project.must("init", "--agent", host);
const remove = (project, host) => project.must("init", "--agent", host, "--remove");

function initialised(files) {
  const project = shellProject("", files);
  project.must("init");
  return project;
}

/** Every file and folder but git's and the local ones. */
function contents(project, folder = ".") {
  const paths = readdirSync(project.path(folder)).map((name) =>
    folder === "." ? name : `${folder}/${name}`,
  );
  const entries = paths
    .filter((path) => path !== ".git" && path !== ".superpowers/local")
    .flatMap((path) => {
      const stat = lstatSync(project.path(path));
      if (stat.isDirectory()) return [[path, "folder"], ...Object.entries(contents(project, path))];
      return [
        [
          path,
          stat.isFile() ? createHash("sha1").update(project.read(path)).digest("hex") : "link",
        ],
      ];
    });
  return Object.fromEntries(entries);
}

const THEIRS = {
  ".claude/settings.json":
    '{\r\n\t// ours\r\n\t"hooks": {\r\n' +
    '\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say" }] }]\r\n\t} // end\r\n}',
  ".gemini/settings.json": '\uFEFF{ "theme": "dark", "hooks": {}, }\n',
  ".cursor/hooks.json": "// nothing yet\n",
  "AGENTS.md": "# Rules\r\n\r\nBe kind.",
  ".agents/skills/writing-skills/SKILL.md": "---\nname: writing-skills\n---\nMine.\n",
  ".prettierignore": "coverage\n",
  ".gitignore": "bin/\nlib/\n",
};

describe("with every host set up in a project that has settings of its own", () => {
  const ALL = [...Object.keys(HOSTS), "opencode", "other"];
  let project;
  let before;
  let clone;

  beforeAll(() => {
    project = initialised(THEIRS);
    before = contents(project);
    for (const host of ALL) add(project, host);
    clone = project.commit().clone();
  });

  test("the settings, instructions and skills that were there are kept", () => {
    expect(project.read(".claude/settings.json")).toMatch(/\/\/ ours\r\n.*\} \/\/ end\r\n\}$/s);
    expect(project.read(".claude/settings.json")).not.toMatch(/[^\r]\n/);
    expect(
      parse(project.read(".claude/settings.json")).hooks.Stop.map(
        (entry) => entry.hooks[0].command,
      ),
    ).toEqual(["say", saying("claude stop")]);
    expect(project.read("AGENTS.md")).toMatch(/^# Rules\r\n\r\nBe kind.\r\n\r\n<!-- sp:begin -->/);
    expect(project.read(".agents/skills/writing-skills/SKILL.md")).toContain("Mine.");
    expect(project.read(".agents/skills/sp-writing-skills/SKILL.md")).toContain(
      "name: sp-writing-skills\n",
    );
    expect(project.read(".prettierignore")).toMatch(
      /^\.superpowers\/bin\/\n(.*\n)*\.agents\/skills\/using-sp\/$/m,
    );
  });

  test("nothing committed names this machine, or looks like a test file", () => {
    for (const path of [project.dir, dirname(DIST), process.execPath])
      expect(project.run("git", ["grep", "-alF", path]).stdout).toBe("");
    const names = project.git("ls-files", ".superpowers/bin").split("\n");
    expect(names.filter((name) => /[/._-]test\.cjs$|\/test-[^/]*\.cjs$/.test(name))).toEqual([]);
  });

  test("a clone whose line endings git converts is still up to date", () => {
    const converted = Scenario.empty();
    converted.git("config", "core.autocrlf", "true");
    converted.git("pull", "-q", clone.dir, "work");
    expect(converted.read(".superpowers/agents.json")).toContain("\r\n");
    expect(add(converted, "codex").stdout).toContain("Already set up");
  });

  test("a second run changes nothing, also when the clone's own copy of sp makes it", () => {
    expect(add(project, "claude").stdout).toContain("Already set up");
    const ran = clone.run(process.execPath, [
      ".superpowers/bin/sp.cjs",
      "init",
      "--agent",
      "Gemini CLI",
    ]);
    expect(ran.stdout).toContain("Already set up");
    expect([project, clone].map((each) => each.git("status", "--porcelain"))).toEqual(["", ""]);
  });

  test.skipIf(!posix).each(Object.keys(HOSTS))(
    "%s's hooks work in a clone's subfolder, and pass where sp is gone",
    (name) => {
      const host = HOSTS[name];
      const call = (scenario, event, input) => {
        const entry = parse(project.read(host.settings).trim()).hooks[host.events[event]].at(-1);
        const { command } = entry.hooks?.[0] ?? entry;
        if (event === "edit")
          expect(input.tool_name?.replace("apply_patch", "Edit") ?? input.toolName).toMatch(
            new RegExp(`^(${entry.matcher})$`),
          );
        // Cursor hands over its input in this way, for Claude Code's hooks too.
        const line = ["cursor", "claude"].includes(name)
          ? `${command} <<'END'\n${JSON.stringify(input)}\nEND`
          : command;
        const inside = scenario.at(
          "src",
          name === "claude" ? { CLAUDE_PROJECT_DIR: scenario.dir } : {},
        );
        return replyOf(
          inside.run("sh", ["-c", line], {
            input: line === command ? JSON.stringify(input) : undefined,
          }),
        );
      };
      const edit = host.edit(clone.path("src"), "../.superpowers/config.yml");
      expect(call(clone, "start", host.start(clone.dir))).toEqual(
        host.context(saying(".superpowers/bin/sp.cjs")),
      );
      expect(call(clone, "edit", edit)).toEqual(host.denied(saying("`sp config")));
      expect(call(Scenario.empty({ "src/a.txt": "" }), "edit", edit)).toBeUndefined();
    },
  );

  // On Windows, Cursor and Copilot pass Claude Code's hooks to PowerShell, with no variable set.
  const claudeEditHooks = () =>
    [clone.path(".claude/settings.json"), join(DIST, "../hooks/claude.json")].map(
      (file) => parse(readFileSync(file, "utf8").trim()).hooks.PreToolUse.at(-1).hooks[0].command,
    );

  test("Claude Code's hooks are each one simple command, as PowerShell needs", () => {
    for (const command of claudeEditHooks())
      expect(command).toMatch(/^node -e "[^"$`]+"( [\w]+| "[^"]+")+$/);
  });

  testWith("pwsh")("Claude Code's hooks work in PowerShell", () => {
    const input = JSON.stringify(HOSTS.claude.edit(clone.dir, ".superpowers/config.yml"));
    const inClone = clone.at(".", { CLAUDE_PLUGIN_ROOT: dirname(DIST) });
    for (const command of claudeEditHooks()) {
      const ran = inClone.run("pwsh", ["-NoProfile", "-Command", `$input | ${command}`], { input });
      expect(replyOf(ran)).toEqual(HOSTS.claude.denied(saying("`sp config")));
    }
  });

  test("removing one host keeps shared files, and removing all restores every byte", () => {
    const [last, ...others] = ["cursor", ...ALL.filter((host) => host !== "cursor")];
    for (const host of others) remove(project, host);
    expect(add(project, last).stdout).toContain("Already set up");
    remove(project, last);
    expect(contents(project)).toEqual(before);
    expect(remove(project, last).stdout).toContain("is not set up");
  });
});

test("`other` adds only AGENTS.md, which teaches the formats, and sp's record of it", () => {
  const project = initialised().commit();
  add(project, "other");
  expect(project.git("status", "--porcelain")).toBe("?? .superpowers/agents.json\n?? AGENTS.md");
  expect(project.read("AGENTS.md")).toContain("`sp plan check <plan>`");
});

test("a wrong host's name suggests the nearest", () => {
  expectError(shellProject().sp("init", "--agent", "gemeni"), 2, "did you mean `gemini`");
});

test.each([
  [
    "codex",
    ".codex/hooks.json",
    '{\n  "hooks": {\n    "Stop": [}\n}',
    /hooks.json:3 is not valid JSON/,
  ],
  [
    "claude",
    ".claude/settings.json",
    '{"hooks": {"Stop": "say"}}',
    /"hooks.Stop" must be a JSON array/,
  ],
  ["gemini", "GEMINI.md", Buffer.from("\uFEFFRules", "utf16le"), /save it as UTF-8/],
  ["opencode", "AGENTS.md", "<!-- sp:begin -->\nMine\n", /sp:end/],
  ["cursor", ".cursor", "a file", /\.cursor is not a folder/],
  ["other", ".superpowers/agents.json", "<<<<<<< HEAD", /agents.json is damaged/],
])(
  "setting up %s over an unusable %s says why, and changes nothing",
  (host, path, text, message) => {
    const project = initialised().write({ [path]: text });
    const before = contents(project);
    expectError(project.sp("init", "--agent", host), 1, message);
    expect(contents(project)).toEqual(before);
  },
);

test("a newer sp updates skills and hooks, and the user's edits survive update and removal", () => {
  const project = initialised();
  add(project, "claude");
  const theirs = '{ "type": "command", "command": "say" }, ';
  project.edit(".claude/skills/debugging/SKILL.md", /$/, "Ask the team.\n");
  project
    .edit(".claude/settings.json", /("Stop": \[\s*\{\s*"hooks": \[)/, `$1${theirs}`)
    .edit(".claude/settings.json", "claude stop", "claude old");
  project.write({ ".superpowers/bin/lib/old.cjs": project.read(".superpowers/bin/hook.cjs") });
  const newer = new Scenario(scratchFolder());
  cpSync(dirname(DIST), newer.dir, { recursive: true });
  newer.edit("skills/verifying/SKILL.md", /$/, "Newer.\n").write({ "skills/delegating": null });
  const ran = project.run(process.execPath, [
    join(newer.dir, "dist/sp.cjs"),
    "init",
    "--agent",
    "claude",
  ]);
  expect(ran.stdout).toContain("Kept your version of .claude/skills/debugging/SKILL.md");
  expect(project.read(".claude/skills/verifying/SKILL.md")).toContain("Newer.");
  expect(project.read(".claude/settings.json").match(/claude (old|stop)/g)).toEqual([
    "claude stop",
  ]);
  for (const gone of [".claude/skills/delegating", ".superpowers/bin/lib/old.cjs"])
    expect(existsSync(project.path(gone))).toBe(false);
  remove(project, "claude");
  expect(readdirSync(project.path(".claude/skills"))).toEqual(["debugging"]);
  expect(JSON.parse(project.read(".claude/settings.json"))).toEqual({
    hooks: { Stop: [{ hooks: [{ type: "command", command: "say" }] }] },
  });
});

test.skipIf(!posix)("hosts share files that a link joins, and links and modes are kept", () => {
  const project = initialised({
    "AGENTS.md": "Mine\n",
    ".agents/skills/.keep": "",
    ".claude/settings.json": "{}",
  });
  symlinkSync("../.agents/skills", project.path(".claude/skills"));
  symlinkSync("AGENTS.md", project.path("GEMINI.md"));
  chmodSync(project.path(".claude/settings.json"), 0o600);
  const before = contents(project);
  for (const host of ["claude", "gemini", "other"]) add(project, host);
  remove(project, "gemini");
  expect(project.read(".claude/skills/using-sp/SKILL.md")).toContain("name: using-sp");
  expect(project.read("GEMINI.md").match(/sp:begin/g)).toHaveLength(1);
  for (const host of ["claude", "other"]) remove(project, host);
  expect(contents(project)).toEqual(before);
  expect(statSync(project.path(".claude/settings.json")).mode & 0o777).toBe(0o600);
});

test.skipIf(!posix)("settings that a link puts outside the project are not written", () => {
  const [project, outside] = [shellProject(), scratchFolder()];
  symlinkSync(outside, project.path(".codex"));
  expectError(project.sp("init", "--agent", "codex"), 1, "leads out of the project");
  expect(readdirSync(outside)).toEqual([]);
});

test.skipIf(!posix)("the hooks of a monorepo's package work, whatever its folder is called", () => {
  const folder = "packages/it's $HOME é";
  const project = Scenario.empty({ [`${folder}/src/a.txt`]: "" }).at(folder);
  add(project, "codex");
  const { command } = JSON.parse(project.read(".codex/hooks.json")).hooks.SessionStart[0].hooks[0];
  const reply = replyOf(project.at("src").run("sh", ["-c", command], { input: "{}" }));
  const [, sp] = /`(node [^`]+)`/.exec(reply.hookSpecificOutput.additionalContext);
  expect(project.run("sh", ["-c", `${sp} status`]).stdout).toContain("There is no work");
});
