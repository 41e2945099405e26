import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { UsageError } from "../errors.ts";
import { peekText } from "../fs/read.ts";

export interface Repo {
  /** The worktree's own root. Git runs here. */
  top: string;
  /** From `top` to the project's root: "" or a path that ends in a slash. */
  prefix: string;
  gitDir: string;
  /** Where refs and objects are; not `gitDir` in a linked worktree. */
  commonDir: string;
  /** Added to git's environment, to give it another index or object store. */
  env?: Record<string, string>;
}

/** Found from the files, as starting git for it would slow every command. */
export function findRepo(root: string): Repo | undefined {
  let top = root;
  while (!existsSync(join(top, ".git"))) {
    if (dirname(top) === top) return undefined;
    top = dirname(top);
  }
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
    `${root} is not in a git repository, and sp ties evidence to git's content; run \`git init\``,
  );
}
