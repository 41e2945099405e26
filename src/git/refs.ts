import { join } from "node:path";
import { peekText } from "../fs/read.ts";
import type { Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";

const REMOTES = ["origin", "upstream"];
const USUAL_DEFAULTS = ["main", "master"];
/** The refs that decide which branch is the default. */
const DEFAULT_REFS = ["refs/remotes/origin/HEAD", ...USUAL_DEFAULTS.flatMap(refsNamed)];
const HEAD_FILES = ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"];
/** With reftable storage, git rewrites this file whenever a ref changes. */
const REFTABLE = "reftable/tables.list";

/** The branch that is checked out or being rebased, else "HEAD". */
export function currentBranch(repo: Repo): string {
  for (const file of HEAD_FILES) {
    const name = /refs\/heads\/(.+)/.exec(peekText(join(repo.gitDir, file)) ?? "")?.[1];
    // With reftable storage the HEAD file is only a placeholder.
    const branch =
      name === ".invalid" ? askGit(repo, ["symbolic-ref", "-q", "--short", "HEAD"]) : name;
    if (branch) return branch;
  }
  return "HEAD";
}

/** The files that change when `currentBranch` does. */
export function headFiles(repo: Repo): string[] {
  return [...HEAD_FILES, REFTABLE].map((file) => join(repo.gitDir, file));
}

export function isMerging(repo: Repo): boolean {
  return peekText(join(repo.gitDir, "MERGE_HEAD")) !== undefined;
}

export function commitOf(repo: Repo, ref: string): string | undefined {
  return askGit(repo, ["rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`]);
}

export function emptyTree(repo: Repo): string {
  return git(repo, ["hash-object", "-t", "tree", "--stdin"], "").trim();
}

/** The nearest ancestor that `head` shares with any of `tips`. */
export function mergeBase(repo: Repo, head: string, tips: string[]): string | undefined {
  return askGit(repo, ["merge-base", head, ...tips]);
}

/** Every ref that a branch name may refer to, with the remote ones first. */
function refsNamed(name: string): string[] {
  return [
    ...REMOTES.map((remote) => `refs/remotes/${remote}/${name}`),
    `refs/remotes/${name}`,
    `refs/heads/${name}`,
  ];
}

export interface BranchTip {
  ref: string;
  commit: string;
  /** True for a symbolic ref, such as origin/HEAD. */
  isAlias: boolean;
}

/** The remote and local refs that exist for a branch name. */
export function tipsOf(repo: Repo, name: string): BranchTip[] {
  const refs = refsNamed(name);
  const format = "--format=%(refname) %(objectname) %(symref)";
  const tips = git(repo, ["for-each-ref", format, ...refs])
    .split("\n")
    .map((line) => line.split(" "))
    .map(([ref = "", commit = "", target]) => ({ ref, commit, isAlias: Boolean(target) }));
  return refs.flatMap((ref) => tips.filter((tip) => tip.ref === ref));
}

/** The remote's default branch, or else main or master. */
export function defaultBranch(repo: Repo): string | undefined {
  const listed = git(repo, ["for-each-ref", "--format=%(refname) %(symref)", ...DEFAULT_REFS]);
  const named = /^refs\/remotes\/origin\/HEAD refs\/remotes\/origin\/(.+)$/m.exec(listed)?.[1];
  return named ?? USUAL_DEFAULTS.find((name) => listed.includes(`/${name} `));
}

/** The files that change when a branch moves. With no name, those that `defaultBranch` reads. */
export function refFiles(repo: Repo, name?: string): string[] {
  const refs = name === undefined ? DEFAULT_REFS : refsNamed(name);
  return ["packed-refs", REFTABLE, "shallow", ...refs].map((path) => join(repo.commonDir, path));
}

/** The names that a branch had before it was renamed. */
export function formerNames(repo: Repo, branch: string): string[] {
  const log = askGit(repo, ["reflog", "show", "--format=%gs", `refs/heads/${branch}`, "--"]) ?? "";
  return [...log.matchAll(/^Branch: renamed refs\/heads\/(\S+) to /gm)].map(
    (found) => found[1] ?? "",
  );
}

/** The roots of the repository's other worktrees. */
export function otherWorktrees(repo: Repo): string[] {
  if (repo.gitDir === repo.commonDir) return [];
  const listed = [...git(repo, ["worktree", "list", "--porcelain"]).matchAll(/^worktree (.+)$/gm)];
  return listed.map((found) => join(found[1] ?? "")).filter((top) => top !== repo.top);
}

/** The ignore rule, as "file:line:pattern", that would keep a path out of a commit. */
export function ignoreRule(repo: Repo, path: string): string | undefined {
  const plain = { ...repo, env: { GIT_LITERAL_PATHSPECS: "0" } };
  const [file, line, pattern] =
    askGit(plain, ["check-ignore", "-v", "-z", "--stdin"], `${repo.prefix}${path}\0`)?.split(
      "\0",
    ) ?? [];
  return pattern && !pattern.startsWith("!") ? `${file}:${line}:${pattern}` : undefined;
}
