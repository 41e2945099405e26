import { chmodSync, lutimesSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  moveEntry,
  reachability,
  removeEmptyFolders,
  removeTree,
  statOf,
  versionStamp,
} from "../../fs/entries.ts";
import type { Version } from "../../git/changes.ts";
import { writeVersions } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";

/** For each path from the project's root: a version in git, a text, or null for no file. */
export type Swap = Map<string, Version | string | null>;

/** One swapped file, as plain data, so that another process can undo the swap. */
export interface SwappedFile {
  /** From the top of the tree. */
  path: string;
  /** The `versionStamp` of what was put there, or null if the file was only moved away. */
  stamp: string | null;
  /** Whether it is a git-ignored file that was moved out of the tests' sight. */
  isHidden?: true;
}

/**
 * Swaps files by moving them. An original waits in `folder` under a number, where no test runner
 * finds it, and comes back as the very same file. Undoing can be repeated after a kill at any
 * point.
 */
export class FileSwapper {
  private readonly repo: Repo;
  private readonly folder: string;

  constructor(repo: Repo, folder: string) {
    this.repo = repo;
    this.folder = folder;
  }

  /** Writes the new versions beside the tree, and lists what `apply` will do. */
  prepare(swap: Swap, hidden: string[]): SwappedFile[] {
    const { prefix, top } = this.repo;
    const files = [...swap].map(([path, content]) => ({ path: prefix + path, content }));
    const versions = files.flatMap(({ path, content }): [string, Version][] =>
      content && typeof content !== "string" ? [[path, content]] : [],
    );
    for (const leftover of ["prepared", "originals"]) removeTree(join(this.folder, leftover));
    mkdirSync(this.prepared(""), { recursive: true });
    writeVersions(this.repo, join(this.folder, "index"), versions, this.prepared(""));
    const swapped = files.flatMap(({ path, content }): SwappedFile[] => {
      const original = statOf(join(top, path));
      if (content === null) return original?.isDirectory() === false ? [{ path, stamp: null }] : [];
      if (typeof content === "string") {
        if (!original?.isFile()) return [];
        mkdirSync(dirname(this.prepared(path)), { recursive: true });
        writeFileSync(this.prepared(path), content);
        chmodSync(this.prepared(path), original.mode);
      }
      touchAfter(this.prepared(path), original?.mtimeMs);
      return [{ path, stamp: versionStamp(this.prepared(path)) }];
    });
    // Files go before the folders that they were in, and before a file that takes a folder's place.
    return [
      ...hidden.map((path): SwappedFile => ({ path, stamp: null, isHidden: true })),
      ...swapped.filter(({ stamp }) => stamp === null),
      ...swapped.filter(({ stamp }) => stamp !== null),
    ];
  }

  apply(files: SwappedFile[]): void {
    const { top } = this.repo;
    const isReachable = reachability(top);
    for (const [index, { path }] of files.entries()) {
      const file = join(top, path);
      if (statOf(file) && isReachable(path)) moveEntry(file, this.original(index));
    }
    removeEmptyFolders(top, pathsOf(files.filter(({ stamp }) => stamp === null)));
    const isWritable = reachability(top);
    for (const { path, stamp } of files) {
      if (stamp !== null && isWritable(path)) moveEntry(this.prepared(path), join(top, path));
    }
  }

  /**
   * Puts the originals back. Where someone else has written to a swapped path, `makeRoom` must
   * clear it and return true, or take the original and return false. Empty folders older than
   * `since` stay.
   */
  undo(
    files: SwappedFile[],
    since: number,
    makeRoom: (file: SwappedFile, original: string) => boolean,
  ): void {
    const { top } = this.repo;
    const isReachable = reachability(top);
    const ours = files.filter(
      ({ path, stamp }) => stamp && stamp === versionStamp(join(top, path)) && isReachable(path),
    );
    for (const { path } of ours) removeTree(join(top, path));
    removeEmptyFolders(top, pathsOf(ours), since);
    for (const [index, file] of [...files.entries()].reverse()) {
      const original = statOf(this.original(index));
      if (!original || !makeRoom(file, this.original(index))) continue;
      const swappedAt = Number(file.stamp?.split(" ")[1] ?? original.mtimeMs);
      if (!file.isHidden) touchAfter(this.original(index), swappedAt);
      moveEntry(this.original(index), join(top, file.path));
    }
  }

  private prepared(path: string): string {
    return join(this.folder, "prepared", path);
  }

  private original(index: number): string {
    return join(this.folder, "originals", String(index));
  }
}

const pathsOf = (files: SwappedFile[]): string[] => files.map(({ path }) => path);

/**
 * Caches such as Python's know a file by its size and the second of its last change, so each
 * version of a file gets a later second than the one before it.
 */
export function touchAfter(file: string, previousMs = 0): void {
  const seconds = Math.max(Date.now() / 1000, Math.floor(previousMs / 1000) + 1);
  lutimesSync(file, seconds, seconds);
}
