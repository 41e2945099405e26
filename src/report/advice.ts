import { dependencyGap, type Gap, previewClose, withWork } from "../ledger/rules/closing.ts";
import { verifyOf } from "../ledger/rules/runs.ts";
import { nextTask, type Task, type Work } from "../ledger/work.ts";
import { bulleted, escapeControls, listOf } from "../text.ts";
import type { Project } from "../workspace/project.ts";
import type { CheckpointGaps } from "../workspace/steps/next.ts";
import type { WorkingTree } from "../workspace/tree.ts";

/** What roborev still requires before a step. Its code loads only when roborev is enabled. */
export const roborevGaps: CheckpointGaps = async (project, work, tree, step) =>
  project.config.roborev.enabled
    ? (await import("../roborev/workflow/gaps.ts")).checkpointGaps(project, work, tree, step)
    : [];

/** Lists everything that an open task still lacks, or else names the command that closes it. */
export async function advise(
  project: Project,
  work: Work,
  task: Task,
  tree: WorkingTree,
): Promise<string> {
  const missing = previewClose(work, task, withWork(tree, work)).gaps;
  const gaps = [
    dependencyGap(work, task) ?? [],
    missing.map((gap) => gap.message + shortcutFor(gap, task)),
    await roborevGaps(project, work, tree, { at: "done", task }),
  ].flat();
  return gaps.length > 0
    ? bulleted(`Still to do before \`sp done ${task.id}\`:`, gaps)
    : `Next: \`sp done ${task.id}\`.`;
}

/** `sp done` can supply some evidence itself, which saves a command. */
function shortcutFor({ kind, message }: Gap, task: Task): string {
  if (kind === "green" && verifyOf(task) !== null) return ". `sp done` does that for you";
  return kind === "review" && message.includes("`sp review")
    ? ". `sp done` takes those flags too"
    : "";
}

/** Names the next command when no task is active. */
export function nextStep(work: Work): string {
  if (work.abandoned) {
    return 'This work was abandoned. Start new work with `sp quick "<what>"` or `sp start <plan>`.';
  }
  if (work.finished) {
    return "This work is finished. Commit everything, including .superpowers, then run `sp gate`.";
  }
  const task = nextTask(work);
  return task
    ? `Next: \`sp next\` (Task ${task.id}: ${escapeControls(task.title)}).`
    : "Every task is closed. Next: `sp finish`.";
}

/** Points out changes that no task has claimed, once every task is closed. */
export function unclaimedChanges({ open }: WorkingTree): string | undefined {
  if (open.length === 0) return undefined;
  return (
    `No task includes these changes: ${listOf(open.map(([path]) => path))} changed after the ` +
    "last task closed. The gate may block that; run `sp reopen <task>` to add them to a task."
  );
}
