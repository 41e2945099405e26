import { type Tree, tryClose } from "../ledger/rules/closing.ts";
import { nextTask, openDependencies, type Task, type Work } from "../ledger/work.ts";
import type { Moment } from "../roborev/workflow/gaps.ts";
import { bulleted, listOf } from "../text.ts";
import type { Project } from "../workspace/project.ts";
import type { WorkingTree } from "../workspace/tree.ts";

export function dependencyGap(work: Work, task: Task): string | undefined {
  const open = openDependencies(work, task);
  return open.length > 0
    ? `it depends on Task ${listOf(open)}; close that first (\`sp show ${open[0]}\`)`
    : undefined;
}

/** What roborev still needs before a step. With roborev off, none of its code loads. */
export async function roborevGaps(
  project: Project,
  work: Work,
  tree: WorkingTree,
  moment: Moment,
): Promise<string[]> {
  return project.config.roborev.enabled
    ? (await import("../roborev/workflow/gaps.ts")).checkpointGaps(project, work, tree, moment)
    : [];
}

/** The same tree, with a work's state as it is after more events. */
export function withWork<Seen extends Tree>(tree: Seen, work: Work): Seen {
  return { ...tree, works: tree.works.map((other) => (other.id === work.id ? work : other)) };
}

/** All that an open task still lacks, or else the command that closes it. */
export async function advise(
  project: Project,
  work: Work,
  task: Task,
  tree: WorkingTree,
): Promise<string> {
  const gaps = [
    dependencyGap(work, task) ?? [],
    tryClose(work, task, withWork(tree, work)).gaps.map((gap) => gap.message),
    await roborevGaps(project, work, tree, { at: "done", task }),
  ].flat();
  return gaps.length > 0
    ? bulleted(`Still to do before \`sp done ${task.id}\`:`, gaps)
    : `Next: \`sp done ${task.id}\`.`;
}

/** The next command, once no task is in hand. */
export function nextStep(work: Work): string {
  if (work.abandoned)
    return 'This work was set aside. Start more with `sp quick "<what>"` or `sp start <plan>`.';
  if (work.finished)
    return "This work is finished. Commit everything, .superpowers too, then run `sp gate`.";
  const task = nextTask(work);
  return task
    ? `Next: \`sp next\` (Task ${task.id}: ${task.title}).`
    : "Every task is closed. Next: `sp finish`.";
}
