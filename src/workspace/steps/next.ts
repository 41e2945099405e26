import { Refusal } from "../../errors.ts";
import { nextTask, type Task, type Work } from "../../ledger/work.ts";
import type { Project } from "../project.ts";
import type { Session } from "../session.ts";
import { record } from "../store/record.ts";
import { readTree, type WorkingTree } from "../tree.ts";

/** What roborev still requires before a step. It is passed in, because it is another layer. */
export type CheckpointGaps = (
  project: Project,
  work: Work,
  tree: WorkingTree,
  step: { at: "next" } | { at: "done"; task: Task } | { at: "finish" },
) => Promise<string[]>;

export const FIX_THE_GAPS = "do what is listed above, then run the command again";

/** Marks the next ready task as active, unless one already is. */
export async function beginNextTask(session: Session, checkpoints: CheckpointGaps): Promise<Work> {
  const { project, work } = session;
  if (nextTask(work)?.status !== "pending") return work;
  const gaps = project.config.roborev.enabled
    ? await checkpoints(project, work, await readTree(project, work), { at: "next" })
    : [];
  if (gaps.length > 0) {
    const problem = "the next task cannot start yet:";
    throw new Refusal("checkpoint-due", problem, FIX_THE_GAPS, gaps);
  }
  return record(project, session, (current) => {
    const task = nextTask(current);
    return { drafts: task?.status === "pending" ? [{ type: "begin", task: task.id }] : [] };
  });
}
