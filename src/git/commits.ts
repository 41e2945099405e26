import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  /**
   * The project's files that the commit changes, with their blobs before and after. For a merge,
   * it lists only files with lines that come from no parent.
   */
  files: { path: string; before: string; after: string }[];
}

const MAX_REFLOG = 1000;

/** The commits in `base..head`, each after its parents. `base` may be the empty tree. */
export function listCommits(repo: Repo, base: string, head: string): Commit[] {
  const listed = git(repo, [
    "rev-list",
    "--topo-order",
    "--reverse",
    "--format=%H %T %P",
    head,
    `^${base}`,
    "--",
  ]);
  const commits = new Map<string, Commit>();
  for (const line of listed.split("\n").filter((row) => row && !row.startsWith("commit "))) {
    const [id = "", tree = "", ...parents] = line.trim().split(" ");
    commits.set(id, { id, tree, parents, files: [] });
  }
  if (commits.size === 0) return [];
  const options = [
    "--stdin",
    "-r",
    "-z",
    "--root",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--ignore-submodules=none",
  ];
  const ids = `${[...commits.keys()].join("\n")}\n`;
  const fields = git(repo, ["diff-tree", ...options, "-c", "--", repo.prefix || "."], ids).split(
    "\0",
  );
  let commit: Commit | undefined;
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] as string;
    if (field.startsWith(":")) {
      const blobs = field.match(/[0-9a-f]{40,}/g) ?? [];
      const path = (fields[++index] ?? "").slice(repo.prefix.length);
      commit?.files.push({ path, before: blobs[0] ?? "", after: blobs.at(-1) ?? "" });
    } else commit = commits.get(field);
  }
  for (const merge of commits.values()) {
    if (merge.parents.length > 1)
      merge.files = merge.files.filter(({ path }) => hasOwnLines(repo, merge.id, path));
  }
  return [...commits.values()];
}

/** A file that both sides changed differs from each parent, even if it merged with no conflict. */
function hasOwnLines(repo: Repo, merge: string, path: string): boolean {
  const options = ["--cc", "-U0", "--no-commit-id", "--no-ext-diff", "--no-textconv"];
  return git(repo, ["diff-tree", ...options, merge, "--", `${repo.prefix}${path}`]).trim() !== "";
}

/**
 * The commits that a branch or detached HEAD once contained, and that neither `head` nor `base`
 * contains now. Each maps to whether some other branch still contains it.
 */
export function formerCommits(
  repo: Repo,
  branch: string,
  base: string,
  head: string,
): Map<string, boolean> {
  const ref = branch === "HEAD" ? branch : `refs/heads/${branch}`;
  const log =
    askGit(repo, ["rev-list", "--walk-reflogs", `-${MAX_REFLOG}`, "--format=%H %gs", ref, "--"]) ??
    "";
  const entries = [...log.matchAll(/^([0-9a-f]{40,}) ?(.*)$/gm)];
  // Entries from before the last checkout belong to other work.
  const own =
    entries.findIndex(([, , what]) => what?.startsWith("checkout: ")) + 1 || entries.length;
  const revisions = [...entries.slice(0, own).map(([, id]) => id), `^${head}`, `^${base}`, ""].join(
    "\n",
  );
  const list = (...more: string[]) =>
    askGit(repo, ["rev-list", "--ignore-missing", "--stdin", ...more], revisions)?.match(/\w+/g) ??
    [];
  const former = list();
  const orphans = new Set(former.length > 0 ? list("--not", "--branches") : []);
  return new Map(former.map((id) => [id, !orphans.has(id)]));
}

/** The commits that are not an ancestor of any of the others. */
export function tipsAmong(repo: Repo, commits: string[]): string[] {
  if (commits.length < 2) return commits;
  const ancestors = git(repo, ["rev-list", "--stdin"], commits.map((id) => `${id}^@\n`).join(""));
  const covered = new Set(ancestors.split("\n"));
  return commits.filter((id) => !covered.has(id));
}

/** The root of the repository's first worktree, with forward slashes. */
export function mainCheckout(repo: Repo): string {
  const { top, gitDir, commonDir } = repo;
  const ofSubmodule = () =>
    askGit(repo, ["config", "--file", join(commonDir, "config"), "core.worktree"]) ?? top;
  const linked = () =>
    basename(commonDir) === ".git" ? dirname(commonDir) : resolve(commonDir, ofSubmodule());
  return realpathSync(gitDir === commonDir ? top : linked())
    .split(sep)
    .join("/");
}
