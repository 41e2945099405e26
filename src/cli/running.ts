import { join } from "node:path";
import { localFolder } from "../fs/local.ts";
import { runCommand } from "../runner/run.ts";
import { escapeControls } from "../text.ts";
import type { RunVisibly } from "../workspace/steps/run-test.ts";
import type { Flags } from "./call.ts";
import { relay, warn } from "./output.ts";

/** Runs commands in the project's root, and shows their output on stderr. */
export function terminalRunner(root: string, { tail, timeout }: Flags): RunVisibly {
  return async (command, { log, watchFor }) => {
    const logs = localFolder(root, "logs");
    warn(escapeControls(`running \`${command}\` in ${root}`));
    let endsWithNewline = true;
    const ran = await runCommand({
      command,
      cwd: root,
      timeoutSeconds: timeout,
      watchFor,
      logFile: join(logs, `${log}.log`),
      tailLines: tail,
      onOutput: (chunk) => {
        if (tail !== undefined) return;
        relay("stderr", chunk);
        endsWithNewline = chunk.at(-1) === 0x0a;
      },
    });
    if (tail !== undefined) relay("stderr", ran.tail.map((line) => `${line}\n`).join(""));
    if (!endsWithNewline) relay("stderr", "\n");
    return ran;
  };
}
