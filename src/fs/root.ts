import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../errors.ts";
import { CONFIG } from "./layout.ts";

/** The project's root: the nearest folder that has a config. The search stops at a git worktree. */
export function findRoot(from: string): string | undefined {
  for (let dir = from; ; dir = dirname(dir)) {
    if (existsSync(join(dir, CONFIG))) return dir;
    if (existsSync(join(dir, ".git")) || dirname(dir) === dir) return undefined;
  }
}

export function requireRoot(from: string): string {
  const root = findRoot(from);
  if (root) return root;
  throw new UsageError(
    "no-config",
    `there is no ${CONFIG} here or above`,
    "run `sp init` in the project's folder",
  );
}

/** The top folder of the git worktree that contains `from`. */
export function findWorktree(from: string): string | undefined {
  for (let dir = from; ; dir = dirname(dir)) {
    if (existsSync(join(dir, ".git"))) return dir;
    if (dirname(dir) === dir) return undefined;
  }
}
