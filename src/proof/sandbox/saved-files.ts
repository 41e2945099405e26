import { join } from "node:path";
import { moveEntry, removeEmptyFolders, statOf } from "../../fs/entries.ts";
import { LOCAL } from "../../fs/layout.ts";
import { listOf } from "../../text.ts";

/** A file that was in the gate's way, and where it is kept now. */
export interface SavedFile {
  /** From the top of the checkout. */
  path: string;
  /** From the folder of this gate's saved files. */
  savedAs: string;
}

/** Keeps everything that an in-place gate overwrites or removes, and that it did not put there. */
export class SavedFiles {
  private readonly root: string;
  /** From the project's root. */
  private readonly folder: string;
  private readonly files: SavedFile[];

  /** `files` is part of the gate's record, and is added to here. */
  constructor(root: string, startedAt: number, files: SavedFile[]) {
    const time = new Date(startedAt).toISOString().replace(/[:.]/g, "-");
    this.root = root;
    this.folder = `${LOCAL}/saved/${time}`;
    this.files = files;
  }

  /** Chooses where these files will go. The suffix keeps test runners from finding them. */
  add(paths: string[]): SavedFile[] {
    const counts = new Map<string, number>();
    for (const { path } of this.files) counts.set(path, (counts.get(path) ?? 0) + 1);
    return paths.map((path) => {
      const count = counts.get(path) ?? 0;
      const file = { path, savedAs: `${path}${count > 0 ? `.${count + 1}` : ""}.saved` };
      this.files.push(file);
      return file;
    });
  }

  locate({ savedAs }: SavedFile): string {
    return join(this.root, this.folder, savedAs);
  }

  /** Moves the files back into the checkout, whose paths must be free. */
  putBack(files: SavedFile[], top: string): void {
    for (const file of files) moveEntry(this.locate(file), join(top, file.path));
    const paths = files.map(({ savedAs }) => `${this.folder}/${savedAs}`);
    removeEmptyFolders(this.root, paths);
  }

  /** What to tell the user, or undefined if nothing is kept here. */
  describe(): string | undefined {
    const kept = this.files.filter((file) => statOf(this.locate(file)));
    if (kept.length === 0) return undefined;
    const paths = listOf([...new Set(kept.map(({ path }) => path))], 20);
    return (
      "these files changed while the gate ran, and what it replaced or removed is saved in " +
      `${this.folder}: ${paths}`
    );
  }
}
