// The local folder contains what is never committed: journals, logs, caches and copies of
// uncommitted files. Any of them may contain a secret, so only its owner may open the folder.

import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { HOME, LOCAL } from "./layout.ts";
import { resolveInside } from "./real-path.ts";

/** Names this process's temporary files. Process ids alone repeat across containers. */
export const PROCESS_TAG = `${process.pid}.${Math.random().toString(36).slice(2)}`;

const KEPT_DAYS = 30;

/**
 * Returns the local folder, or a folder directly inside it, ready to be written to: it exists,
 * it is private, git ignores it, and it is not a link.
 */
export function localFolder(root: string, subfolder = "."): string {
  if (!lstatSync(join(root, HOME), { throwIfNoEntry: false })?.isDirectory()) {
    mkdirSync(resolveInside(root, HOME), { recursive: true });
  }
  const local = makePrivateFolder(join(root, LOCAL));
  const ignoreFile = join(local, ".gitignore");
  if (!existsSync(ignoreFile)) writeAndRename(local, ignoreFile, "*\n");
  return subfolder === "." ? local : makePrivateFolder(join(local, subfolder));
}

/** Makes an existing local folder private, or refuses it if it is a link. */
export function protectLocalFolder(root: string): void {
  if (existsSync(join(root, LOCAL))) localFolder(root);
}

/**
 * Replaces a file in the local folder atomically. `name` is relative to that folder. With `flush`,
 * the content also survives a power cut.
 */
export function replaceLocalFile(
  root: string,
  name: string,
  content: string | Buffer,
  { flush = false } = {},
): void {
  const folder = localFolder(root, dirname(name));
  writeAndRename(folder, join(folder, basename(name)), content, flush);
}

/** Removes old logs, caches and drafts. Journals are evidence, so they stay. */
export function sweep(root: string): void {
  const filesIn = (folder: string) => readdirSync(folder).map((name) => join(folder, name));
  const files = [
    ...filesIn(localFolder(root, "cache")),
    ...filesIn(localFolder(root, "logs")),
    // A command that was killed leaves these behind.
    ...filesIn(localFolder(root)).filter((file) => /^(draft|index)\./.test(basename(file))),
  ];
  const oldest = Date.now() - KEPT_DAYS * 86_400_000;
  for (const file of files) {
    const stat = lstatSync(file, { throwIfNoEntry: false });
    if (stat && stat.mtimeMs < oldest) rmSync(file, { recursive: true, force: true });
  }
}

/** Creates a folder that only its owner can open, or tightens an existing one. Refuses a link. */
export function makePrivateFolder(folder: string): string {
  const stat = lstatSync(folder, { throwIfNoEntry: false });
  if (!stat) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } else if (!stat.isDirectory()) {
    throw new Refusal(
      "local-not-a-folder",
      `${folder} is ${stat.isSymbolicLink() ? "a link" : "a file"}, but sp keeps private files ` +
        "there and deletes old ones",
      "remove it, or put a real folder in its place",
    );
  } else if (stat.mode & 0o077) {
    try {
      chmodSync(folder, 0o700);
    } catch {
      // Some file systems have no modes, and others are mounted read-only.
    }
  }
  return folder;
}

function writeAndRename(
  folder: string,
  file: string,
  content: string | Buffer,
  flush = false,
): void {
  const draft = join(folder, `draft.${PROCESS_TAG}`);
  try {
    writeFileSync(draft, content, { mode: 0o600, flush });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
