import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../errors.ts";
import { LOCAL } from "./layout.ts";

/** Names this process's drafts. Process ids alone repeat across sandboxes. */
export const PROCESS_TAG = `${process.pid}.${Math.random().toString(36).slice(2)}`;

/** A file's bytes, or undefined when there is no such file. */
export function readBytes(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

export function readText(file: string): string | undefined {
  const bytes = readBytes(file);
  return bytes && new TextDecoder().decode(bytes);
}

/** The folder for what is never committed, made to ignore itself. */
export function localFolder(root: string): string {
  const folder = join(root, LOCAL);
  if (!existsSync(join(folder, ".gitignore"))) {
    const draft = join(folder, `.gitignore.${PROCESS_TAG}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, "*\n");
    renameSync(draft, join(folder, ".gitignore"));
  }
  return folder;
}

const KEPT_DAYS = 30;

/** Removes old logs, caches and copies of uncommitted files. Journals are evidence, and stay. */
export function sweep(root: string): void {
  const oldest = Date.now() - KEPT_DAYS * 86_400_000;
  for (const folder of ["cache", "logs", "objects"]
    .map((name) => join(root, LOCAL, name))
    .filter(existsSync)) {
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
      const stat = statSync(join(folder, name), { throwIfNoEntry: false });
      if (stat?.isFile() && stat.mtimeMs < oldest) rmSync(join(folder, name), { force: true });
    }
  }
}

/** Replaces a file whole or not at all. The draft is kept in the local folder, so a kill leaves nothing to commit. */
export function replaceFile(root: string, path: string, content: string | Buffer): void {
  const draft = join(localFolder(root), `draft.${PROCESS_TAG}`);
  try {
    writeFileSync(draft, content);
    mkdirSync(dirname(join(root, path)), { recursive: true });
    renameSync(draft, join(root, path));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
