import { fileAt, findObjects } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import type { Content } from "../ledger/fingerprint.ts";
import { openChanges, standingClaims } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import { addedWorks } from "../ledger/store/find.ts";
import type { Work } from "../ledger/work.ts";
import type { Project } from "./project.ts";
import { type Change, type Snapshot, takeSnapshot } from "./snapshot.ts";

/** Sets what a branch changes against what its works have claimed. */
export function compareTree(repo: Repo, base: string, changes: Change[], works: Work[]): Tree {
  const claims = standingClaims(works);
  const changed: Content = changes
    .filter(({ path, kind }) => kind !== "ignored" || claims.has(path))
    .map(({ path, fingerprint }) => [path, fingerprint]);
  const baseBlobs = (paths: string[]) =>
    findObjects(
      repo,
      paths.map((path) => fileAt(repo, base, path)),
    ).map((object) => object?.id);
  return { works, claims, open: openChanges(claims, changed, baseBlobs) };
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
