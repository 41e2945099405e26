import type { Task, Work } from "../ledger/work.ts";
import type { Project } from "../project/project.ts";
import type { WorkingTree } from "../project/tree.ts";

// Loaded only when `roborev.enabled` is on.

export type Moment = { at: "done"; task: Task } | { at: "next" } | { at: "finish" };

/** What roborev's side of the workflow still needs before this step, each with the command that supplies it. */
export async function checkpointGaps(
  _project: Project,
  _work: Work,
  _tree: WorkingTree,
  _moment: Moment,
): Promise<string[]> {
  return [];
}

/** What is still unresolved, for `sp status`: lines for people, and the same as JSON. */
export async function unresolved(
  _project: Project,
  _work: Work | undefined,
): Promise<{ lines: string[]; json: unknown }> {
  return { lines: [], json: null };
}
