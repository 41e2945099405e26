import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";

/** Copies a file with its times, or a link as it is, over whatever is there. */
export function copyEntry(from: string, to: string): void {
  const stat = lstatSync(from);
  mkdirSync(dirname(to), { recursive: true });
  rmSync(to, { force: true, recursive: true });
  if (stat.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
  else {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    utimesSync(to, stat.atimeMs / 1000, stat.mtimeMs / 1000);
  }
}

/** Removes a file, and the folders below `top` that this leaves empty, unless they were made before `since`. */
export function removeEntry(top: string, path: string, since = 0): void {
  if (!statOf(join(top, path))) return;
  rmSync(join(top, path), { force: true, recursive: true });
  for (
    let dir = dirname(path);
    dir !== "." && isEmptyFolder(join(top, dir), since);
    dir = dirname(dir)
  ) {
    rmdirSync(join(top, dir));
  }
}

function isEmptyFolder(folder: string, since: number): boolean {
  const stat = statOf(folder);
  return (
    stat?.isDirectory() === true && stat.birthtimeMs >= since && readdirSync(folder).length === 0
  );
}

/** Undefined when nothing is there, also where a file stands in place of a folder on the way. */
export function statOf(file: string) {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The path from `top` to `file`, with slashes; undefined when the file is not inside. */
export function within(top: string, file: string): string | undefined {
  const path = relative(top, file).split(sep).join("/");
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}

/** The folders that hold a path, nearest first, down to ".". */
export function foldersOf(path: string): string[] {
  const folder = dirname(path);
  return folder === dirname(folder) ? [folder] : [folder, ...foldersOf(folder)];
}
