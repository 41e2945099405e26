import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  changedAt,
  ifAccessible,
  moveEntry,
  removeEmptyFolders,
  removeTree,
  statOf,
} from "../../fs/entries.ts";
import { LOCAL } from "../../fs/layout.ts";
import { listOf } from "../../text.ts";

/** Build output is replaced by every gate, so all gates share one folder for it. */
const OUTPUT = `${LOCAL}/saved/build-output`;
const OUTPUT_KEPT_DAYS = 30;
/** The suffix keeps test runners from finding the files. */
const SUFFIX = /\.saved(?:-\d+)?$/;

/** Keeps everything that an in-place gate overwrites or removes, and that it did not put there. */
export class SavedFiles {
  private readonly top: string;
  private readonly root: string;
  /** From the project's root. */
  private readonly folder: string;

  constructor(top: string, root: string, startedAt: number) {
    this.top = top;
    this.root = root;
    this.folder = `${LOCAL}/saved/${new Date(startedAt).toISOString().replace(/[:.]/g, "-")}`;
  }

  /** Moves away a file, given from the top of the checkout. Returns its saved name. */
  save(path: string, from = join(this.top, path)): string {
    let name = `${path}.saved`;
    for (let count = 2; statOf(this.locate(name)); count++) name = `${path}.saved-${count}`;
    moveEntry(from, this.locate(name));
    return name;
  }

  has(path: string): boolean {
    return statOf(this.locate(`${path}.saved`)) !== undefined;
  }

  isFolder(name: string): boolean {
    return statOf(this.locate(name))?.isDirectory() === true;
  }

  /** Moves saved files, by path and name, back into the checkout. */
  putBack(files: [path: string, name: string][]): void {
    for (const [path, name] of files) moveEntry(this.locate(name), join(this.top, path));
    const names = files.map(([, name]) => `${this.folder}/${name}`);
    removeEmptyFolders(this.root, names);
  }

  /** What to tell the user, or undefined if nothing is kept here. */
  describe(): string | undefined {
    const paths = new Set(listSaved(this.locate("")).map((name) => name.replace(SUFFIX, "")));
    if (paths.size === 0) return undefined;
    return (
      "these files changed while the gate ran, and what it replaced or removed is saved in " +
      `${this.folder}: ${listOf([...paths], 20)}`
    );
  }

  /** Keeps only the latest version of each file, for a limited time. Returns what to tell. */
  saveOutput(paths: string[]): string | undefined {
    const folder = join(this.root, OUTPUT);
    const oldest = Date.now() - OUTPUT_KEPT_DAYS * 86_400_000;
    const expired = listSaved(folder).filter((name) => changedAt(join(folder, name)) < oldest);
    for (const name of expired) removeTree(join(folder, name));
    removeEmptyFolders(folder, expired);
    for (const path of paths) moveEntry(join(this.top, path), join(folder, `${path}.saved`));
    if (paths.length === 0) return undefined;
    return (
      "build output is back as it was, and what that replaced is saved in " +
      `${OUTPUT} for ${OUTPUT_KEPT_DAYS} days: ${listOf(paths, 20)}`
    );
  }

  private locate(name: string): string {
    return join(this.root, this.folder, name);
  }
}

function listSaved(folder: string, prefix = ""): string[] {
  const entries = ifAccessible(() => readdirSync(join(folder, prefix), { withFileTypes: true }));
  return (entries ?? []).flatMap((entry) =>
    entry.isDirectory() && !SUFFIX.test(entry.name)
      ? listSaved(folder, `${prefix}${entry.name}/`)
      : prefix + entry.name,
  );
}
