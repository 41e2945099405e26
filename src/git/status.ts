import { join } from "node:path";
import { localFolder, PROCESS_TAG } from "../fs/local.ts";
import type { Repo } from "./repo.ts";
import { git, gitInBackground } from "./run.ts";

export interface Status {
  /** Null before the first commit. */
  head: string | null;
  /** Paths, relative to `top`, whose content on disk differs from the index. */
  unstaged: string[];
  /** Paths, relative to `top`, that committing everything would change. */
  uncommitted: string[];
  /** Git's raw output. It changes when HEAD, the index or the list of edited files does. */
  text: string;
}

const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

export function readStatus(repo: Repo): Status {
  return parseStatus(git(repo, statusCommand(repo)));
}

/** Reads the status in the background. Undefined on any failure, which `readStatus` explains. */
export async function startStatus(repo: Repo, root: string): Promise<Status | undefined> {
  try {
    const file = join(localFolder(root), `draft.status.${PROCESS_TAG}`);
    return parseStatus(await gitInBackground(repo, statusCommand(repo), file));
  } catch {
    return undefined;
  }
}

function statusCommand(repo: Repo): string[] {
  const format = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
  const scope = ["--untracked-files=all", "--ignore-submodules=dirty"];
  const paths = repo.prefix ? ["--", repo.prefix] : [];
  return ["status", ...format, ...scope, ...paths];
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
