import { join } from "node:path";
import type { FileChange } from "../git/changes.ts";
import { commitOf, defaultBranch, emptyTree, mergeBase, refFiles, tipsOf } from "../git/refs.ts";
import { currentStatus, type Status } from "../git/status.ts";
import { classifier, type Kind } from "../languages/file-kinds.ts";
import type { Work } from "../ledger/work.ts";
import type { Rules } from "../model/events.ts";
import { cached } from "./cache.ts";
import type { Project } from "./project.ts";

export interface Change extends FileChange {
  kind: Kind;
}

/** How the working tree, committed or not, differs from the base. */
export interface Snapshot {
  status: Status;
  /** The merge base; the empty tree before the first commit. */
  base: string;
  changes: Change[];
}

/** Where work started, as far as finding its base goes. */
export type Origin = Pick<Work["start"], "base" | "branch" | "commit">;

export async function takeSnapshot(
  project: Project,
  rules: Rules,
  origin: Partial<Origin>,
): Promise<Snapshot> {
  const { root, repo, config, branch } = project;
  const status = await currentStatus(repo);
  const names = [origin.base, config.baseBranch].flatMap((name) => name ?? []);
  const baseKey = JSON.stringify([status.head, branch, names, origin.branch, origin.commit]);
  const base = await cached(root, "base", baseKey, (watch) => {
    refFiles(repo, [...names, baseBranchOf(project) ?? []].flat()).forEach(watch);
    return findBase(project, status.head, origin);
  });
  const key = JSON.stringify([base, rules.paths, rules.docsDir, status.text]);
  const changes = await cached(root, "changes", key, async (watch) => {
    for (const path of status.unstaged) watch(join(repo.top, path));
    const kindOf = classifier(rules);
    const files = await (await import("./changes.ts")).workingChanges(project, base, status);
    return files.map((file) => ({ ...file, kind: kindOf(file.path) }));
  });
  return { status, base, changes };
}

export function baseBranchOf({ repo, config }: Project): string | undefined {
  return config.baseBranch ?? defaultBranch(repo);
}

/** The nearest merge base with the work's own base or the team's, local or remote: any of them may be behind. */
function findBase(project: Project, head: string | null, origin: Partial<Origin>): string {
  const { repo, branch } = project;
  if (!head) return emptyTree(repo);
  const tips = [origin.base, baseBranchOf(project)].flatMap((name) => {
    if (!name) return [];
    const all = tipsOf(repo, name);
    if (all.length === 0) return commitOf(repo, name) ?? [];
    // A local branch that the work is on, or was started on, may hold the work's own commits.
    const remote = all.filter(({ ref }) => !ref.startsWith("refs/heads/"));
    const own = name === branch || (name === origin.branch && remote.length > 0);
    return (own ? remote : all).map(({ commit }) => commit);
  });
  const shared = tips.length > 0 ? mergeBase(repo, head, tips) : undefined;
  if (shared || origin.commit === undefined) return shared ?? head;
  return (
    (origin.commit &&
      /^[0-9a-f]+$/.test(origin.commit) &&
      mergeBase(repo, head, [origin.commit])) ||
    emptyTree(repo)
  );
}
