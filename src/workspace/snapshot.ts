import { join } from "node:path";
import { localFolder } from "../fs/local.ts";
import { type Change, changedFiles, type FileChange } from "../git/changes.ts";
import { emptyTree } from "../git/refs.ts";
import { settingsFiles } from "../git/repo.ts";
import { pruneLocalObjects, withWorkingTree } from "../git/scratch.ts";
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

/** More paths than this would not fit on every system's command line. */
const MAX_PATHS = 100;

/** The committed and the edited files are cached apart, so that an edit keeps the larger list. */
export async function takeSnapshot(
  project: Project,
  rules: Rules,
  origin: Origin,
): Promise<Snapshot> {
  const { root, repo } = project;
  const status = (await project.earlyStatus) ?? readStatus(repo);
  project.earlyStatus = undefined;
  const committed = await readCommitted(project, rules, origin, status);
  const { base } = committed;
  const editedPaths = new Set(status.uncommitted.map((path) => path.slice(repo.prefix.length)));
  const unedited = committed.changes.filter(({ path }) => !editedPaths.has(path));
  const key = JSON.stringify([base, rules.paths, rules.docsDir, status.text]);
  const edited = await cached(root, "changes", key, (inputs) => {
    inputs.watch(...settingsFiles(repo));
    for (const path of status.unstaged) inputs.watch(join(repo.top, path));
    const files = diffEdited(project, { status, ...committed }, editedPaths);
    pruneLocalObjects(repo, root, status, [...unedited, ...files]);
    return withKinds(files, rules);
  });
  const changes = [...unedited, ...edited].sort((one, other) => (one.path < other.path ? -1 : 1));
  return { status, base, changes };
}

/** The base, and the changes committed since. */
async function readCommitted(
  project: Project,
  rules: Rules,
  origin: Origin,
  { head, uncommitted }: Status,
): Promise<Omit<Snapshot, "status">> {
  const { root, repo, config, branch } = project;
  if (head === null) return { base: emptyTree(repo), changes: [] };
  // Git takes attributes from the working tree even when it compares two commits.
  const attributes = uncommitted.filter((path) => path.endsWith(".gitattributes"));
  const started = [origin.base, origin.branch, origin.commit];
  const settings = [config.baseBranch, rules.paths, rules.docsDir, attributes];
  const key = JSON.stringify([head, branch, started, settings]);
  return cached(root, "committed", key, (inputs) => {
    inputs.watch(...settingsFiles(repo), ...attributes.map((path) => join(repo.top, path)));
    const base = findBase(project, head, origin, inputs);
    return { base, changes: withKinds(changedFiles(repo, base, head), rules) };
  });
}

/** How the edited files differ from the base. */
function diffEdited({ root, repo }: Project, committed: Snapshot, edited: Set<string>) {
  if (edited.size === 0) return [];
  // An edited file may be the new name of a deleted one, so git has to see deleted files too.
  const deleted = committed.changes.filter(({ after }) => !after).map(({ path }) => path);
  const paths = [...new Set([...edited, ...deleted])];
  return withWorkingTree(repo, localFolder(root), committed.status, (staged) =>
    changedFiles(staged, committed.base, null, paths.length > MAX_PATHS ? undefined : paths),
  ).filter(({ path }) => edited.has(path));
}

function withKinds(files: FileChange[], rules: Rules): Change[] {
  const kindOf = classifier(rules);
  return files.map((file) => ({ ...file, kind: kindOf(file.path) }));
}
