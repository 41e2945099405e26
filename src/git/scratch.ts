// sp gives git an index and an object store of its own, in the local folder. Git can then treat
// uncommitted files like committed ones, with filters and line endings applied, while nothing is
// written under .git. The store contains copies of uncommitted files, so it is private and pruned.

import {
  copyFileSync,
  lstatSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { localFolder, makePrivateFolder, PROCESS_TAG, replaceLocalFile } from "../fs/local.ts";
import { peekText } from "../fs/read.ts";
import type { FileChange, Version } from "./changes.ts";
import type { Repo } from "./repo.ts";
import { git, gitBytes } from "./run.ts";
import { readStatus, type Status } from "./status.ts";

const STORE = "copies";
/** Says which file each copy was made from, in NUL-separated "<blob> <path>" entries. */
const SOURCES = `${STORE}/sources`;
/** A copy that is not listed yet may belong to another command that is still running. */
const UNLISTED_GRACE_MS = 60_000;

const SCRATCH_SETTINGS = [
  "core.splitIndex=false",
  "core.safecrlf=false",
  "core.looseCompression=1",
  "core.fsync=none",
].flatMap((setting) => ["-c", setting]);

/** The repository, extended with the uncommitted content that sp has fingerprinted. */
export function withLocalObjects(repo: Repo, local: string): Repo {
  const objects = join(repo.commonDir, "objects");
  const env = {
    GIT_OBJECT_DIRECTORY: makePrivateFolder(join(local, STORE)),
    // The quotes keep a colon in the path from being read as a separator.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objects.replace(/["\\]/g, "\\$&")}"`,
  };
  return { ...repo, env };
}

/** Calls `use` with a repository whose index matches the working tree. */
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
      // Git re-reads any file that is not older than the index. If the copy were newer than the
      // original, git would trust a stale entry.
      utimesSync(index, real.atime, Math.max(1, Math.floor(real.mtimeMs / 1000)));
    }
    stage(scratch, status.unstaged);
    return use(scratch);
  });
}

/**
 * The mode, blob and path of every file in the whole repository: in a commit, or else as committing
 * everything would leave them. An edit that git was told not to notice makes the two lists differ.
 */
export function listContent(repo: Repo, root: string, commit: string | null): string[] {
  const whole = { ...repo, prefix: "" };
  const local = localFolder(root);
  const list = (from: Repo) => git(from, ["ls-files", "--stage", "-v", "-z"]).split("\0");
  if (commit === null) return withWorkingTree(whole, local, readStatus(whole), list);
  return withIndex(whole, local, (scratch) => {
    git(scratch, [...SCRATCH_SETTINGS, "read-tree", commit]);
    return list(scratch);
  });
}

/** Stages paths, relative to `top`, as they are on disk. Never use it on the user's own index. */
export function stage(repo: Repo, paths: string[]): void {
  // Git refuses a path below a link. Staging a link that replaced a folder removes those paths.
  const all = new Set(paths);
  const isLink = (path: string) =>
    all.has(path) && lstatSync(join(repo.top, path), { throwIfNoEntry: false })?.isSymbolicLink();
  const isBelowLink = (path: string) =>
    [...path.matchAll(/\//g)].some(({ index }) => isLink(path.slice(0, index)));
  const listed = paths.flatMap((path) => (isBelowLink(path) ? [] : `${path}\0`));
  git(
    repo,
    [...SCRATCH_SETTINGS, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
    listed.join(""),
  );
}

/** Writes a tree of exactly these files to the local object store, and returns its id. */
export function treeOf(
  repo: Repo,
  local: string,
  files: [path: string, version: Version][],
): string {
  return withIndex(repo, local, (scratch) => {
    const entries = files.map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}\0`).join("");
    git(scratch, [...SCRATCH_SETTINGS, "update-index", "-z", "--index-info"], entries);
    return git(scratch, ["write-tree"]).trim();
  });
}

/**
 * A patch between two trees for a person to read, with a summary at the top. The branch's own
 * `.gitattributes` could mark code as binary, so git runs in an empty folder, where it finds none.
 * Files with one of the `textExtensions` are shown even if they contain a NUL byte.
 */
export function diffTrees(
  repo: Repo,
  local: string,
  [before, after]: [string, string],
  textExtensions: string[],
): Buffer {
  const top = makePrivateFolder(join(local, `draft.diff.${PROCESS_TAG}`));
  try {
    const attributes = join(top, "attributes");
    writeFileSync(attributes, textExtensions.map((extension) => `*${extension} diff\n`).join(""));
    const env = {
      ...repo.env,
      GIT_DIR: repo.gitDir,
      GIT_WORK_TREE: top,
      GIT_INDEX_FILE: join(top, "index"),
    };
    const settings = ["-c", "core.quotePath=false", "-c", `core.attributesFile=${attributes}`];
    const options = ["-p", "-M", "--stat=120", "--no-ext-diff", "--no-textconv"];
    return gitBytes({ ...repo, top, env }, [...settings, "diff-tree", ...options, before, after]);
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

/**
 * Deletes every copy of a file that the branch no longer changes, such as one that was deleted or
 * git-ignored. Earlier versions of the other files stay, because `sp diff` needs the version that
 * each task left, and that may never have been committed.
 */
export function pruneLocalObjects(
  repo: Repo,
  root: string,
  status: Status,
  changes: FileChange[],
): void {
  const local = localFolder(root);
  const previous = peekText(join(local, SOURCES));
  // Version 0.1.0 kept its copies here, with no record of the files that they came from.
  if (previous === undefined) rmSync(join(local, "objects"), { recursive: true, force: true });
  const current = new Map(changes.flatMap(({ path, after }) => (after ? [[path, after]] : [])));
  const entries = new Set(previous ? previous.split("\0") : []);
  for (const path of status.unstaged.map((fromTop) => fromTop.slice(repo.prefix.length))) {
    const version = current.get(path);
    if (version) entries.add(`${version.blob} ${path}`);
  }
  const kept = [...entries].filter((entry) => current.has(entry.slice(entry.indexOf(" ") + 1)));
  if (kept.join("\0") === previous) return;
  replaceLocalFile(root, SOURCES, kept.join("\0"));
  const blobsOf = (list: string[]) => new Set(list.map((entry) => entry.split(" ", 1)[0]));
  const [listed, needed] = [blobsOf([...entries]), blobsOf(kept)];
  for (const id of looseObjects(join(local, STORE)).filter((found) => !needed.has(found))) {
    const file = join(local, STORE, id.slice(0, 2), id.slice(2));
    const written = lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (listed.has(id) || Date.now() - written > UNLISTED_GRACE_MS) rmSync(file, { force: true });
  }
}

function looseObjects(store: string): string[] {
  return readdirSync(store, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name.length === 2)
    .flatMap(({ name: folder }) => readdirSync(`${store}/${folder}`).map((name) => folder + name));
}

function withIndex<Result>(
  repo: Repo,
  local: string,
  use: (scratch: Repo, index: string) => Result,
): Result {
  const index = join(local, `index.${PROCESS_TAG}`);
  const env = { ...withLocalObjects(repo, local).env, GIT_INDEX_FILE: index };
  try {
    return use({ ...repo, env }, index);
  } finally {
    rmSync(index, { force: true });
  }
}
