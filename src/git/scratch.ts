import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { PROCESS_TAG, readText } from "../fs/files.ts";
import type { Version } from "./changes.ts";
import type { Repo } from "./repo.ts";
import { git } from "./run.ts";
import type { Status } from "./status.ts";

// Git is given an index and an object store of sp's own, in the local folder. It can then treat uncommitted
// content as it treats commits, with filters and line endings applied, while nothing is written under .git.

const WRITE_PLAINLY = [
  "core.splitIndex=false",
  "core.safecrlf=false",
  "core.looseCompression=1",
  "core.fsync=none",
].flatMap((setting) => ["-c", setting]);

/** The repository, also able to see the uncommitted content that sp has fingerprinted. */
export function withLocalObjects(repo: Repo, local: string): Repo {
  const objects = join(local, "objects");
  const alternates = join(objects, "info", "alternates");
  const real = `${join(repo.commonDir, "objects")}\n`;
  if (readText(alternates) !== real) {
    mkdirSync(join(objects, "info"), { recursive: true });
    writeFileSync(`${alternates}.${PROCESS_TAG}`, real);
    renameSync(`${alternates}.${PROCESS_TAG}`, alternates);
  }
  return { ...repo, env: { GIT_OBJECT_DIRECTORY: objects } };
}

function withIndex<Result>(
  repo: Repo,
  local: string,
  use: (scratch: Repo, index: string) => Result,
): Result {
  const index = join(local, `index.${PROCESS_TAG}`);
  try {
    return use(
      { ...repo, env: { ...withLocalObjects(repo, local).env, GIT_INDEX_FILE: index } },
      index,
    );
  } finally {
    rmSync(index, { force: true });
  }
}

/** Calls `use` with a repository whose index holds the working tree as it is. */
export function withWorkingTree<Result>(
  repo: Repo,
  local: string,
  status: Status,
  use: (staged: Repo) => Result,
): Result {
  if (status.unstaged.length === 0) return use(withLocalObjects(repo, local));
  return withIndex(repo, local, (scratch, index) => {
    const real = statSync(join(repo.gitDir, "index"), { throwIfNoEntry: false });
    if (real) {
      copyFileSync(join(repo.gitDir, "index"), index);
      // Git re-reads a file that is not older than the index. A newer copy would make it trust a stale entry.
      utimesSync(index, real.atime, Math.max(1, Math.floor(real.mtimeMs / 1000)));
    }
    stage(scratch, status.unstaged);
    return use(scratch);
  });
}

/** Takes these paths, from `top`, into the index as they are on disk. Never for the user's own index. */
export function stage(repo: Repo, paths: string[]): void {
  // Git refuses a path behind a link. A link that stands where a folder stood replaces the folder's files anyway.
  const all = new Set(paths);
  const isLink = (path: string) =>
    all.has(path) && lstatSync(join(repo.top, path), { throwIfNoEntry: false })?.isSymbolicLink();
  const isBehindLink = (path: string) =>
    [...path.matchAll(/\//g)].some(({ index }) => isLink(path.slice(0, index)));
  const listed = paths.flatMap((path) => (isBehindLink(path) ? [] : `${path}\0`));
  git(
    repo,
    [...WRITE_PLAINLY, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
    listed.join(""),
  );
}

/** A tree in the local object store that holds these files and no others. */
export function treeOf(
  repo: Repo,
  local: string,
  files: [path: string, version: Version][],
): string {
  return withIndex(repo, local, (scratch) => {
    const entries = files.map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}\0`).join("");
    git(scratch, [...WRITE_PLAINLY, "update-index", "-z", "--index-info"], entries);
    return git(scratch, ["write-tree"]).trim();
  });
}
