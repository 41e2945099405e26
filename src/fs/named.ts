import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { UsageError } from "../errors.ts";
import { readText } from "./read.ts";

/**
 * Reads a file that the user named on the command line. It is looked for from the current folder
 * and then from the root. The returned path is relative to the root.
 */
export function readNamed(
  root: string,
  cwd: string,
  typed: string,
): { path: string; text: string } {
  const file = [resolve(cwd, typed), resolve(root, typed)].find((path) => existsSync(path));
  const text = file && readText(file, typed);
  if (file === undefined || text === undefined) {
    throw new UsageError("no-such-file", `there is no file ${typed}`, "check the path");
  }
  return { path: relative(realpathSync(root), realpathSync(file)).split(sep).join("/"), text };
}
