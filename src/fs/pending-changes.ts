import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { Refusal } from "../errors.ts";
import { localFolder } from "./local.ts";
import { decodeText, readBytes } from "./read.ts";
import { realPath, resolveInside } from "./real-path.ts";
import { replaceFile } from "./write.ts";

/**
 * Changes to a project's text files, kept in memory until all of them are known to be possible,
 * so that a refusal changes nothing. Paths are relative to the project's root.
 */
export class PendingChanges {
  readonly root: string;
  /** The new text of each file, by its real path. Null deletes the file. */
  readonly #pending = new Map<string, string | null>();
  readonly #removableFolders: ((folder: string) => boolean)[] = [];

  constructor(root: string) {
    this.root = realPath(root);
  }

  /** The real paths of the files that would change. */
  get paths(): string[] {
    return [...this.#pending.keys()];
  }

  /** Follows the links in a path, and refuses if they lead out of the project. */
  locate(path: string): string {
    return this.#relative(resolveInside(this.root, path));
  }

  /** A file's text as it will be after saving, or undefined if there will be no such file. */
  read(path: string): string | undefined {
    const pending = this.#pending.get(this.#realPath(path));
    if (pending !== undefined) return pending ?? undefined;
    const bytes = this.#readFromDisk(path);
    if (bytes) decodeText(bytes, path);
    // Unlike the decoded text, this keeps a byte order mark, so that an edit keeps it too.
    return bytes?.toString();
  }

  /** Sets a file's text. Null deletes the file. */
  write(path: string, text: string | null): void {
    const bytes = this.#readFromDisk(path);
    const isUnchanged = text === null ? !bytes : bytes?.equals(Buffer.from(text));
    if (isUnchanged) this.#pending.delete(this.#realPath(path));
    else this.#pending.set(this.locate(path), text);
  }

  /** Appends those of these lines that the file lacks. */
  addLines(path: string, lines: string[]): void {
    const text = this.read(path) ?? "";
    const missing = lines.filter((line) => !text.split(/\r?\n/).includes(line));
    if (missing.length === 0) return;
    const eol = lineEndingOf(text);
    const separator = text === "" || text.endsWith("\n") ? "" : eol;
    this.write(path, text + separator + missing.join(eol) + eol);
  }

  /** The files below a folder, as they are on disk. */
  list(folder: string): string[] {
    return filesIn(join(this.root, folder)).map((name) => `${folder}/${name}`);
  }

  /** Lets `save` remove the folders that match, if its deletions leave them empty. */
  removeEmptyFolders(matches: (folder: string) => boolean): void {
    this.#removableFolders.push(matches);
  }

  /** The folders that saving would create. It refuses if a file or a permission is in the way. */
  newFolders(): string[] {
    const folders = this.paths.flatMap((path) => {
      const missing = parentsOf(path).filter((folder) => !existsSync(join(this.root, folder)));
      const nearest = parentsOf(path)[missing.length] ?? ".";
      if (!statSync(join(this.root, nearest), { throwIfNoEntry: false })?.isDirectory()) {
        throw new Refusal("not-a-folder", `${nearest} is not a folder`, "move it away");
      }
      // A link that leads back to itself does not exist, but a folder cannot be made there either.
      for (const folder of missing) this.locate(folder);
      accessSync(join(this.root, nearest), constants.W_OK);
      return missing;
    });
    return [...new Set(folders)];
  }

  save(): void {
    if (this.#pending.size === 0) return;
    // Either of these may refuse, so they come before the first change.
    this.newFolders();
    localFolder(this.root);
    for (const [path, text] of this.#pending) {
      if (text === null) this.#delete(path);
      else replaceFile(this.root, path, text);
    }
  }

  #delete(path: string): void {
    rmSync(join(this.root, path), { force: true });
    for (const folder of parentsOf(path)) {
      const isRemovable = this.#removableFolders.some((matches) => matches(folder));
      if (!isRemovable || readdirSync(join(this.root, folder)).length > 0) return;
      rmdirSync(join(this.root, folder));
    }
  }

  #readFromDisk(path: string): Buffer | undefined {
    const file = join(this.root, path);
    if (!existsSync(file)) return undefined;
    if (statSync(file).isFile()) return readBytes(file, path);
    throw new Refusal("not-a-file", `${path} is not a file`, "move it away");
  }

  #realPath(path: string): string {
    return this.#relative(realPath(join(this.root, path)));
  }

  #relative(file: string): string {
    return relative(this.root, file).split(sep).join("/");
  }
}

export function lineEndingOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** The folders that contain a path, nearest first. */
function parentsOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [] : [folder, ...parentsOf(folder)];
}

/** The regular files below a folder, with forward slashes. Links inside it are not followed. */
export function filesIn(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      if (!entry.isDirectory()) return entry.isFile() ? entry.name : [];
      return filesIn(join(folder, entry.name)).map((name) => `${entry.name}/${name}`);
    })
    .sort();
}
