import { codeOf, messageOf, UserError } from "../errors.ts";
import { findRoot } from "../fs/root.ts";
import { startStatus } from "../git/status.ts";
import { Interrupted } from "../runner/interrupted.ts";
import { warn } from "./output.ts";
import { parseArguments } from "./parse.ts";

const FULL = "there is no room left on the disk; free some, and run the command again";
const READ_ONLY = "sp may not read or write there; mend the permissions, and run the command again";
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
    if (entry.readsTree) startStatus(findRoot(cwd));
    return await (await entry.load()).run(call);
  } catch (error) {
    if (error instanceof UserError || error instanceof Interrupted) {
      warn(error.message);
      return error.exitCode;
    }
    const remedy = SYSTEM_ERRORS.get(codeOf(error) ?? "");
    if (remedy) warn(`${remedy}. Every earlier event is intact (${messageOf(error)})`);
    else
      warn(
        `this is a fault in sp: ${process.env.SUPERPOWERS_DEBUG && error instanceof Error ? error.stack : `${messageOf(error)} (SUPERPOWERS_DEBUG=1 shows where)`}`,
      );
    return remedy ? 1 : 3;
  }
}
