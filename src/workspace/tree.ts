import type { Change } from "../git/changes.ts";
import { blobsAt } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { compareClaims, latestClaims } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import type { Work } from "../ledger/work.ts";
import type { Content } from "../model/fingerprint.ts";
import type { Project } from "./project.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { addedWorks } from "./store/find.ts";

/** Compares the files that a branch changes with those that its closed tasks have claimed. */
export function compareTree(repo: Repo, base: string, changes: Change[], works: Work[]): Tree {
  const claims = latestClaims(works);
  // Reverting the changes of abandoned work does not need a task.
  const paths = new Set(changes.map(({ path }) => path));
  for (const [path, { work }] of claims)
    if (work.abandoned && !paths.has(path)) claims.delete(path);
  const changed: Content = changes
    .filter(({ path, kind }) => kind !== "ignored" || claims.has(path))
    .map(({ path, fingerprint }) => [path, fingerprint]);
  return { works, claims, ...compareClaims(claims, changed, (gone) => blobsAt(repo, base, gone)) };
}

export interface WorkingTree extends Tree {
  snapshot: Snapshot;
}

/** The current working tree, compared with the claims of this work and the branch's others. */
export async function readTree(project: Project, work: Work): Promise<WorkingTree> {
  const snapshot = await takeSnapshot(project, work.rules, work.start);
  const works = [...(await addedWorks(project, snapshot, work.id)), work];
  return { ...compareTree(project.repo, snapshot.base, snapshot.changes, works), snapshot };
}
