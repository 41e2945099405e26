import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../errors.ts";
import { CONFIG } from "./layout.ts";

/** The nearest folder with a config, never looked for above the git worktree's own root. */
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
    `there is no ${CONFIG} here or above; run \`sp init\` in the project's folder`,
  );
}
