import { fstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  changedAt,
  copyEntry,
  ifAccessible,
  moveEntry,
  statOf,
  versionStamp,
} from "../../fs/entries.ts";
import type { Repo } from "../../git/repo.ts";
import { builtFrom, isOutputFolder, mayBeOutput } from "./built-files.ts";
import { type IgnoredFiles, readIgnoredFiles } from "./ignored-files.ts";

/** The record of a checkout's build output, as the runs on the unchanged code left it. */
export interface OutputBackup {
  /** The git-ignored files and folders that builds write to. */
  entries: string[];
  /** Each file's path and `versionStamp`. Its copy is named after its index. */
  files: [path: string, stamp: string][];
}

/**
 * Keeps a checkout's git-ignored build output from ending up built from swapped code. Any other
 * ignored file, such as `.env` or a database, is never touched.
 */
export class BuildOutput {
  private readonly repo: Repo;
  private readonly folder: string;
  private readonly backup: OutputBackup;

  /** `backup` is part of the gate's record, and is added to here. */
  constructor(repo: Repo, folder: string, backup: OutputBackup) {
    this.repo = repo;
    this.folder = folder;
    this.backup = backup;
  }

  /** Backs up what a build of these sources may rewrite, unless that is done already. */
  backUp(ignored: IgnoredFiles, sources: string[], startedAt: number): void {
    const { top } = this.repo;
    const { entries, files } = this.backup;
    const knownEntries = new Set(entries);
    const paths = builtFrom(top, ignored, sources);
    for (const [entry, inside] of ignored.files) {
      if (knownEntries.has(entry)) continue;
      const output = inside.filter((path) => mayBeOutput(entry, path));
      const wasBuilt = (path: string) => changedAt(join(top, path)) >= startedAt;
      // An entry with no files may have been too large to list.
      if (inside.length === 0 || !(isOutputFolder(entry) || output.some(wasBuilt))) continue;
      entries.push(entry);
      for (const path of output) paths.push(path);
    }
    const known = new Set(files.map(([path]) => path));
    for (const path of new Set(paths.filter((one) => !known.has(one)))) {
      const stamp = versionStamp(join(top, path));
      if (stamp === null) continue;
      ifAccessible(() => {
        copyEntry(join(top, path), this.copyOf(files.length));
        files.push([path, stamp]);
      });
    }
  }

  /** The output files that are new or no longer as they were, but for those that are open. */
  listChanged(): string[] {
    const { entries, files } = this.backup;
    if (entries.length === 0 && files.length === 0) return [];
    const known = new Set(files.map(([path]) => path));
    const ignored = readIgnoredFiles(this.repo).files;
    const added = entries.flatMap((entry) =>
      (ignored.get(entry) ?? []).filter((path) => !known.has(path) && mayBeOutput(entry, path)),
    );
    const rewritten = files.filter(([path, stamp], index) => {
      const file = join(this.repo.top, path);
      return stamp !== versionStamp(file) && !haveSameBytes(file, this.copyOf(index));
    });
    const changed = [...rewritten.map(([path]) => path), ...added];
    const open = changed.length > 0 ? openFiles() : new Set();
    return changed.filter((path) => !open.has(identity(statOf(join(this.repo.top, path)))));
  }

  /** Brings back those of these files that have a backup. Their paths must be free. */
  restore(paths: string[]): void {
    const wanted = new Set(paths);
    for (const [index, [path]] of this.backup.files.entries()) {
      if (!wanted.has(path) || !statOf(this.copyOf(index))) continue;
      moveEntry(this.copyOf(index), join(this.repo.top, path));
    }
  }

  private copyOf(index: number): string {
    return join(this.folder, "output", String(index));
  }
}

function haveSameBytes(one: string, other: string): boolean {
  const [first, second] = [statOf(one), statOf(other)];
  if (!first?.isFile() || !second?.isFile() || first.size !== second.size) return false;
  return ifAccessible(() => readFileSync(one).equals(readFileSync(other))) ?? false;
}

function identity(stat: { dev: number; ino: number } | undefined): string {
  return stat ? `${stat.dev} ${stat.ino}` : "";
}

/** The files that our own output goes to and, on Linux, that any process writes to. */
function openFiles(): Set<string> {
  const orNone = <Item>(list: () => Item[]): Item[] => {
    try {
      return list();
    } catch {
      return [];
    }
  };
  const descriptors = orNone(() => readdirSync("/proc"))
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) =>
      orNone(() => readdirSync(`/proc/${pid}/fd`)).map((fd) => `/proc/${pid}/fd/${fd}`),
    )
    // The mode of a descriptor's link shows whether it was opened for writing.
    .filter((link) => (statOf(link)?.mode ?? 0) & 0o200);
  return new Set([
    ...[1, 2].flatMap((fd) => orNone(() => [identity(fstatSync(fd))])),
    ...descriptors.flatMap((link) => orNone(() => [identity(statSync(link))])),
  ]);
}
