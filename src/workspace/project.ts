import { protectLocalFolder } from "../fs/local.ts";
import { requireRoot } from "../fs/root.ts";
import { currentBranch } from "../git/refs.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import type { Config } from "../model/config.ts";
import { loadConfig } from "./config.ts";

/** A working tree that uses sp. */
export interface Project {
  root: string;
  repo: Repo;
  config: Config;
  /** "HEAD" when HEAD is detached. */
  branch: string;
  /** Tells the user about a problem that does not stop the command. */
  warn: (message: string) => void;
  /**
   * Loads work from the cache, in which closed tasks have no `evidence`. That is most of a ledger,
   * so the commands that run most often do without it. Reading it then throws a TypeError.
   */
  omitClosedEvidence?: boolean;
}

export async function openProject(from: string, warn: Project["warn"]): Promise<Project> {
  const root = requireRoot(from);
  protectLocalFolder(root);
  const config = await loadConfig(root);
  const repo = openRepo(root);
  return { root, repo, config, branch: currentBranch(repo), warn };
}
