import type { Repo } from "./repo.ts";
import { askGit, git } from "./run.ts";

const RECENT_COMMITS = 20;

/** Paths from the top of the worktree. */
export interface LocalFiles {
  modified: string[];
  untracked: string[];
  /** An ignored folder is listed once, with a slash at its end. */
  ignored: string[];
}

/** The files whose content is not committed. */
export function localFiles(repo: Repo): LocalFiles {
  const entries = git(repo, [
    ...["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all"],
    ...["--untracked-files=all", "--ignored=matching"],
  ]).split("\0");
  const withStatus = (status: RegExp) =>
    entries.filter((entry) => status.test(entry)).map((entry) => entry.slice(3));
  return {
    modified: withStatus(/^[^?!]/),
    untracked: withStatus(/^\?/),
    ignored: withStatus(/^!/),
  };
}

export function trackedFiles(repo: Repo): string[] {
  return git(repo, ["ls-files", "-z"]).split("\0").filter(Boolean);
}

/** The files that the last few commits changed, newest first. */
export function recentlyChangedFiles(repo: Repo): string[] {
  const log = ["log", `-${RECENT_COMMITS}`, "--format=", "--name-only", "--no-renames", "-z"];
  // The first commit of a shallow clone would list every file.
  return (askGit(repo, ["-c", "log.showRoot=false", ...log]) ?? "").split("\0").filter(Boolean);
}
