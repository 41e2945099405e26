// Questions about how git and a clone are set up.

import type { Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";

/** Git's version, such as "2.43.0". */
export function gitVersion(repo: Repo): string {
  return /\d+\.\d+(\.\d+)?/.exec(git(repo, ["version"]))?.[0] ?? "";
}

/** Fails with git's own message if the repository is damaged, or git does not trust its owner. */
export function requireUsableRepo(repo: Repo): void {
  git(repo, ["rev-parse", "--git-dir"]);
}

export function remoteUrl(repo: Repo, remote: string): string | undefined {
  return askGit(repo, ["remote", "get-url", remote]);
}

/** Whether git tracks any file in this folder of the project. */
export function tracksFilesIn(repo: Repo, folder: string): boolean {
  return git(repo, ["ls-files", "--", repo.prefix + folder]) !== "";
}

/** Whether git merges this file of the project by keeping the lines of both sides. */
export function mergesByUnion(repo: Repo, path: string): boolean {
  return git(repo, ["check-attr", "merge", "--", repo.prefix + path]).endsWith(": union\n");
}
