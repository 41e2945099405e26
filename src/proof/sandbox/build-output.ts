import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { copyEntry, foldersOf, removeEntry, statOf, within } from "../../fs/entries.ts";
import { peekText } from "../../fs/read.ts";
import { stampOf } from "../../fs/stamp.ts";
import { listLoose } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";
import { sortLoose, unlessDenied } from "./ignored-files.ts";

/** Logs and databases, which some process may have open: the gate's own log, for one. They are left alone. */
const LIVE = /\.(?:log|out|err|pid|db|sqlite3?)(?:-\w+)?$/;

/** The git-ignored files of a tree as the control runs left them: build output, for the most part. Paths are from its top. */
export class Outputs {
  private readonly top: string;
  private readonly backups: string;
  private readonly entries: string[];
  private readonly files: string[];
  private readonly stamps = new Map<string, string>();

  constructor(repo: Repo, backups: string) {
    this.top = repo.top;
    this.backups = backups;
    this.entries = listLoose(repo).ignored;
    this.files = this.filesUnder(this.entries);
  }

  /** What a compiler made of these sources. Few compilers remove that when the source goes. */
  madeFrom(sources: string[]): string[] {
    const stemOf = (path: string) => path.replace(/[.$][^/]*$/, "");
    const belowRoot = (path: string) =>
      /(?:^|\/)(?:src\/(?:main|test)\/\w+|src|lib)\/(.+)/.exec(path)?.[1];
    const stems = new Set(sources.map((path) => stemOf(belowRoot(path) ?? basename(path))));
    return this.files.filter((file) => {
      const parts = stemOf(file).split("/");
      return parts.some((_, index) => stems.has(parts.slice(index).join("/")));
    });
  }

  /** All that could stand in for these sources: any build output, and an installed copy of their npm package. */
  standIns(sources: string[]): string[] {
    const folders = [...new Set(sources.flatMap(foldersOf))];
    const names = folders.flatMap(
      (folder) =>
        /"name"\s*:\s*"([@\w][\w./-]*)"/.exec(
          peekText(join(this.top, folder, "package.json")) ?? "",
        )?.[1] ?? [],
    );
    const installed = folders
      .flatMap((folder) => names.map((name) => join(folder, "node_modules", name)))
      .filter((path) => !path.includes("..") && this.isInstalled(path))
      .flatMap((path) => this.filesIn(path));
    return [...this.files.filter((file) => !basename(file).startsWith(".")), ...installed];
  }

  /** Backs up files that are about to be removed or rebuilt; by default, all. */
  keep(files = this.files): void {
    for (const file of files) {
      if (this.stamps.has(file) || !statOf(join(this.top, file))) continue;
      unlessDenied(() => {
        copyEntry(join(this.top, file), join(this.backups, file));
        this.stamps.set(file, stampOf(join(this.top, file)));
      });
    }
  }

  hide(files: string[]): void {
    this.keep(files);
    for (const file of files) if (this.stamps.has(file)) removeEntry(this.top, file);
  }

  /** Brings back those of the files that are no longer as they were backed up. */
  restore(files: Iterable<string>): void {
    for (const file of files) {
      const stamp = this.stamps.get(file);
      if (stamp !== undefined && stamp !== stampOf(join(this.top, file))) {
        copyEntry(join(this.backups, file), join(this.top, file));
      }
    }
  }

  /** Leaves nothing that was built from swapped code. */
  restoreAll(): void {
    const known = new Set(this.files);
    const listed = new Set(this.files.flatMap(foldersOf));
    const files = this.filesUnder(this.entries.filter((entry) => listed.has(entry)));
    for (const file of files) if (!known.has(file)) removeEntry(this.top, file);
    this.restore(this.stamps.keys());
  }

  private filesUnder(entries: string[]): string[] {
    return sortLoose(this.top, entries).files.filter((file) => !LIVE.test(file));
  }

  private isInstalled(path: string): boolean {
    const parent = join(this.top, path, "..");
    if (!existsSync(join(this.top, path)) || within(this.top, realpathSync(parent)) === undefined)
      return false;
    const real = within(this.top, realpathSync(join(this.top, path)));
    return real === undefined || real.includes("node_modules");
  }

  private filesIn(path: string): string[] {
    if (!statOf(join(this.top, path))?.isDirectory()) return [path];
    return readdirSync(join(this.top, path)).flatMap((name) => this.filesIn(join(path, name)));
  }
}
