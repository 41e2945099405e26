import { isOpen, type Task, type Work } from "../ledger/work.ts";
import { taskName } from "../model/plan-queries.ts";
import { bulleted, escapeControls, plural } from "../text.ts";
import type { Project } from "../workspace/project.ts";
import { startCommand } from "../workspace/session.ts";
import { readTree } from "../workspace/tree.ts";
import { advise, nextStep, unclaimedChanges } from "./advice.ts";
import type { Paint } from "./terminal.ts";

const COLOURS = { pending: "dim", active: "bold", done: "green", deferred: "yellow" } as const;
const ACTIVE_TASKS_SHOWN = 5;

/** The text of `sp status`: a table of tasks, then what to do next. */
export async function renderStatus(
  project: Project,
  work: Work,
  drift: string[],
  paint: Paint,
): Promise<string> {
  const driftHeading = "Drift: the plan or its spec has changed; run `sp sync`, or undo the edit:";
  return [
    overview(work, paint),
    ...(drift.length > 0 ? [bulleted(driftHeading, drift)] : []),
    ...(await whatToDo(project, work)),
  ].join("\n\n");
}

function overview({ plan, tasks, rules }: Work, paint: Paint): string {
  const rows = tasks.map((task) =>
    [
      String(task.id).padStart(String(tasks.length).length + 2),
      ` ${paint(COLOURS[task.status], task.status.padEnd(9))}`,
      task.risk.padEnd(7),
      plural(task.tally.runs, "run").padEnd(8),
      plural(task.tally.reviews, "review").padEnd(10),
      timeSpent(task).padEnd(8),
      escapeControls(titleOf(task)),
    ].join(" "),
  );
  const title = paint("bold", escapeControls(plan.title));
  const closed = tasks.filter((task) => !isOpen(task)).length;
  const rounds = plural(rules.maxReviewRounds, "review round");
  return [
    `Work: ${title} (${escapeControls(plan.path ?? "quick task")}): ` +
      `${closed}/${tasks.length} tasks closed`,
    `Rules: test-first ${rules.tdd ? "on" : "off"}, at most ${rounds}`,
    ...rows,
  ].join("\n");
}

function titleOf(task: Task): string {
  const label = taskName(task) === `Task ${task.id}` ? "" : `${task.label}: `;
  return `${label}${task.title}${task.shippedIn ? " (in earlier work)" : ""}`;
}

function timeSpent({ startedAt, doneAt }: Task): string {
  if (!startedAt) return "";
  const end = doneAt ? Date.parse(doneAt) : Date.now();
  return `${Math.round((end - Date.parse(startedAt)) / 60_000)} min`;
}

async function whatToDo(project: Project, work: Work): Promise<string[]> {
  if (work.abandoned) return [nextStep(work)];
  const tree = await readTree(project, work);
  const active = work.tasks.filter((task) => task.status === "active").slice(0, ACTIVE_TASKS_SHOWN);
  if (active.length > 0 && !work.finished) {
    return Promise.all(active.map((task) => advise(project, work, task, tree)));
  }
  const hasOpenTasks = work.tasks.some(isOpen);
  const unclaimed = hasOpenTasks && !work.finished ? undefined : unclaimedChanges(tree);
  const rest =
    `The open tasks are left for a later branch, where \`${startCommand(work.plan.path)}\` ` +
    "goes on with them.";
  const isCommitted = work.finished && tree.snapshot.status.uncommitted.length === 0;
  return [
    unclaimed ?? [],
    hasOpenTasks && work.finished ? escapeControls(rest) : [],
    isCommitted ? "This work is finished and committed. Next: `sp gate`." : nextStep(work),
  ].flat();
}
