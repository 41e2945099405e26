import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join, sep } from "node:path";
import { PRIMER } from "../agents/primer.ts";
import { answer } from "./answer.ts";

const UNUSED =
  "sp is installed, but this project does not use it. " +
  "If the user asks for it, start with `sp init`.";

/** What an agent is told at the start of a session, and after it has lost its context. */
export async function startText(root: string | undefined, bundle: string): Promise<string> {
  const how = howToRun(join(bundle, "sp.cjs"));
  return root ? `${PRIMER}\n${how}\n\n${await answer(root, "start")}` : `${UNUSED}\n${how}`;
}

function howToRun(script: string): string {
  const path = script.split(sep).join("/");
  const quoted = /^[\w/.:@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  const command = `\`node ${quoted}\``;
  // Claude Code puts a plugin's bin/ on the agent's PATH, though not on a hook's.
  const plugin = process.env.CLAUDE_PLUGIN_ROOT;
  if ((plugin && join(plugin, "dist") === dirname(script)) || isOnPath())
    return `Run it as \`sp\`, or failing that as ${command}.`;
  return `Wherever you read \`sp\`, run ${command}.`;
}

/** Whether the first `sp` on the PATH is this tool. Other programs have the same name. */
function isOnPath(): boolean {
  const folder = process.env.PATH?.split(delimiter).find((entry) => existsSync(`${entry}/sp`));
  return folder !== undefined && realpathSync.native(`${folder}/sp`).endsWith("sp.cjs");
}
