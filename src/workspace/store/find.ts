import { existsSync } from "node:fs";
import { join } from "node:path";
import { ledgerPath, workOfPath } from "../../fs/layout.ts";
import { fileAt, findObjects } from "../../git/objects.ts";
import { formerNames, otherWorktrees } from "../../git/refs.ts";
import { rulesOf } from "../../ledger/rules/sync.ts";
import { isLive, type Work } from "../../ledger/work.ts";
import { baseBranchOf } from "../base.ts";
import type { Project } from "../project.ts";
import { type Snapshot, takeSnapshot } from "../snapshot.ts";
import { readBindings } from "./bindings.ts";
import { loadState, type WorkState } from "./state.ts";

/** A work, and where it was found. */
export interface Found {
  work: Work;
  /** The project root that has its events. It may be another worktree's. */
  home: string;
  /** The branch that the work moves away from once an event is recorded here. */
  formerBranch?: string;
  /** True if it was started elsewhere. It may belong here, or this branch may be for other work. */
  borrowed?: boolean;
  /** Saves `record` from reading the work again if its files have not changed. */
  state?: WorkState;
}

export async function loadWork(
  project: Project,
  id: string | undefined,
  home = project.root,
): Promise<Found | undefined> {
  const state = id === undefined ? undefined : await loadState({ ...project, root: home }, id);
  return state && { work: state.work, home, state };
}

/** The branch's unfinished work, or else its latest. Pass `base` for a stacked branch. */
export async function findWork(project: Project, base?: string): Promise<Found | undefined> {
  const bindings = readBindings(project.root);
  const bound = await loadWork(project, bindings.get(project.branch));
  if (bound && isLive(bound.work)) return bound;
  const snapshot = await takeSnapshot(
    project,
    rulesOf(project.config),
    bound && !base ? bound.work.start : { base },
  );
  const others = await addedWorks(project, snapshot, bound?.work.id);
  const added = others.map((work) => ({ work, home: project.root }));
  return (
    added.findLast(({ work }) => isLive(work)) ??
    bound ??
    (await workFromElsewhere(project, bindings)) ??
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
  // `git switch` carries an uncommitted ledger along, but it still belongs to the other branch.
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

/** Unfinished work from before a branch rename, from the base branch, or from another worktree. */
async function workFromElsewhere(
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
      if (found) return { ...found, formerBranch: name };
    }
    for (const name of [baseBranchOf(project), "HEAD"]) {
      const found = name === undefined ? undefined : await live(bindings.get(name));
      if (found) return { ...found, formerBranch: name, borrowed: true };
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
