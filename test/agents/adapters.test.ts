import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { DIST, scratchFolder } from "../../examples/scenario.mjs";
import { shellProject } from "../support/checks.ts";
import { HOSTS, hook, patchOf, replyOf, saying } from "./hosts.ts";

const LEDGER = ".superpowers/ledger/w/events.jsonl";
const GUARD = saying("only sp writes the ledger");
let project;
let dir;

beforeAll(() => {
  project = shellProject("enforce: on\n");
  project.must("quick", "Mend the fee");
  dir = project.dir;
});

describe.each(Object.entries(HOSTS))("%s", (name, host) => {
  // The hook's own folder must not matter when the input names one.
  const call = (event, input) => hook(project.at(".."), name, event, input);

  test("is told the state of the work", () => {
    expect(call("start", host.start(dir))).toEqual(
      host.context(saying('Task 1 "Mend the fee": no run yet')),
    );
  });

  test("may edit code and read the ledger, but not edit the ledger", () => {
    expect(call("edit", host.edit(dir, "src/a.txt"))).toEqual(host.allowed);
    expect(call("edit", host.read(dir, LEDGER))).toEqual(host.allowed);
    expect(call("edit", host.edit(dir, project.path(LEDGER)))).toEqual(host.denied(GUARD));
  });

  test("is sent back once when a task is not passing", () => {
    expect(call("stop", host.stop(dir, false))).toEqual(
      host.held(saying("`sp test 1 --expect pass`")),
    );
    expect(call("stop", host.stop(dir, true))).toBeUndefined();
  });

  test("may continue when its input is corrupt", () => {
    for (const input of [
      '{"tool_name": "Wri',
      { tool_name: "Write", toolName: 1, tool_input: { file_path: [] }, cwd: 7 },
    ])
      expect(hook(project, name, "edit", input)).toEqual(host.allowed);
  });
});

test("input that is not an object counts as empty, and a byte order mark is skipped", () => {
  for (const input of ["", "null", "\0\u00ff"])
    expect(hook(project, "claude", "start", input)).toEqual(
      HOSTS.claude.context(saying("Mend the fee")),
    );
  const marked = `\uFEFF${JSON.stringify(HOSTS.cursor.edit(dir, LEDGER))}`;
  expect(hook(project, "cursor", "edit", marked)).toEqual(HOSTS.cursor.denied(GUARD));
});

test("an unknown host or event gets no reply, and SUPERPOWERS_DEBUG says why", () => {
  expect(hook(project, "constructor", "start", {})).toBeUndefined();
  const debugged = project.at(".", { SUPERPOWERS_DEBUG: "1" });
  const ran = debugged.run(process.execPath, [join(DIST, "hook.cjs"), "claude", "begin"], {
    input: "{}",
  });
  expect(ran).toMatchObject({
    code: 0,
    stdout: "",
    stderr: saying('"begin" is not start, edit or stop'),
  });
});

test("every file of a patch is checked, and lines that only quote a header are not", () => {
  const codex = (command) =>
    hook(project, "codex", "edit", { cwd: dir, tool_name: "apply_patch", tool_input: { command } });
  for (const line of ["Update File", "Delete File", "Move to"]) {
    const patch = patchOf("Update File: src/a.txt", `${line}: ${LEDGER}`).replaceAll("\n", "\r\n");
    expect(codex(patch)).toEqual(HOSTS.codex.denied(GUARD));
  }
  expect(codex(patchOf(`Add File: notes.txt\n+*** Add File: ${LEDGER}`))).toBeUndefined();
});

test("Copilot's arguments are read as an object, as JSON text and as a bare patch", () => {
  for (const [toolName, toolArgs] of [
    ["edit", JSON.stringify({ path: LEDGER })],
    ["apply_patch", patchOf(`Add File: ${LEDGER}`)],
  ])
    expect(hook(project, "copilot", "edit", { cwd: dir, toolName, toolArgs })).toEqual(
      HOSTS.copilot.denied(GUARD),
    );
});

test("Claude Code's hooks give Cursor and Copilot their own replies and loop guard", () => {
  const { cursor, copilot, claude } = HOSTS;
  expect(hook(project, "claude", "edit", cursor.edit(dir, LEDGER))).toEqual(cursor.denied(GUARD));
  expect(hook(project, "claude", "stop", cursor.stop(dir, true))).toBeUndefined();
  const inCopilot = project.at(".", { COPILOT_CLI: "1" });
  const stamped = { ...claude.start(dir), timestamp: "2027-01-02T09:00:00.000Z" };
  expect(hook(inCopilot, "claude", "start", stamped)).toEqual(
    copilot.context(saying("Mend the fee")),
  );
  expect(hook(inCopilot, "claude", "start", claude.start(dir))).toEqual(
    claude.context(saying("Mend the fee")),
  );
});

test("a turn that the user cancelled is allowed to end", () => {
  expect(
    hook(project, "cursor", "stop", { ...HOSTS.cursor.stop(dir, false), status: "aborted" }),
  ).toBeUndefined();
});

test("a cached answer needs only hook.cjs, and without the rest of sp a hook fails open", () => {
  const alone = scratchFolder();
  cpSync(join(DIST, "hook.cjs"), join(alone, "hook.cjs"));
  const input = HOSTS.claude.stop(dir, false);
  const held = hook(project, "claude", "stop", input);
  expect(hook(project, "claude", "stop", input, alone)).toEqual(HOSTS.claude.held(held.reason));
  project.write({ ".superpowers/local/cache": null });
  expect(hook(project, "claude", "stop", input, alone)).toBeUndefined();
  expect(hook(project, "cursor", "edit", HOSTS.cursor.edit(dir, "src/a.txt"), alone)).toEqual(
    HOSTS.cursor.allowed,
  );
});

describe("the Claude Code plugin", () => {
  const json = (path) =>
    JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"));
  const manifest = json(".claude-plugin/plugin.json");

  test("is called sp, in its marketplace too, and has the package's version", () => {
    expect(manifest).toMatchObject({ name: "sp", version: json("package.json").version });
    expect(json(".claude-plugin/marketplace.json").plugins).toMatchObject([
      { name: "sp", source: "./" },
    ]);
  });

  test.skipIf(process.platform === "win32")("runs its three hooks, and has sp as a command", () => {
    const { claude } = HOSTS;
    const plugin = project.at(".", {
      CLAUDE_PLUGIN_ROOT: dirname(DIST),
      PATH: `${dirname(DIST)}/bin:${process.env.PATH}`,
    });
    const call = (event, input) => {
      const { command } = json(manifest.hooks).hooks[claude.events[event]][0].hooks[0];
      return replyOf(plugin.run("sh", ["-c", command], { input: JSON.stringify(input) }));
    };
    expect(call("start", claude.start(dir))).toEqual(claude.context(saying("Run it as `sp`")));
    expect(call("edit", claude.edit(dir, LEDGER))).toEqual(claude.denied(GUARD));
    expect(call("stop", claude.stop(dir, false))).toEqual(claude.held(saying("Task 1")));
    expect(plugin.at("src").run("sh", ["-c", "sp status"]).stdout).toContain("Mend the fee");
  });
});
