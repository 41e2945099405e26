import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { UsageError } from "../errors.ts";
import { readText } from "./read.ts";

export function noSuchFile(typed: string): UsageError {
  return new UsageError("no-such-file", `there is no file ${typed}`, "check the path");
}

/**
 * Finds a file or folder that the user named on the command line, from the current folder and then
 * from the root. The returned path is relative to the root.
 */
export function findNamed(root: string, cwd: string, typed: string): string {
  const file = [resolve(cwd, typed), resolve(root, typed)].find((path) => existsSync(path));
  if (file === undefined) throw noSuchFile(typed);
  return relative(realpathSync(root), realpathSync(file)).split(sep).join("/");
}

/** Reads a file that the user named, as `findNamed` finds it. */
export function readNamed(
  root: string,
  cwd: string,
  typed: string,
): { path: string; text: string } {
  const path = findNamed(root, cwd, typed);
  const text = readText(
    [resolve(cwd, typed), resolve(root, typed)].find(existsSync) as string,
    typed,
  );
  if (text === undefined) throw noSuchFile(typed);
  return { path, text };
}
