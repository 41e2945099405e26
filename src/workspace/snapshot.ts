import { join } from "node:path";
import type { Change, FileChange } from "../git/changes.ts";
import { emptyTree } from "../git/refs.ts";
import { settingsFiles } from "../git/repo.ts";
import { readStatus, type Status } from "../git/status.ts";
import { classifier } from "../languages/file-kinds.ts";
import type { Rules } from "../model/events.ts";
import { findBase, type Origin } from "./base.ts";
import { cached } from "./cache.ts";
import type { Project } from "./project.ts";

/** How the working tree, with its uncommitted files, differs from the base. */
export interface Snapshot {
  status: Status;
  /** The merge base, or the empty tree before the first commit. */
  base: string;
  changes: Change[];
}

export async function takeSnapshot(
  project: Project,
  rules: Rules,
  origin: Origin,
): Promise<Snapshot> {
  const { root, repo } = project;
  const status = readStatus(repo);
  const { base, files } = await readCommitted(project, status, origin);
  const key = JSON.stringify([base, rules.paths, rules.docsDir, status.text]);
  const changes = await cached(root, "changes", key, async (inputs) => {
    inputs.watch(...settingsFiles(repo));
    for (const path of status.unstaged) inputs.watch(join(repo.top, path));
    const { workingChanges } = await import("./changes.ts");
    const kindOf = classifier(rules);
    return workingChanges(project, base, status, files).map((file) => ({
      ...file,
      kind: kindOf(file.path),
    }));
  });
  return { status, base, changes };
}

/** The base, and the changes committed since. It is cached apart, so that an edit keeps it. */
async function readCommitted(
  project: Project,
  { head, uncommitted }: Status,
  origin: Origin,
): Promise<{ base: string; files: FileChange[] }> {
  const { root, repo, config, branch } = project;
  if (head === null) return { base: emptyTree(repo), files: [] };
  // Git takes attributes from the working tree even when it compares two commits.
  const attributes = uncommitted.filter((path) => path.endsWith(".gitattributes"));
  const started = [origin.base, origin.branch, origin.commit];
  const key = JSON.stringify([head, branch, config.baseBranch, started, attributes]);
  return cached(root, "committed", key, async (inputs) => {
    inputs.watch(...settingsFiles(repo), ...attributes.map((path) => join(repo.top, path)));
    const base = findBase(project, head, origin, inputs);
    const { committedChanges } = await import("./changes.ts");
    return { base, files: committedChanges(project, base, head) };
  });
}
