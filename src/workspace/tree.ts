import { blobsAt } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { compareClaims, standingClaims } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import type { Work } from "../ledger/work.ts";
import type { Content } from "../model/fingerprint.ts";
import type { Project } from "./project.ts";
import { type Change, type Snapshot, takeSnapshot } from "./snapshot.ts";
import { addedWorks } from "./store/find.ts";

/** Sets what a branch changes against what its works have claimed. */
export function compareTree(repo: Repo, base: string, changes: Change[], works: Work[]): Tree {
  const claims = standingClaims(works);
  // Undoing work that was set aside needs no task.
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

/** The working tree as it is now, for a piece of work. */
export async function readTree(project: Project, work: Work): Promise<WorkingTree> {
  const snapshot = await takeSnapshot(project, work.rules, work.start);
  const works = [...(await addedWorks(project, snapshot, work.id)), work];
  return { ...compareTree(project.repo, snapshot.base, snapshot.changes, works), snapshot };
}
