import { commitOf, defaultBranch, emptyTree, mergeBase, refFiles, tipsOf } from "../git/refs.ts";
import type { Work } from "../ledger/work.ts";
import type { Inputs } from "./cache.ts";
import type { Project } from "./project.ts";

/** Where a work was started. */
export type Origin = Partial<Pick<Work["start"], "base" | "branch" | "commit">>;

export function baseBranchOf({ repo, config }: Project): string | undefined {
  return config.baseBranch ?? defaultBranch(repo);
}

/**
 * The nearest merge base of `head` with the work's own base branch or the project's. Local and
 * remote branches both count, because either may be behind.
 */
export function findBase(project: Project, head: string, origin: Origin, inputs: Inputs): string {
  const { repo } = project;
  inputs.watch(...refFiles(repo));
  const names = new Set([origin.base, baseBranchOf(project)].flatMap((name) => name || []));
  const tips = [...names].flatMap((name) => baseTips(project, name, origin, inputs));
  const shared = tips.length > 0 ? mergeBase(repo, head, tips) : undefined;
  if (shared) return shared;
  if (origin.commit === undefined) return head;
  // There is no base branch to compare with, so the commit that the work started from is the base.
  const { commit } = origin;
  const start = commit && /^[0-9a-f]+$/.test(commit) && mergeBase(repo, head, [commit]);
  return start || emptyTree(repo);
}

function baseTips({ repo, branch }: Project, name: string, origin: Origin, inputs: Inputs) {
  inputs.watch(...refFiles(repo, name));
  const tips = tipsOf(repo, name);
  // A tag, an expression such as HEAD~2, or an alias can move while the watched files stay.
  if (tips.length === 0 || tips.some((tip) => tip.isAlias)) inputs.isCacheable = false;
  if (tips.length === 0) return commitOf(repo, name) ?? [];
  // A local branch that the work is on, or was started on, may contain the work's own commits.
  const remote = tips.filter(({ ref }) => !ref.startsWith("refs/heads/"));
  const hasOwnCommits = name === branch || (name === origin.branch && remote.length > 0);
  return (hasOwnCommits ? remote : tips).map(({ commit }) => commit);
}
