import { join } from "node:path";
import { peekText } from "../fs/read.ts";
import type { Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";

const REMOTES = ["origin", "upstream"];

/** The branch that is checked out or being rebased, else "HEAD". */
export function currentBranch(repo: Repo): string {
  for (const file of ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"]) {
    const name = /refs\/heads\/(.+)/.exec(peekText(join(repo.gitDir, file)) ?? "")?.[1];
    // With reftable storage the HEAD file is only a placeholder.
    const branch =
      name === ".invalid" ? askGit(repo, ["symbolic-ref", "-q", "--short", "HEAD"]) : name;
    if (branch) return branch;
  }
  return "HEAD";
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

/** Where `head` left the nearest of `tips`. */
export function mergeBase(repo: Repo, head: string, tips: string[]): string | undefined {
  return askGit(repo, ["merge-base", head, ...tips]);
}

/** Every ref that a branch's name may stand for, the remotes' first. */
function refsNamed(name: string): string[] {
  return [
    ...REMOTES.map((remote) => `refs/remotes/${remote}/${name}`),
    `refs/remotes/${name}`,
    `refs/heads/${name}`,
  ];
}

/** Those of a branch's refs that exist, with their commits. */
export function tipsOf(repo: Repo, name: string): { ref: string; commit: string }[] {
  const refs = refsNamed(name);
  const listed = git(repo, ["for-each-ref", "--format=%(refname) %(objectname)", ...refs]).split(
    "\n",
  );
  const commits = new Map(listed.map((line) => line.split(" ") as [string, string]));
  return refs.flatMap((ref) => {
    const commit = commits.get(ref);
    return commit ? [{ ref, commit }] : [];
  });
}

/** The remote's default branch, else main or master. */
export function defaultBranch(repo: Repo): string | undefined {
  const usual = ["main", "master"];
  const refs = ["refs/remotes/origin/HEAD", ...usual.flatMap(refsNamed)];
  const listed = git(repo, ["for-each-ref", "--format=%(refname) %(symref)", ...refs]);
  const named = /^refs\/remotes\/origin\/HEAD refs\/remotes\/origin\/(.+)$/m.exec(listed)?.[1];
  return named ?? usual.find((name) => listed.includes(`/${name} `));
}

/** The files and folders that git touches when one of these branches, or the default one, moves. */
export function refFiles(repo: Repo, names: string[]): string[] {
  const folders = ["refs/heads", ...REMOTES.map((remote) => `refs/remotes/${remote}`)];
  return ["packed-refs", "reftable", "shallow", ...folders, ...names.flatMap(refsNamed)].map(
    (path) => join(repo.commonDir, path),
  );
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
