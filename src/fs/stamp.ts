import { lstatSync, type Stats, statSync } from "node:fs";

/**
 * Text that changes when a file is written or replaced: its inode, size and times, as git's index
 * records them. It is empty if there is no such file.
 */
export function stampOf(file: string, stats = statsOf(file)): string {
  return stats
    .flatMap(({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs])
    .join(" ");
}

/** The file's own status and, for a link, also that of its target. */
export function statsOf(file: string): Stats[] {
  const stats: Stats[] = [];
  try {
    const own = lstatSync(file, { throwIfNoEntry: false });
    if (own) stats.push(own);
    if (own?.isSymbolicLink()) stats.push(statSync(file));
  } catch {
    // The path leads through a file, or the link is broken.
  }
  return stats;
}
