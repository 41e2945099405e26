import { closest } from "fastest-levenshtein";
import { UsageError } from "../errors.ts";
import { COPY } from "../fs/layout.ts";

export const HOOK_SCRIPT = `${COPY}/hook.cjs`;

export type HookEvent = "start" | "edit" | "stop";

export interface HookSettings {
  file: string;
  /** What a new file starts with. */
  header?: Record<string, unknown>;
  events: Record<HookEvent, string>;
  editTools: string;
  /**
   * Builds one item of an event's list. `call` is the hook's two arguments, and `prefix` is the
   * project's folder in the repository.
   */
  entry: (call: string, prefix: string, matcher: string | undefined) => object;
}

/** A host is a program that runs a coding agent. Its paths are relative to the project's root. */
export interface Host {
  title: string;
  skills?: string;
  hooks?: HookSettings;
  /** Always loaded, unlike a start hook, which may be untrusted or not fire after compaction. */
  instructions?: string;
  /** What the user must still do. */
  next: string;
}

const TIMEOUT_SECONDS = 15;

/**
 * Runs the hook from any folder of the repository, and exits 0 if the script is missing. It is one
 * simple command with no variables, because hosts pass it to sh, fish, PowerShell or cmd, and
 * Cursor appends a here-document.
 */
function portableCommand(call: string, prefix: string, from = "process.cwd()"): string {
  const path = `/${prefix}${HOOK_SCRIPT}`.replace(
    /[^\w./-]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const findTop = "while(!fs.existsSync(d+'/.git')&&d!=path.dirname(d))d=path.dirname(d)";
  return `node -e "let d=${from};${findTop};try{require(d+'${path}')}catch{}" sp ${call}`;
}

const hookGroup = (matcher: string | undefined, hook: object) => ({
  matcher,
  hooks: [{ type: "command", ...hook }],
});
const SHARED_PATHS = { skills: ".agents/skills", instructions: "AGENTS.md" };
const CLAUDE_EVENTS = { start: "SessionStart", edit: "PreToolUse", stop: "Stop" };

export const HOSTS = {
  claude: {
    title: "Claude Code",
    skills: ".claude/skills",
    hooks: {
      file: ".claude/settings.json",
      events: CLAUDE_EVENTS,
      editTools: "Edit|Write|MultiEdit|NotebookEdit",
      // Cursor and Copilot run these hooks too. Not every version of them sets the variable.
      entry: (call, prefix, matcher) =>
        hookGroup(matcher, {
          command: portableCommand(call, prefix, "process.env.CLAUDE_PROJECT_DIR||process.cwd()"),
          timeout: TIMEOUT_SECONDS,
        }),
    },
    next: "Start a new session in this folder.",
  },
  codex: {
    title: "Codex",
    ...SHARED_PATHS,
    hooks: {
      file: ".codex/hooks.json",
      events: CLAUDE_EVENTS,
      editTools: "Edit|Write",
      entry: (call, prefix, matcher) =>
        hookGroup(matcher, { command: portableCommand(call, prefix), timeout: TIMEOUT_SECONDS }),
    },
    next: "Start Codex in this folder, and trust the hooks in /hooks: it skips them until you do.",
  },
  gemini: {
    title: "Gemini CLI",
    ...SHARED_PATHS,
    instructions: "GEMINI.md",
    hooks: {
      file: ".gemini/settings.json",
      events: { start: "SessionStart", edit: "BeforeTool", stop: "AfterAgent" },
      editTools: "write_file|replace",
      entry: (call, prefix, matcher) =>
        hookGroup(matcher, {
          name: `sp ${call}`,
          command: portableCommand(call, prefix),
          timeout: TIMEOUT_SECONDS * 1000,
        }),
    },
    next: "Start a new session in this folder, and trust the folder.",
  },
  cursor: {
    title: "Cursor",
    ...SHARED_PATHS,
    hooks: {
      file: ".cursor/hooks.json",
      header: { version: 1 },
      events: { start: "sessionStart", edit: "preToolUse", stop: "stop" },
      editTools: "Write|Delete",
      entry: (call, prefix, matcher) => ({
        matcher,
        command: portableCommand(call, prefix),
        timeout: TIMEOUT_SECONDS,
      }),
    },
    next: "Start a new chat in this folder.",
  },
  copilot: {
    title: "Copilot CLI",
    ...SHARED_PATHS,
    hooks: {
      file: ".github/hooks/sp.json",
      header: { version: 1 },
      events: { start: "sessionStart", edit: "preToolUse", stop: "agentStop" },
      editTools: "edit|create|apply_patch|str_replace_editor",
      // Without the `exit 0`, a machine that has no Node would have every edit denied.
      entry: (call, prefix, matcher) => ({
        type: "command",
        matcher,
        command: `${portableCommand(call, prefix)}; exit 0`,
        timeoutSec: TIMEOUT_SECONDS,
      }),
    },
    next: "Start a new session in this folder, and trust the folder.",
  },
  opencode: {
    title: "OpenCode",
    ...SHARED_PATHS,
    next: "Put `sp` on the PATH, and start a new session in this folder.",
  },
  other: {
    title: "any agent that reads AGENTS.md",
    instructions: "AGENTS.md",
    next: "Put `sp` on the agent's PATH.",
  },
} satisfies Record<string, Host>;

export type HostName = keyof typeof HOSTS;
export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export const hostOf = (name: HostName): Host => HOSTS[name];

/** Accepts a short name or a product's name, such as "claude", "Claude Code" or "gemini-cli". */
export function hostNamed(typed: string): HostName {
  const word = typed
    .trim()
    .toLowerCase()
    .replace(/[ -](code|cli)$/, "");
  const name = HOST_NAMES.find((known) => known === word);
  if (name) return name;
  throw new UsageError(
    "unknown-host",
    `there is no host "${typed}"`,
    `did you mean \`${closest(word, HOST_NAMES)}\`? --agent takes ${HOST_NAMES.join(", ")}`,
  );
}
