import { checkFileSize, decodeText } from "../fs/read.ts";
import type { Repo } from "./repo.ts";
import { git, gitBytes } from "./run.ts";

/** The mode of a tree entry that is a submodule. */
export const SUBMODULE = "160000";

export interface GitObject {
  id: string;
  type: string;
  size: number;
}

/** How git names a project's file at a commit. */
export function fileAt(repo: Repo, commit: string, path: string): string {
  return `${commit}:${repo.prefix}${path}`;
}

/** Looks up many objects with one git process. A missing object is undefined. */
export function findObjects(repo: Repo, names: string[]): (GitObject | undefined)[] {
  if (names.length === 0) return [];
  // The batch protocol is line-based, so a name with a line break is replaced by an invalid one.
  const asked = names.map((name) => `${/[\r\n]/.test(name) ? "?" : name}\n`).join("");
  const lines = git(repo, ["cat-file", "--batch-check"], asked).split("\n");
  return names.map((_, index) => {
    const [, id, type, size] = /^([0-9a-f]+) ([a-z]+) (\d+)$/.exec(lines[index] ?? "") ?? [];
    return id && type ? { id, type, size: Number(size) } : undefined;
  });
}

/** The blob id of each path at a commit, or undefined where the commit has no such file. */
export function blobsAt(repo: Repo, commit: string, paths: string[]): (string | undefined)[] {
  return findObjects(
    repo,
    paths.map((path) => fileAt(repo, commit, path)),
  ).map((object) => object?.id);
}

/** The content of objects that are known to exist, with one git process. */
export function readObjects(repo: Repo, ids: string[]): Buffer[] {
  if (ids.length === 0) return [];
  const output = gitBytes(repo, ["cat-file", "--batch"], `${ids.join("\n")}\n`);
  let offset = 0;
  return ids.map(() => {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** A project's file at a commit, by the rules of `readText`. Undefined if the commit has none. */
export function readTextAt(repo: Repo, commit: string, path: string): string | undefined {
  const bytes = readBytesAt(repo, commit, path);
  return bytes && decodeText(bytes, path);
}

/**
 * Like `readTextAt`, but invalid bytes become U+FFFD. It is for the base branch's config: refusing
 * that would block every pull request, including the one that converts the file.
 */
export function peekTextAt(repo: Repo, commit: string, path: string): string | undefined {
  const bytes = readBytesAt(repo, commit, path);
  return bytes && new TextDecoder().decode(bytes);
}

function readBytesAt(repo: Repo, commit: string, path: string): Buffer | undefined {
  if (path.startsWith("../")) return undefined;
  const [object] = findObjects(repo, [fileAt(repo, commit, path)]);
  if (object?.type !== "blob") return undefined;
  checkFileSize(object.size, path);
  return readObjects(repo, [object.id])[0];
}
