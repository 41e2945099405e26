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
  /** "HEAD" when it is detached. */
  branch: string;
  /** Tells the user of a problem that does not stop the command. */
  warn: (message: string) => void;
}

export async function openProject(from: string, warn: Project["warn"]): Promise<Project> {
  const root = requireRoot(from);
  const config = await loadConfig(root);
  const repo = openRepo(root);
  return { root, repo, config, branch: currentBranch(repo), warn };
}
