import { join } from "node:path";
import { UserError } from "../errors.ts";
import { CONFIG, journalPath, LEDGERS } from "../fs/layout.ts";
import { refFiles } from "../git/refs.ts";
import { openRepo } from "../git/repo.ts";
import { isLive, type Work } from "../ledger/work.ts";
import { keep, stampOf } from "../workspace/cache.ts";
import { loadConfig } from "../workspace/config.ts";
import { readDrift } from "../workspace/drift.ts";
import { openProject, type Project } from "../workspace/project.ts";
import { BINDINGS, readBindings } from "../workspace/store/bindings.ts";
import { findWork } from "../workspace/store/find.ts";
import { stampsOf } from "../workspace/store/state.ts";
import type { Answers } from "./answer.ts";
import { describeStanding, describeUnreadable, whyNotStop } from "./standing.ts";

/** The files that an answer rests on, each stamped before it is read. */
interface Sources {
  stamps: Map<string, string>;
  /** False where the answer rests on more than can be stamped. */
  complete: boolean;
}

const ASK: {
  [Event in keyof Answers]: (root: string, sources: Sources) => Promise<Answers[Event]>;
} = {
  async start(root, sources) {
    try {
      const { project, work } = await look(root, sources);
      if (!work || !isLive(work)) return describeStanding(project, work, []);
      const documents = [work.plan.path, work.plan.spec?.path].flatMap((path) =>
        path ? join(root, path) : [],
      );
      watch(sources, documents);
      return describeStanding(project, work, await readDrift(root, work));
    } catch (error) {
      sources.complete = false;
      return describeUnreadable(error instanceof UserError ? error.message : String(error));
    }
  },

  async edit(root, sources) {
    const { enforce, docsDir } = await loadConfig(root);
    if (enforce === "off") return null;
    const { work } = await look(root, sources);
    if (!work || !isLive(work)) return { docsDir };
    // Whatever ends work also writes its ledger, so this answer outlasts the test runs that only add to the journal.
    sources.stamps.delete(join(root, journalPath(work.id)));
    return null;
  },

  async stop(root, sources) {
    if ((await loadConfig(root)).enforce === "off") return null;
    const { work } = await look(root, sources);
    return work && isLive(work) ? whyNotStop(work) : null;
  },
};

/** Works an answer out from the rules, and keeps it under `name` for the next call. */
export async function refresh<Event extends keyof Answers>(
  root: string,
  event: Event,
  name: string,
): Promise<Answers[Event]> {
  const sources: Sources = { stamps: new Map(), complete: true };
  watch(sources, [join(root, CONFIG)]);
  const value = await ASK[event](root, sources);
  if (sources.complete) keep(root, name, "", [...sources.stamps], value);
  return value;
}

function watch({ stamps }: Sources, files: string[]): void {
  for (const file of files) stamps.set(file, stampOf(file));
}

/** Finds the branch's work, and notes every file whose change could make it other work. */
async function look(
  root: string,
  sources: Sources,
): Promise<{ project: Project; work: Work | undefined }> {
  const repo = openRepo(root);
  const inGit = (...names: string[]) => names.map((name) => join(repo.gitDir, name));
  watch(sources, [...inGit("HEAD", "reftable"), join(root, BINDINGS)]);
  const project = await openProject(root, () => {});
  if (project.branch === "HEAD") watch(sources, inGit("rebase-merge", "rebase-apply"));
  const bound = readBindings(root).get(project.branch);
  for (const [file, stamp] of bound === undefined ? [] : stampsOf(root, bound))
    sources.stamps.set(file, stamp);
  // Unless live work is bound to the branch, the search goes on through the ledgers that the branch adds.
  const names = [project.branch, project.config.baseBranch ?? []].flat();
  const wider: Sources = { stamps: new Map(), complete: true };
  watch(wider, [...inGit("index"), ...refFiles(repo, names), join(root, LEDGERS)]);
  const work = (await findWork(project))?.work;
  if (work && work.id === bound && isLive(work)) return { project, work };
  const found = work && work.id !== bound ? stampsOf(root, work.id) : [];
  for (const [file, stamp] of [...wider.stamps, ...found]) sources.stamps.set(file, stamp);
  // From there it goes on to the other worktrees.
  if (bound === undefined && repo.gitDir !== repo.commonDir) sources.complete = false;
  return { project, work };
}
