import { resolve } from "node:path";

// This file does not use zod, which takes longer to load than a hook may run. A field of the wrong
// type counts as absent.

/** A hook call, in the same form for every host. */
export interface HookInput {
  /** The host that will read the reply. */
  host: string;
  /** The agent's current folder, followed by the workspace's other folders. */
  folders: [string, ...string[]];
  /** The files that the tool would write or delete, as it named them. */
  edits: string[];
  /** False once a hook has sent the agent back in this turn, or when the user ended the turn. */
  mayBlockStop: boolean;
}

type Fields = Record<string, unknown>;

const EDIT_TOOL =
  /^(write(_file)?|create|(multi|notebook)?edit|(str_?)?replace(_editor)?|delete|apply_?patch)$/i;
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function readInput(host: string, stdin: Buffer): HookInput {
  const input = fieldsOf(new TextDecoder().decode(stdin));
  // On Windows, Cursor writes a folder as "/c:/path".
  const folders = texts([input.cwd, input.workspace_roots].flat()).map((path) =>
    path.replace(/^\/(?=\w:\/)/, ""),
  );
  const [cwd = ".", ...others] = folders;
  return {
    host: host === "claude" ? senderOf(input) : host,
    folders: [resolve(cwd), ...others.map((folder) => resolve(folder))],
    edits: editsOf(input.tool_name ?? input.toolName, input.tool_input ?? input.toolArgs),
    mayBlockStop:
      !input.stop_hook_active &&
      !input.loop_count &&
      input.status !== "aborted" &&
      input.status !== "error",
  };
}

/**
 * Cursor and Copilot also run hooks that were written for Claude Code. COPILOT_CLI alone does not
 * identify Copilot, because any host may inherit it.
 */
function senderOf(input: Fields): string {
  if ("cursor_version" in input) return "cursor";
  return "sessionId" in input || ("timestamp" in input && process.env.COPILOT_CLI)
    ? "copilot"
    : "claude";
}

function editsOf(tool: unknown, given: unknown): string[] {
  if (typeof tool !== "string" || !EDIT_TOOL.test(tool)) return [];
  const args = fieldsOf(given);
  if (args.command === "view") return [];
  const named = texts([args.file_path, args.notebook_path, args.path]);
  if (named.length > 0) return named;
  const patches = texts([given, args.command, args.input, args.patch]);
  return patches.flatMap((patch) =>
    [...patch.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim()),
  );
}

/** Accepts an object or its JSON text. Anything else has no fields. */
function fieldsOf(value: unknown): Fields {
  try {
    const parsed: unknown = typeof value === "string" ? JSON.parse(value) : value;
    return typeof parsed === "object" && parsed !== null ? (parsed as Fields) : {};
  } catch {
    return {};
  }
}

function texts(values: unknown[]): string[] {
  return values.filter((value): value is string => typeof value === "string" && value !== "");
}
