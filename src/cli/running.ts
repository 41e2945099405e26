import { join } from "node:path";
import { localFolder } from "../fs/local.ts";
import type { CommandResult, Reading } from "../model/run.ts";
import { runCommand } from "../runner/run.ts";
import { relay, warn } from "./output.ts";

interface Shown {
  /** The log's name in the local folder. The next run of that name replaces it. */
  log: string;
  /** Show only this many last lines, and not the output as it comes. */
  tail?: number;
  timeoutSeconds?: number;
  watchFor?: string[];
}

/** Runs a command in the root, with its output on stderr. */
export async function runShown(
  root: string,
  command: string,
  { log, tail, timeoutSeconds, watchFor }: Shown,
): Promise<CommandResult> {
  const logs = localFolder(root, "logs");
  warn(`running \`${command}\` in ${root}`);
  let endsLine = true;
  const ran = await runCommand({
    command,
    cwd: root,
    timeoutSeconds,
    watchFor,
    logFile: join(logs, `${log}.log`),
    tailLines: tail,
    onOutput: (chunk) => {
      if (tail !== undefined) return;
      relay("stderr", chunk);
      endsLine = chunk.at(-1) === 0x0a;
    },
  });
  if (tail !== undefined) relay("stderr", ran.tail.map((line) => `${line}\n`).join(""));
  if (!endsLine) relay("stderr", "\n");
  return ran;
}

/** What the ledger keeps of any run. */
export function resultOf({ exit, ms }: CommandResult, { outcome, counts, why }: Reading) {
  return { exit, ms: Math.round(ms), outcome, counts, why };
}
