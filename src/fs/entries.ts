// Copying, moving and removing directory entries. A link is handled as a link, and never followed.

import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { codeOf } from "../errors.ts";

/** File times come from a clock that may be this far behind. */
export const CLOCK_TICK_MS = 10;

/** Copies a file, link or folder to a free path, and keeps the times of files. */
export function copyEntry(from: string, to: string): void {
  const stat = lstatSync(from);
  mkdirSync(stat.isDirectory() ? to : dirname(to), { recursive: true });
  if (stat.isDirectory()) {
    for (const name of readdirSync(from)) copyEntry(join(from, name), join(to, name));
    return;
  }
  if (stat.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
  else copyFileSync(from, to, constants.COPYFILE_FICLONE);
  lutimesSync(to, stat.atimeMs / 1000, stat.mtimeMs / 1000);
}

/** Moves an entry to a free path. A kill leaves it whole in at least one of the two places. */
export function moveEntry(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) === "EACCES") {
      // A test may leave a read-only folder behind.
      for (const folder of [dirname(from), dirname(to)]) makeWritable(folder);
      renameSync(from, to);
    } else if (codeOf(error) === "EXDEV") {
      const draft = `${to}.sp-draft`;
      removeTree(draft);
      copyEntry(from, draft);
      renameSync(draft, to);
      removeTree(from);
    } else throw error;
  }
}

/** Removes an entry with all that is in it, also where a test has made a folder read-only. */
export function removeTree(path: string): void {
  const remove = () => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  const unlock = (folder: string) => {
    if (!statOf(folder)?.isDirectory()) return;
    makeWritable(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) unlock(join(folder, entry.name));
    }
  };
  try {
    remove();
  } catch {
    unlock(path);
    remove();
  }
}

function makeWritable(folder: string): void {
  ifAccessible(() => chmodSync(folder, lstatSync(folder).mode | 0o700));
}

/** Removes those folders of these paths that are empty, unless they were made before `since`. */
export function removeEmptyFolders(top: string, paths: string[], since = 0): void {
  const folders = new Set([...new Set(paths.map(dirname))].flatMap((one) => selfAndParents(one)));
  folders.delete(".");
  for (const folder of [...folders].sort((one, other) => other.length - one.length)) {
    const stat = statOf(join(top, folder));
    try {
      if (stat?.isDirectory() && stat.birthtimeMs >= since) rmdirSync(join(top, folder));
    } catch {
      // It is not empty.
    }
  }
}

/** Undefined when nothing is there, also where a file is in the place of a parent folder. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** When an entry was last written, moved or given another mode. It is 0 when there is none. */
export function changedAt(path: string): number {
  return statOf(path)?.ctimeMs ?? 0;
}

/** Tests paths from `top`. One behind a link is somebody else's, and one behind a file is none. */
export function reachability(top: string): (path: string) => boolean {
  const known = new Map<string, boolean>([[".", true]]);
  const isOpen = (folder: string) => {
    const open = known.get(folder) ?? statOf(join(top, folder))?.isDirectory() ?? true;
    known.set(folder, open);
    return open;
  };
  return (path) => foldersOf(path).every(isOpen);
}

/** Tells two versions of a file apart, and survives a move. It is null when there is no file. */
export function versionStamp(path: string): string | null {
  const stat = statOf(path);
  return stat ? `${stat.size} ${Math.round(stat.mtimeMs)}` : null;
}

/** The path from `top` to `path`, with slashes: "" for `top` itself, and undefined outside it. */
export function within(top: string, path: string): string | undefined {
  const steps = relative(top, path).split(sep).join("/");
  return steps === ".." || steps.startsWith("../") || isAbsolute(steps) ? undefined : steps;
}

/** The folders that contain a path, nearest first. A relative path's last one is ".". */
export function foldersOf(path: string): string[] {
  const folder = dirname(path);
  return folder === dirname(folder) ? [folder] : [folder, ...foldersOf(folder)];
}

export function selfAndParents(path: string): string[] {
  return [path, ...foldersOf(path)];
}

/** A git-ignored folder, such as a database's, may be another user's, or change as it is read. */
export function ifAccessible<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (["EACCES", "EPERM", "ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}
