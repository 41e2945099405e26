import { codeOf, messageOf, UserError } from "../errors.ts";
import { findRoot } from "../fs/root.ts";
import { cleanUpLeftovers } from "../proof/sandbox/leftovers.ts";
import { Interrupted } from "../runner/interrupted.ts";
import { warn } from "./output.ts";
import { parseArguments } from "./parse.ts";

const FULL = "there is no room left on the disk; free some, and run the command again";
const READ_ONLY = "sp may not read or write there; fix the permissions, and run the command again";
const SYSTEM_ERRORS = new Map([
  ["ENOSPC", FULL],
  ["EDQUOT", FULL],
  ["EFBIG", FULL],
  ["EACCES", READ_ONLY],
  ["EPERM", READ_ONLY],
  ["EROFS", READ_ONLY],
]);

/** Runs one command, and returns its exit code. Every error is reported here. */
export async function main(argv: string[], cwd: string): Promise<number> {
  try {
    const { entry, call } = await parseArguments(argv, cwd);
    await cleanUpLeftovers(findRoot(cwd), warn);
    return await (await entry.load()).run(call);
  } catch (error) {
    return report(error);
  }
}

function report(error: unknown): number {
  if (error instanceof UserError || error instanceof Interrupted) {
    warn(error.message);
    return error.exitCode;
  }
  const advice = SYSTEM_ERRORS.get(codeOf(error) ?? "");
  if (advice) {
    warn(`${advice}. Every earlier event is intact (${messageOf(error)})`);
    return 1;
  }
  const detail =
    process.env.SUPERPOWERS_DEBUG && error instanceof Error
      ? error.stack
      : `${messageOf(error)} (set SUPERPOWERS_DEBUG=1 to see the stack trace)`;
  warn(`this is a bug in sp: ${detail}`);
  return 3;
}
