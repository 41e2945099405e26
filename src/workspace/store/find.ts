import { existsSync } from "node:fs";
import { join } from "node:path";
import { ledgerPath, workOfPath } from "../../fs/layout.ts";
import { fileAt, findObjects } from "../../git/objects.ts";
import { formerNames, otherWorktrees } from "../../git/refs.ts";
import { isLive, type Work } from "../../ledger/work.ts";
import type { Project } from "../project.ts";
import { baseBranchOf, type Snapshot, takeSnapshot } from "../snapshot.ts";
import { readBindings } from "./bindings.ts";
import { loadState } from "./state.ts";

export interface Found {
  work: Work;
  /** The root that holds its events: this one, or another worktree's until the first event here. */
  home: string;
  /** The branch that it leaves once something is recorded here. */
  leaves?: string;
  /** It was started elsewhere and may belong here, or this may be a branch for something else. */
  borrowed?: boolean;
}

export async function loadWork(
  project: Project,
  id: string | undefined,
  home = project.root,
): Promise<Found | undefined> {
  const state = id === undefined ? undefined : await loadState({ ...project, root: home }, id);
  return state && { work: state.work, home };
}

/** The branch's live work, else its latest. `base` is given for a branch that is stacked on another. */
export async function findWork(project: Project, base?: string): Promise<Found | undefined> {
  const bindings = readBindings(project.root);
  const bound = await loadWork(project, bindings.get(project.branch));
  if (bound && isLive(bound.work)) return bound;
  const snapshot = await takeSnapshot(
    project,
    project.config,
    bound && !base ? bound.work.start : { base },
  );
  const added = (await addedWorks(project, snapshot)).map((work) => ({ work, home: project.root }));
  return (
    added.findLast(({ work }) => isLive(work)) ??
    bound ??
    (await followingWork(project, bindings)) ??
    added.at(-1)
  );
}

/** The works whose ledgers this branch adds to, oldest first. */
export async function addedWorks(
  project: Project,
  { changes, status }: Snapshot,
  except?: string,
): Promise<Work[]> {
  const ids = changes
    .flatMap(({ path, after }) => (after && workOfPath(path)) || [])
    .filter((id) => id !== except);
  if (ids.length === 0) return [];
  const { repo, branch } = project;
  const bindings = readBindings(project.root);
  // A ledger that is not committed yet is carried along by `git switch`, and is still the other branch's.
  const elsewhere = ids.filter(
    (id) => bindings.get(branch) !== id && [...bindings.values()].includes(id),
  );
  const committed = findObjects(
    repo,
    elsewhere.map((id) => fileAt(repo, status.head ?? "HEAD", ledgerPath(id))),
  );
  const carried = elsewhere.filter((_, index) => !committed[index]);
  const works: Work[] = [];
  for (const id of ids) {
    const work = (await loadWork(project, id))?.work;
    if (work && !(carried.includes(id) && isLive(work))) works.push(work);
  }
  return works.sort((a, b) => a.start.n - b.start.n);
}

/** Live work that follows its author: to a renamed branch, off the base branch, or into a new worktree. */
async function followingWork(
  project: Project,
  bindings: Map<string, string>,
): Promise<Found | undefined> {
  const { root, repo, branch } = project;
  const live = async (id: string | undefined, home = root) => {
    const found = await loadWork(project, id, home);
    return found && isLive(found.work) ? found : undefined;
  };
  if (bindings.size > 0) {
    for (const name of formerNames(repo, branch)) {
      const found = await live(bindings.get(name));
      if (found) return { ...found, leaves: name };
    }
    for (const name of [baseBranchOf(project), "HEAD"]) {
      const found = name === undefined ? undefined : await live(bindings.get(name));
      if (found) return { ...found, leaves: name, borrowed: true };
    }
  }
  for (const home of otherWorktrees(repo).map((top) => join(top, repo.prefix))) {
    for (const [name, id] of readBindings(home)) {
      const found = await live(id, home);
      const plan = found?.work.plan.path;
      if (found && (name === branch || (plan && existsSync(join(root, plan)))))
        return { ...found, borrowed: true };
    }
  }
  return undefined;
}
