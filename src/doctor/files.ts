import { join } from "node:path";
import { parseConfig } from "../config/parse.ts";
import { CONFIG } from "../fs/layout.ts";
import { readText } from "../fs/read.ts";
import { findRoot, findWorktree } from "../fs/root.ts";
import { kindsOf } from "../gate/kinds.ts";
import { listTracked } from "../git/checkout.ts";
import { localFiles } from "../git/file-lists.ts";
import { commitOf, emptyTree } from "../git/refs.ts";
import { openRepo } from "../git/repo.ts";
import type { FileKind } from "../model/file-kind.ts";

/** The project's files that git does not ignore, as the gate would class them. */
export function filesByKind(cwd: string): Record<FileKind | "generated", string[]> {
  const root = findRoot(cwd) ?? findWorktree(cwd) ?? cwd;
  const repo = openRepo(root);
  const config = parseConfig(readText(join(root, CONFIG)) ?? "");
  const head = commitOf(repo, "HEAD") ?? emptyTree(repo);
  const untracked = localFiles(repo).untracked.filter((path) => path.startsWith(repo.prefix));
  const paths = [...listTracked(repo), ...untracked.map((path) => path.slice(repo.prefix.length))];
  const { kindOf, generated } = kindsOf(repo, { base: head, head }, config, paths);
  const files: ReturnType<typeof filesByKind> = {
    source: [],
    test: [],
    support: [],
    generated: [],
    ignored: [],
  };
  for (const path of paths) files[generated.has(path) ? "generated" : kindOf(path)].push(path);
  return files;
}
