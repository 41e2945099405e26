import { findRoot } from "../fs/root.ts";
import { currentBranch } from "../git/refs.ts";
import { openRepo } from "../git/repo.ts";
import { Config } from "../model/config.ts";
import { advise, nextStep } from "../report/advice.ts";
import { hasBlocker } from "../roborev/findings/policy.ts";
import { historyOf } from "../roborev/records/history.ts";
import type { CheckpointContext } from "../roborev/workflow/record.ts";
import { findSession } from "../workspace/session.ts";
import { loadWork } from "../workspace/store/find.ts";
import { record } from "../workspace/store/record.ts";
import { readTree } from "../workspace/tree.ts";
import type { Call } from "./call.ts";
import { warn } from "./output.ts";

interface CommandContext extends CheckpointContext {
  /** The step to take after the command. Only a branch with work has one. */
  whatNext?: (task: number | undefined) => Promise<string | undefined>;
}

/** Connects `sp checkpoint` and `sp respond` to the workspace. They also run without `sp init`. */
export async function openCheckpointContext(call: Call): Promise<CommandContext> {
  if (!findRoot(call.cwd)) {
    const root = openRepo(call.cwd).top;
    const repo = openRepo(root);
    return {
      checkout: { root, repo, config: Config.parse({}), branch: currentBranch(repo), warn },
    };
  }
  const { project, found } = await findSession(call);
  if (!found || found.work.abandoned) return { checkout: project };
  const tree = await readTree(project, found.work);
  const others = tree.works.filter(({ id }) => id !== found.work.id);
  return {
    checkout: project,
    current: {
      work: found.work,
      tree,
      append: (build) =>
        record(project, found, (work) => {
          const entry = build(work, historyOf([...others, work]));
          if (!entry) return { drafts: [] };
          const isUrgent = hasBlocker(entry, project.config.roborev);
          return { drafts: [{ type: "roborev", record: entry }], after: others, isUrgent };
        }),
    },
    async whatNext(named) {
      const work = (await loadWork(project, found.work.id))?.work;
      if (!work) return undefined;
      const active = work.tasks.filter(({ status }) => status === "active");
      const task = active.find(({ id }) => id === named) ?? active[0];
      return task ? advise(project, work, task, tree) : nextStep(work);
    },
  };
}
