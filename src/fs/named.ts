import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { UsageError } from "../errors.ts";
import { readText } from "./files.ts";

/** A file that the user named, tried from the current folder and then from the root, with its path from the root. */
export function readNamed(
  root: string,
  cwd: string,
  typed: string,
): { path: string; text: string } {
  const file = [resolve(cwd, typed), resolve(root, typed)].find((candidate) =>
    existsSync(candidate),
  );
  const text = file && readText(file);
  if (file === undefined || text === undefined) throw new UsageError(`there is no file ${typed}`);
  return { path: relative(realpathSync(root), realpathSync(file)).split(sep).join("/"), text };
}
