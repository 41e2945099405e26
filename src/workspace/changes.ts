import { localFolder } from "../fs/files.ts";
import { changedFiles, type FileChange } from "../git/changes.ts";
import { withWorkingTree } from "../git/scratch.ts";
import type { Status } from "../git/status.ts";
import { cached } from "./cache.ts";
import type { Project } from "./project.ts";

/** More than this would not fit on every system's command line. */
const MAX_PATHS = 100;

/** The working tree's files that differ from `base`. What is committed is diffed once, and not after every edit. */
export async function workingChanges(
  { root, repo }: Project,
  base: string,
  status: Status,
): Promise<FileChange[]> {
  const { head } = status;
  const diff = (only?: string[]) =>
    withWorkingTree(repo, localFolder(root), status, (staged) =>
      changedFiles(staged, base, null, only),
    );
  if (head === null) return diff();
  const committed = await cached(root, "committed", `${base} ${head}`, () =>
    changedFiles(repo, base, head),
  );
  const edited = new Set(status.uncommitted.map((path) => path.slice(repo.prefix.length)));
  if (edited.size === 0) return committed;
  // An edited file may be the new name of a deleted one, so git has to see those too.
  const only = new Set([
    ...edited,
    ...committed.filter((change) => !change.after).map((change) => change.path),
  ]);
  const all = only.size > MAX_PATHS;
  const fresh = all ? diff() : diff([...only]).filter((change) => edited.has(change.path));
  const kept = all ? [] : committed.filter((change) => !edited.has(change.path));
  return [...kept, ...fresh].sort((a, b) => (a.path < b.path ? -1 : 1));
}
