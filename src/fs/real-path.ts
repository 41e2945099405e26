import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const MAX_LINKS = 40;

/** Where a write to this path would land, even if the file, or the target of a link on the way, is not there yet. */
export function realPath(path: string, links = 0): string {
  const stat = statOf(path);
  if (stat && !stat.isSymbolicLink()) return realpathSync.native(path);
  if (dirname(path) === path || links > MAX_LINKS) return path;
  const folder = realPath(dirname(path), links);
  return stat
    ? realPath(resolve(folder, readlinkSync(path)), links + 1)
    : join(folder, basename(path));
}

function statOf(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // A name that is too long, or leads through a file, is as absent as any other.
    return undefined;
  }
}
