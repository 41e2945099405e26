// What each host sends to a hook, and the reply that it expects. Cursor's shapes come from its
// documentation. The other hosts' inputs were recorded from their CLIs.
import { join } from "node:path";
import { expect } from "vitest";
import { DIST } from "../../examples/scenario.mjs";

export const patchOf = (...lines) =>
  `*** Begin Patch\n${lines.map((line) => `*** ${line}\n+x\n`).join("")}*** End Patch\n`;

const event = (cwd, name, fields) => ({
  session_id: "s",
  transcript_path: "t.jsonl",
  cwd,
  hook_event_name: name,
  ...fields,
});
const timestamp = "2027-01-02T09:00:00.000Z";
const cursor = (cwd, name, fields) => ({
  conversation_id: "c",
  cursor_version: "2.4.0",
  workspace_roots: [cwd],
  hook_event_name: name,
  ...fields,
});
const copilot = (cwd, fields) => ({ sessionId: "s", timestamp: 1798881018119, cwd, ...fields });

const claude = {
  settings: ".claude/settings.json",
  events: { start: "SessionStart", edit: "PreToolUse", stop: "Stop" },
  start: (cwd) => event(cwd, "SessionStart", { source: "compact" }),
  edit: (cwd, file_path) =>
    event(cwd, "PreToolUse", { tool_name: "Write", tool_input: { file_path, content: "x" } }),
  read: (cwd, file_path) =>
    event(cwd, "PreToolUse", { tool_name: "Read", tool_input: { file_path } }),
  stop: (cwd, again) => event(cwd, "Stop", { stop_hook_active: again }),
  context: (additionalContext) => ({
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext },
  }),
  denied: (permissionDecisionReason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason,
    },
  }),
  allowed: undefined,
  held: (reason) => ({ decision: "block", reason }),
};

export const HOSTS = {
  claude,
  codex: {
    ...claude,
    settings: ".codex/hooks.json",
    edit: (cwd, path) =>
      event(cwd, "PreToolUse", {
        tool_name: "apply_patch",
        tool_input: { command: patchOf(`Add File: ${path}`) },
      }),
    read: (cwd, path) =>
      event(cwd, "PreToolUse", { tool_name: "Bash", tool_input: { command: `cat ${path}` } }),
  },
  gemini: {
    settings: ".gemini/settings.json",
    events: { start: "SessionStart", edit: "BeforeTool", stop: "AfterAgent" },
    start: (cwd) => event(cwd, "SessionStart", { timestamp, source: "startup" }),
    edit: (cwd, file_path) =>
      event(cwd, "BeforeTool", { timestamp, tool_name: "write_file", tool_input: { file_path } }),
    read: (cwd, file_path) =>
      event(cwd, "BeforeTool", { timestamp, tool_name: "read_file", tool_input: { file_path } }),
    stop: (cwd, again) =>
      event(cwd, "AfterAgent", { timestamp, prompt_response: "done", stop_hook_active: again }),
    context: claude.context,
    denied: (reason) => ({ decision: "deny", reason }),
    allowed: undefined,
    held: (reason) => ({ decision: "deny", reason }),
  },
  cursor: {
    settings: ".cursor/hooks.json",
    events: { start: "sessionStart", edit: "preToolUse", stop: "stop" },
    start: (cwd) => cursor(cwd, "sessionStart"),
    edit: (cwd, file_path) =>
      cursor(cwd, "preToolUse", { cwd, tool_name: "Write", tool_input: { file_path } }),
    read: (cwd, file_path) =>
      cursor(cwd, "preToolUse", { cwd, tool_name: "Read", tool_input: { file_path } }),
    stop: (cwd, again) => cursor(cwd, "stop", { status: "completed", loop_count: Number(again) }),
    context: (text) => ({ additional_context: text }),
    denied: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
    allowed: { permission: "allow" },
    held: (reason) => ({ followup_message: reason }),
  },
  copilot: {
    settings: ".github/hooks/sp.json",
    events: { start: "sessionStart", edit: "preToolUse", stop: "agentStop" },
    start: (cwd) => copilot(cwd, { source: "new" }),
    edit: (cwd, path) => copilot(cwd, { toolName: "create", toolArgs: { path, file_text: "x" } }),
    read: (cwd, path) => copilot(cwd, { toolName: "view", toolArgs: { path } }),
    stop: (cwd, again) => copilot(cwd, { stopReason: "end_turn", stop_hook_active: again }),
    context: (additionalContext) => ({ additionalContext }),
    denied: (permissionDecisionReason) => ({
      permissionDecision: "deny",
      permissionDecisionReason,
    }),
    allowed: undefined,
    held: claude.held,
  },
};

export const saying = (text) => expect.stringContaining(text);

/** The one JSON object that a hook printed, if any. It must have exited 0. */
export function replyOf(ran) {
  expect(ran.code, ran.output).toBe(0);
  return ran.stdout === "" ? undefined : JSON.parse(ran.stdout);
}

export function hook(scenario, host, name, input, dist = DIST) {
  const text = typeof input === "string" ? input : JSON.stringify(input);
  const ran = scenario.run(process.execPath, [join(dist, "hook.cjs"), host, name], { input: text });
  expect(ran.stderr).toBe("");
  return replyOf(ran);
}

export const startText = (scenario) =>
  hook(scenario, "claude", "start", claude.start(scenario.dir)).hookSpecificOutput
    .additionalContext;
export const refusal = (scenario, path) =>
  hook(scenario, "claude", "edit", claude.edit(scenario.dir, path))?.hookSpecificOutput
    .permissionDecisionReason;
export const stopReason = (scenario) =>
  hook(scenario, "claude", "stop", claude.stop(scenario.dir, false))?.reason;
