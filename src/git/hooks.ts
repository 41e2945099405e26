import { join } from "node:path";
import type { Repo } from "./repo.ts";
import { askGit } from "./run.ts";

/** The folder of this clone's git hooks, or undefined if a tool such as Husky has moved it. */
export function ownHooksFolder(repo: Repo): string | undefined {
  const usual = join(repo.commonDir, "hooks");
  const configured = askGit(repo, ["config", "--type=path", "core.hooksPath"]);
  return configured === undefined || configured === usual ? usual : undefined;
}
