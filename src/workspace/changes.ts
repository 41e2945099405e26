import { localFolder } from "../fs/local.ts";
import { changedFiles, type FileChange } from "../git/changes.ts";
import { pruneLocalObjects, withWorkingTree } from "../git/scratch.ts";
import type { Status } from "../git/status.ts";
import type { Project } from "./project.ts";

/** More paths than this would not fit on every system's command line. */
const MAX_PATHS = 100;

/** The files that differ between `base` and HEAD. */
export function committedChanges({ repo }: Project, base: string, head: string): FileChange[] {
  return changedFiles(repo, base, head);
}

/** The files that differ between `base` and the working tree, given those that are committed. */
export function workingChanges(
  project: Project,
  base: string,
  status: Status,
  committed: FileChange[],
): FileChange[] {
  const changes = addUncommitted(project, base, status, committed);
  pruneLocalObjects(project.repo, project.root, status, changes);
  return changes;
}

function addUncommitted(
  { root, repo }: Project,
  base: string,
  status: Status,
  committed: FileChange[],
): FileChange[] {
  const edited = new Set(status.uncommitted.map((path) => path.slice(repo.prefix.length)));
  if (edited.size === 0) return committed;
  const diff = (only?: string[]) =>
    withWorkingTree(repo, localFolder(root), status, (staged) =>
      changedFiles(staged, base, null, only),
    );
  // An edited file may be the new name of a deleted one, so git has to see deleted files too.
  const deleted = committed.filter((change) => !change.after).map((change) => change.path);
  const paths = new Set([...edited, ...deleted]);
  if (paths.size > MAX_PATHS) return diff().sort(byPath);
  return [
    ...committed.filter((change) => !edited.has(change.path)),
    ...diff([...paths]).filter((change) => edited.has(change.path)),
  ].sort(byPath);
}

function byPath(one: FileChange, other: FileChange): number {
  return one.path < other.path ? -1 : 1;
}
