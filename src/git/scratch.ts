import { copyFileSync, mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../project/files.ts";
import { git, type Repo } from "./repo.ts";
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
    writeFileSync(`${alternates}.${process.pid}`, real);
    renameSync(`${alternates}.${process.pid}`, alternates);
  }
  return { ...repo, env: { GIT_OBJECT_DIRECTORY: objects } };
}

function withIndex<Result>(repo: Repo, local: string, use: (scratch: Repo, index: string) => Result): Result {
  const index = join(local, `index.${process.pid}.${Date.now()}`);
  try {
    return use({ ...repo, env: { ...withLocalObjects(repo, local).env, GIT_INDEX_FILE: index } }, index);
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
    const update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
    git(scratch, [...WRITE_PLAINLY, ...update], `${status.unstaged.join("\0")}\0`);
    return use(scratch);
  });
}

/** A tree in the local object store that holds these files and no others. */
export function treeOf(repo: Repo, local: string, files: [path: string, blob: string][]): string {
  return withIndex(repo, local, (scratch) => {
    const entries = files.map(([path, blob]) => `100644 ${blob}\t${path}\0`).join("");
    git(scratch, [...WRITE_PLAINLY, "update-index", "-z", "--index-info"], entries);
    return git(scratch, ["write-tree"]).trim();
  });
}
