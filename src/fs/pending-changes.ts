import { isUtf8 } from "node:buffer";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { isAbsolute, join, posix, relative, sep } from "node:path";
import { Refusal } from "../errors.ts";
import { readBytes, replaceFile } from "./files.ts";
import { realPath } from "./real-path.ts";

const MAX_MB = 10;

/** Changes to a project's text files, held back until all are known to be possible. Paths are from the root. */
export class Draft {
  readonly root: string;
  /** Null deletes the file. */
  readonly #pending = new Map<string, string | null>();

  constructor(root: string) {
    this.root = realPath(root);
  }

  /** Where a path really leads. Two hosts' files are often one, by a link. */
  locate(path: string): string {
    const real = relative(this.root, realPath(join(this.root, path))).split(sep);
    if (real[0] !== ".." && !isAbsolute(real.join(sep))) return real.join("/");
    throw new Refusal(
      `${path} leads out of this project by a link; make it a real file or folder here`,
    );
  }

  read(path: string): string | undefined {
    const real = this.locate(path);
    if (this.#pending.has(real)) return this.#pending.get(real) ?? undefined;
    const file = join(this.root, real);
    if (!existsSync(file)) return undefined;
    const stat = statSync(file);
    if (!stat.isFile()) throw new Refusal(`${path} is not a file; move it away`);
    if (stat.size > MAX_MB * 2 ** 20)
      throw new Refusal(`${path} is over ${MAX_MB} MB, the limit; shorten it`);
    const bytes = readBytes(file) ?? Buffer.alloc(0);
    if (bytes.includes(0) || !isUtf8(bytes))
      throw new Refusal(`${path} is not UTF-8 text; save it as UTF-8`);
    return bytes.toString();
  }

  write(path: string, text: string | null): void {
    if ((this.read(path) ?? null) !== text) this.#pending.set(this.locate(path), text);
  }

  /** The files below a folder, as they are on disk. */
  list(folder: string): string[] {
    return filesIn(join(this.root, folder)).map((name) => `${folder}/${name}`);
  }

  /** The folders that writing would create. It refuses if a file, or a lack of permission, is in the way. */
  newFolders(): string[] {
    const folders = new Set<string>();
    for (const path of this.#pending.keys()) {
      const missing = foldersOf(path).filter((folder) => !existsSync(join(this.root, folder)));
      const nearest = foldersOf(path)[missing.length] ?? ".";
      if (!statSync(join(this.root, nearest)).isDirectory())
        throw new Refusal(`${nearest} is not a folder; move it away`);
      accessSync(join(this.root, nearest), constants.W_OK);
      for (const folder of missing) folders.add(folder);
    }
    return [...folders];
  }

  get paths(): string[] {
    return [...this.#pending.keys()];
  }

  /** Makes the changes, and removes the folders that they empty where `mayGo` says so. */
  save(mayGo: (folder: string) => boolean): void {
    this.newFolders();
    for (const [path, text] of this.#pending) {
      const file = join(this.root, path);
      const mode = statSync(file, { throwIfNoEntry: false })?.mode;
      if (text !== null) {
        replaceFile(this.root, path, text);
        if (mode !== undefined) chmodSync(file, mode);
        continue;
      }
      rmSync(file, { force: true });
      for (const folder of foldersOf(path)) {
        if (!mayGo(folder) || readdirSync(join(this.root, folder)).length > 0) break;
        rmdirSync(join(this.root, folder));
      }
    }
  }
}

/** The folders that hold a path, nearest first. */
function foldersOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [] : [folder, ...foldersOf(folder)];
}

/** The plain files below a folder, with forward slashes. Links are not followed. */
export function filesIn(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      if (entry.isDirectory())
        return filesIn(join(folder, entry.name)).map((name) => `${entry.name}/${name}`);
      return entry.isFile() ? entry.name : [];
    })
    .sort();
}
