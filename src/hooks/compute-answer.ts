import { join } from "node:path";
import { UserError } from "../errors.ts";
import { CONFIG, journalPath } from "../fs/layout.ts";
import { headFiles } from "../git/refs.ts";
import { openRepo } from "../git/repo.ts";
import { isLive, type Work } from "../ledger/work.ts";
import type { Inputs } from "../workspace/cache.ts";
import { loadConfig } from "../workspace/config.ts";
import { documentsOf, readDrift } from "../workspace/drift.ts";
import { openProject, type Project } from "../workspace/project.ts";
import { bindingsFile, readBindings } from "../workspace/store/bindings.ts";
import { findWork } from "../workspace/store/find.ts";
import { eventFiles } from "../workspace/store/state.ts";
import type { Answers } from "./answer.ts";
import { describeUnreadable, describeWork, whyNotStop } from "./messages.ts";

/** Computes each hook's answer, and adds the files that it depends on to `inputs`. */
export const computeAnswer: {
  [Event in keyof Answers]: (root: string, inputs: Inputs) => Promise<Answers[Event]>;
} = {
  async start(root, inputs) {
    try {
      inputs.watch(join(root, CONFIG));
      const { project, work } = await watchWork(root, inputs);
      if (!work || !isLive(work)) return describeWork(project, work, []);
      inputs.watch(...documentsOf(work).map((path) => join(root, path)));
      const drift = await readDrift(root, work);
      // An edited plan may name a spec that is not watched.
      if (drift.length > 0) inputs.isCacheable = false;
      return describeWork(project, work, drift);
    } catch (error) {
      inputs.isCacheable = false;
      return describeUnreadable(error instanceof UserError ? error.message : String(error));
    }
  },

  async edit(root, inputs) {
    inputs.watch(join(root, CONFIG));
    const { enforce, docsDir } = await loadConfig(root);
    if (enforce === "off") return null;
    const { work } = await watchWork(root, inputs);
    if (!work || !isLive(work)) return { docsDir };
    // An event that ends the work also rewrites its ledger, so test runs need not count as changes.
    inputs.allowAppends(join(root, journalPath(work.id)));
    return null;
  },

  async stop(root, inputs) {
    inputs.watch(join(root, CONFIG));
    if ((await loadConfig(root)).enforce === "off") return null;
    const { work } = await watchWork(root, inputs);
    return work && isLive(work) ? whyNotStop(work) : null;
  },
};

/** Finds the branch's work, and watches the files that decide which work that is. */
async function watchWork(
  root: string,
  inputs: Inputs,
): Promise<{ project: Project; work: Work | undefined }> {
  inputs.watch(...headFiles(openRepo(root)), bindingsFile(root));
  const project = { ...(await openProject(root, () => {})), omitClosedEvidence: true };
  const boundId = readBindings(root).get(project.branch);
  if (boundId !== undefined) inputs.watch(...eventFiles(root, boundId));
  const work = (await findWork(project))?.work;
  // Any other result comes from a search of the working tree, refs and other worktrees.
  if (!work || work.id !== boundId || !isLive(work)) inputs.isCacheable = false;
  return { project, work };
}
