import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Refusal } from "../errors.ts";
import { findWorktree } from "./root.ts";

const MAX_LINKS = 40;

/** Where a write to this path would land, even if the file or a link's target does not exist. */
export function realPath(path: string, links = 0): string {
  const stat = statOf(path);
  if (stat && !stat.isSymbolicLink()) return realpathSync.native(path);
  if (dirname(path) === path || links > MAX_LINKS) return path;
  const folder = realPath(dirname(path), links);
  return stat
    ? realPath(resolve(folder, readlinkSync(path)), links + 1)
    : join(folder, basename(path));
}

/**
 * The real path of a file that sp is about to write or delete. It is refused if a link, on the file
 * or on any parent folder, leads out of the project's git worktree or into `.git`.
 */
export function resolveInside(root: string, path: string): string {
  const file = realPath(resolve(root, path));
  const fromTop = relative(realPath(findWorktree(root) ?? root), file);
  const steps = fromTop.toLowerCase().split(sep);
  if (isAbsolute(fromTop) || steps[0] === ".." || steps.includes(".git")) {
    throw new Refusal(
      "outside-project",
      `${path} leads out of the project, to ${file}, and sp does not write there`,
      "replace the link with a real file or folder",
    );
  }
  if (statOf(file)?.isSymbolicLink()) {
    throw new Refusal("link-loop", `${path} is a link that leads back to itself`, "remove it");
  }
  return file;
}

function statOf(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // A name that is too long, or that has a file for a parent, does not exist either.
    return undefined;
  }
}
