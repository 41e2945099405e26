import { findRepo, type Repo } from "./repo.ts";
import { git, startGit } from "./run.ts";

export interface Status {
  /** Null before the first commit. */
  head: string | null;
  /** Paths from `top` whose content on disk is not the index's. */
  unstaged: string[];
  /** Paths from `top` that a commit of everything would change. */
  uncommitted: string[];
  /** Git's own words: equal for as long as HEAD, the index and the list of edited files are. */
  text: string;
}

const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

let started: Promise<string | undefined> | undefined;

function statusArguments({ prefix }: Repo): string[] {
  return [
    ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
    ...["--untracked-files=all", "--ignore-submodules=dirty", ...(prefix ? ["--", prefix] : [])],
  ];
}

/** Sets git going on a project's tree, for the first `currentStatus`. */
export function startStatus(root: string | undefined): void {
  const repo = root === undefined ? undefined : findRepo(root);
  started = repo && startGit(repo, statusArguments(repo));
}

export async function currentStatus(repo: Repo): Promise<Status> {
  const early = started;
  started = undefined;
  const text = await early;
  return text === undefined ? readStatus(repo) : parseStatus(text);
}

export function readStatus(repo: Repo): Status {
  return parseStatus(git(repo, statusArguments(repo)));
}

function parseStatus(text: string): Status {
  const status: Status = {
    head: /# branch\.oid ([0-9a-f]+)/.exec(text)?.[1] ?? null,
    unstaged: [],
    uncommitted: [],
    text,
  };
  for (const entry of text.split("\0")) {
    const skip = FIELDS_BEFORE_PATH[entry.charAt(0)];
    // A path that ends in a slash is another repository or worktree inside this one.
    if (skip === undefined || entry.endsWith("/")) continue;
    const path = entry.split(" ").slice(skip).join(" ");
    status.uncommitted.push(path);
    if (!/^1 .\./.test(entry)) status.unstaged.push(path);
  }
  return status;
}
