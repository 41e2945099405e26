import { protectLocalFolder } from "../fs/local.ts";
import { requireRoot } from "../fs/root.ts";
import { currentBranch } from "../git/refs.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { type Status, startStatus } from "../git/status.ts";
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
  /** A `git status` that was started with the project. The first snapshot uses it up. */
  earlyStatus?: Promise<Status | undefined>;
}

/** With `readsTree`, git looks at the working tree while the config and the work are loaded. */
export async function openProject(
  from: string,
  warn: Project["warn"],
  { readsTree = false } = {},
): Promise<Project> {
  const root = requireRoot(from);
  protectLocalFolder(root);
  const repo = openRepo(root);
  const earlyStatus = readsTree ? startStatus(repo, root) : undefined;
  const config = await loadConfig(root);
  return { root, repo, config, branch: currentBranch(repo), warn, earlyStatus };
}
