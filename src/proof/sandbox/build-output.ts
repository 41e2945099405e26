import { fstatSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { copyEntry, moveEntry, statOf, unlessDenied, versionStamp } from "../../fs/entries.ts";
import type { Repo } from "../../git/repo.ts";
import {
  builtFrom,
  type IgnoredFiles,
  isOutputFolder,
  mayBeInUse,
  readIgnoredFiles,
} from "./ignored-files.ts";

/** The record of a checkout's build output, as the runs on the unchanged code left it. */
export interface OutputBackup {
  /** The git-ignored folders that are build output as a whole. */
  folders: string[];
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
  backUp(ignored: IgnoredFiles, sources: string[], wasBuilding: (time: number) => boolean): void {
    const { top } = this.repo;
    const { folders, files } = this.backup;
    // What something else went on writing to after the build, such as a database, is no output.
    const lastChange = (paths: string[]) =>
      paths.reduce((last, path) => Math.max(last, statOf(join(top, path))?.ctimeMs ?? 0), 0);
    const found = [...ignored.files].filter(
      ([entry, paths]) =>
        !folders.includes(entry) &&
        (isOutputFolder(entry) || (!paths.some(mayBeInUse) && wasBuilding(lastChange(paths)))),
    );
    folders.push(...found.map(([entry]) => entry));
    const known = new Set(files.map(([path]) => path));
    const paths = [...found.flatMap(([, inside]) => inside), ...builtFrom(top, ignored, sources)];
    for (const path of new Set(paths.filter((one) => !known.has(one) && !mayBeInUse(one)))) {
      const stamp = versionStamp(join(top, path));
      if (stamp === null) continue;
      unlessDenied(() => {
        copyEntry(join(top, path), this.copyOf(files.length));
        files.push([path, stamp]);
      });
    }
  }

  /** The output files that are new or no longer as they were, but for those that are open. */
  listChanged(): string[] {
    const { folders, files } = this.backup;
    if (folders.length === 0 && files.length === 0) return [];
    const stamps = new Map(files);
    const ignored = readIgnoredFiles(this.repo).files;
    const present = folders.flatMap((entry) => ignored.get(entry) ?? []);
    const changed = [...new Set([...stamps.keys(), ...present])].filter(
      (path) => !mayBeInUse(path) && stamps.get(path) !== versionStamp(join(this.repo.top, path)),
    );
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
