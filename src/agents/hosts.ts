import { closest } from "fastest-levenshtein";
import { UsageError } from "../errors.ts";
import { HOME } from "../fs/layout.ts";

/** The project's own copy of sp, so that hooks and skills work in every clone with nothing installed. */
export const COPY = `${HOME}/bin`;
export const HOOK_SCRIPT = `${COPY}/hook.cjs`;

export type HookEvent = "start" | "edit" | "stop";

export interface Hooks {
  file: string;
  /** What a new file starts with. */
  header?: Record<string, unknown>;
  events: Record<HookEvent, string>;
  editTools: string;
  /** One item of an event's list. `call` is the hook's two arguments, and `prefix` leads from git's root to sp's. */
  entry: (call: string, prefix: string, matcher: string | undefined) => object;
}

/** Where one host looks for each thing, from the project's root. */
export interface Host {
  title: string;
  skills?: string;
  hooks?: Hooks;
  /** Always loaded, so it stands in for a start hook that is not trusted yet or does not fire after compaction. */
  instructions?: string;
  /** What the user must still do. */
  next: string;
}

const SECONDS = 15;

/**
 * Runs the hook from any folder of the repository, and exits 0 if it is gone. It is one simple command with no
 * variable in it, since hosts hand it to sh, fish, PowerShell or cmd, and Cursor appends a here-document.
 */
function fromAnyShell(call: string, prefix: string): string {
  const path = `/${prefix}${HOOK_SCRIPT}`.replace(
    /[^\w./-]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const findTop =
    "let d=process.cwd();while(!fs.existsSync(d+'/.git')&&d!=path.dirname(d))d=path.dirname(d)";
  return `node -e "${findTop};try{require(d+'${path}')}catch{}" sp ${call}`;
}

const group = (matcher: string | undefined, hook: object) => ({
  matcher,
  hooks: [{ type: "command", ...hook }],
});
const SHARED = { skills: ".agents/skills", instructions: "AGENTS.md" };
const CLAUDE_EVENTS = { start: "SessionStart", edit: "PreToolUse", stop: "Stop" };

export const HOSTS = {
  claude: {
    title: "Claude Code",
    skills: ".claude/skills",
    hooks: {
      file: ".claude/settings.json",
      events: CLAUDE_EVENTS,
      editTools: "Edit|Write|MultiEdit|NotebookEdit",
      // Cursor and Copilot run these too. The braces take Cursor's here-document, and Copilot denies on any failure.
      entry: (call, _, matcher) =>
        group(matcher, {
          command: `{ node "\${CLAUDE_PROJECT_DIR}/${HOOK_SCRIPT}" ${call}; exit 0; }`,
          timeout: SECONDS,
        }),
    },
    next: "Start a new session in this folder.",
  },
  codex: {
    title: "Codex",
    ...SHARED,
    hooks: {
      file: ".codex/hooks.json",
      events: CLAUDE_EVENTS,
      editTools: "Edit|Write",
      entry: (call, prefix, matcher) =>
        group(matcher, { command: fromAnyShell(call, prefix), timeout: SECONDS }),
    },
    next: "Start Codex in this folder, and trust the hooks in /hooks: it skips them until you do.",
  },
  gemini: {
    title: "Gemini CLI",
    ...SHARED,
    instructions: "GEMINI.md",
    hooks: {
      file: ".gemini/settings.json",
      events: { start: "SessionStart", edit: "BeforeTool", stop: "AfterAgent" },
      editTools: "write_file|replace",
      entry: (call, prefix, matcher) =>
        group(matcher, {
          name: `sp ${call}`,
          command: fromAnyShell(call, prefix),
          timeout: SECONDS * 1000,
        }),
    },
    next: "Start a new session in this folder, and trust the folder.",
  },
  cursor: {
    title: "Cursor",
    ...SHARED,
    hooks: {
      file: ".cursor/hooks.json",
      header: { version: 1 },
      events: { start: "sessionStart", edit: "preToolUse", stop: "stop" },
      editTools: "Write|Delete",
      entry: (call, prefix, matcher) => ({
        matcher,
        command: fromAnyShell(call, prefix),
        timeout: SECONDS,
      }),
    },
    next: "Start a new chat in this folder.",
  },
  copilot: {
    title: "Copilot CLI",
    ...SHARED,
    hooks: {
      file: ".github/hooks/sp.json",
      header: { version: 1 },
      events: { start: "sessionStart", edit: "preToolUse", stop: "agentStop" },
      editTools: "edit|create|apply_patch|str_replace_editor",
      // Without the `exit 0`, a machine that has no Node would have every edit denied.
      entry: (call, prefix, matcher) => ({
        type: "command",
        matcher,
        command: `${fromAnyShell(call, prefix)}; exit 0`,
        timeoutSec: SECONDS,
      }),
    },
    next: "Start a new session in this folder, and trust the folder.",
  },
  opencode: {
    title: "OpenCode",
    ...SHARED,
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

/** Takes the short name or the product's: "claude", "Claude Code" and "gemini-cli". */
export function hostNamed(typed: string): HostName {
  const word = typed
    .trim()
    .toLowerCase()
    .replace(/[ -](code|cli)$/, "");
  const name = HOST_NAMES.find((known) => known === word);
  if (name) return name;
  throw new UsageError(
    `there is no host "${typed}"; did you mean \`${closest(word, HOST_NAMES)}\`? --agent takes ${HOST_NAMES.join(", ")}`,
  );
}
