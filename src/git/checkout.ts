import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOME } from "../fs/layout.ts";
import type { Version } from "./changes.ts";
import { findObjects } from "./objects.ts";
import { findRepo, type Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";
import { readStatus } from "./status.ts";

const quoted = (path: string) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
const nulEnded = (items: string[]) => items.map((item) => `${item}\0`).join("");

/**
 * Checks out `commit` in `top`, as a repository of its own that uses the objects, refs and settings
 * of `repo`, so that tests which call git work there. `git worktree` would write under the
 * original's .git, and `git clone` would copy a shallow repository whole.
 */
export function checkOut(repo: Repo, commit: string | null, top: string, sha256: boolean): Repo {
  const gitDir = join(top, ".git");
  for (const folder of ["objects/info", "refs", "info"])
    mkdirSync(join(gitDir, folder), { recursive: true });
  const settings = [
    `[include]\npath = ${quoted(join(repo.commonDir, "config"))}\npath = ` +
      `${quoted(join(repo.gitDir, "config.worktree"))}`,
    `[core]\nrepositoryformatversion = 1\nbare = false\nworktree = ${quoted(top)}\nfsmonitor ` +
      "= false\nsplitIndex = false",
    `[extensions]\nobjectformat = ${sha256 ? "sha256" : "sha1"}`,
    `[lfs]\nstorage = ${quoted(join(repo.commonDir, "lfs"))}`,
  ];
  writeFileSync(join(gitDir, "config"), `${settings.join("\n")}\n`);
  writeFileSync(
    join(gitDir, "objects/info/alternates"),
    `${quoted(join(repo.commonDir, "objects"))}\n`,
  );
  writeFileSync(
    join(gitDir, "packed-refs"),
    git(repo, ["for-each-ref", "--format=%(objectname) %(refname)"]),
  );
  writeFileSync(join(gitDir, "HEAD"), `${commit ?? "ref: refs/heads/main"}\n`);
  for (const file of ["shallow", "info/exclude", "info/attributes", "info/sparse-checkout"]) {
    const from = [repo.gitDir, repo.commonDir].map((dir) => join(dir, file)).find(existsSync);
    if (from) copyFileSync(from, join(gitDir, file));
  }
  const copy = { top, prefix: repo.prefix, gitDir, commonDir: gitDir };
  if (commit === null) return copy;
  git(copy, [
    "-c",
    "checkout.workers=0",
    "read-tree",
    "--reset",
    "-u",
    "--no-recurse-submodules",
    commit,
  ]);
  if (!existsSync(join(top, ".gitmodules"))) return copy;
  for (const [, pinned = "", path = ""] of git(copy, ["ls-files", "-sz"]).matchAll(
    /160000 (\w+) 0\t([^\0]+)/g,
  )) {
    const inner = existsSync(join(repo.top, path, ".git"))
      ? findRepo(join(repo.top, path))
      : undefined;
    if (inner && findObjects(inner, [pinned])[0])
      checkOut(inner, pinned, join(top, path), pinned.length > 40);
  }
  return copy;
}

/** What git does not track, from `top`. A folder with no tracked file is listed as a whole. */
export function listUntracked(repo: Repo): { ignored: string[]; untracked: string[] } {
  const entries = git(repo, [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignored",
    "-unormal",
  ]).split("\0");
  const marked = (mark: string) =>
    entries
      .filter((entry) => entry.startsWith(mark))
      .map((entry) => entry.slice(3).replace(/\/$/, ""));
  return { ignored: marked("!! "), untracked: marked("?? ") };
}

/** The files, from `top`, that differ from the index. A nested repository is not among them. */
export function listStrays(
  repo: Repo,
  status = readStatus(repo),
): { edited: string[]; added: string[] } {
  const untracked = new Set(status.text.split("\0").filter((entry) => entry.startsWith("? ")));
  const isAdded = (path: string) => untracked.has(`? ${path}`);
  return {
    edited: status.unstaged.filter((path) => !isAdded(path)),
    added: status.unstaged.filter(isAdded),
  };
}

/** The tracked files, from `top`, whose times differ from the index's, whatever their content. */
export function listTouched(repo: Repo): string[] {
  return git(repo, ["diff-files", "--name-only", "-z"]).split("\0").filter(Boolean);
}

/** The project's tracked files, from its root. */
export function listTracked(repo: Repo): string[] {
  const paths = git(repo, ["ls-files", "-z", "--", repo.prefix || "."]).split("\0");
  return paths.filter(Boolean).map((path) => path.slice(repo.prefix.length));
}

/** Ledgers do not count, since they quote the names of tests. */
export function isInTrackedFile(repo: Repo, text: string): boolean {
  const files = askGit(repo, ["grep", "-lzIF", "-e", text, "--", repo.prefix || "."]) ?? "";
  return files.split("\0").some((path) => path !== "" && !path.split("/").includes(HOME));
}

/** Writes these paths, from `top`, as the index has them. The index itself is only read. */
export function restoreFiles(repo: Repo, paths: string[]): void {
  if (paths.length > 0) git(repo, ["checkout-index", "-f", "-z", "--stdin"], nulEnded(paths));
}

/**
 * Writes versions of files into `folder` as a checkout would, with modes, line endings and filters.
 * `index` is a free path for a temporary index.
 */
export function writeVersions(
  repo: Repo,
  index: string,
  files: [path: string, version: Version][],
  folder: string,
): void {
  if (files.length === 0) return;
  const scratch = { ...repo, env: { GIT_INDEX_FILE: index } };
  const plainly = ["-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"];
  const entries = files.map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}`);
  git(scratch, [...plainly, "update-index", "-z", "--index-info"], nulEnded(entries));
  git(scratch, [...plainly, "checkout-index", "-f", "-a", `--prefix=${folder}/`]);
  rmSync(index);
}

/** Where two blobs differ: `removed` old lines are replaced by `added` lines from line `first`. */
export interface Hunk {
  first: number;
  added: number;
  removed: number;
}

/** Changes of white space are ignored, unless `countsSpace` is set. */
export function hunksBetween(repo: Repo, from: string, to: string, countsSpace = false): Hunk[] {
  const options =
    "-U0 --inter-hunk-context=0 --histogram --no-ext-diff --no-textconv --no-color".split(" ");
  const space = countsSpace ? "--ignore-space-at-eol" : "-w";
  const headers = git(repo, ["diff", ...options, space, from, to]).matchAll(
    /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm,
  );
  // Where nothing is added, git gives the line before the place.
  return [...headers].map(([, removed = 1, first, added = 1]) => ({
    first: Number(first) + Number(added === "0"),
    added: Number(added),
    removed: Number(removed),
  }));
}
