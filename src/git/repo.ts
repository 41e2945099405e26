import { join, relative, resolve, sep } from "node:path";
import { UsageError } from "../errors.ts";
import { peekText } from "../fs/read.ts";
import { findWorktree } from "../fs/root.ts";

export interface Repo {
  /** The top folder of the worktree. Git runs here. */
  top: string;
  /** From `top` to the project's root: "" or a path that ends in a slash. */
  prefix: string;
  gitDir: string;
  /** Where refs and objects are. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
  /** Added to git's environment, to give it another index or object store. */
  env?: Record<string, string>;
  /** Keeps Ctrl-C from ending git, for work that must be completed. */
  isUninterruptible?: boolean;
}

/** Reads the repository's layout from its files, because starting git would slow every command. */
export function findRepo(root: string): Repo | undefined {
  const top = findWorktree(root);
  if (top === undefined) return undefined;
  const link = peekText(join(top, ".git"))?.replace("gitdir:", "");
  const gitDir = resolve(top, link?.trim() ?? ".git");
  const commonDir = resolve(gitDir, peekText(join(gitDir, "commondir"))?.trim() ?? ".");
  return {
    top,
    prefix: top === root ? "" : `${relative(top, root).split(sep).join("/")}/`,
    gitDir,
    commonDir,
  };
}

export function openRepo(root: string): Repo {
  const repo = findRepo(root);
  if (repo) return repo;
  throw new UsageError(
    "not-a-repository",
    `${root} is not in a git repository, and sp ties evidence to git's content`,
    "run `git init`",
  );
}

/** The settings files under .git that can change how git hashes or diffs a file. */
export function settingsFiles({ gitDir, commonDir }: Repo): string[] {
  return [
    join(commonDir, "config"),
    join(commonDir, "info", "attributes"),
    join(gitDir, "config.worktree"),
  ];
}
