import { isGreen } from "../ledger/rules/runs.ts";
import { isLive, isOpen, nextTask, type Task, type Work } from "../ledger/work.ts";
import { describeResult } from "../report/wording.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import { listOf } from "../text.ts";
import type { Project } from "../workspace/project.ts";

const ACTIVE_SHOWN = 5;
const TITLE_LENGTH = 80;
const MESSAGE_LENGTH = 400;

/** Puts untrusted text on one short quoted line, so it cannot pass for markup or sp's own text. */
function quoted(text: string, length = TITLE_LENGTH): string {
  const letters = [
    ...stripControlCodes(text.slice(0, length * 8).replace(/\s+/g, " ")).replace(/\p{Cf}/gu, ""),
  ];
  const line = letters.length > length ? `${letters.slice(0, length).join("")}…` : letters.join("");
  return JSON.stringify(line.replaceAll("<", "‹").replaceAll(">", "›").replaceAll("`", "'"));
}

const activeTasks = (work: Work): Task[] => work.tasks.filter((task) => task.status === "active");

function lastRunOf(task: Task): string {
  const run = task.evidence.runs.at(-1);
  if (!run) return "no run yet";
  return `last run, expected to ${run.expect}: ${describeResult(run)}`;
}

function rowsOf(tasks: Task[]): string[] {
  const rows = tasks
    .slice(0, ACTIVE_SHOWN)
    .map((task) => `- Task ${task.id} ${quoted(task.title)}: ${lastRunOf(task)}`);
  return tasks.length > ACTIVE_SHOWN
    ? [...rows, `- and ${tasks.length - ACTIVE_SHOWN} more`]
    : rows;
}

/** The state of the work and the next command, in a few lines however large the plan is. */
export function describeWork(
  { branch, config }: Project,
  work: Work | undefined,
  drift: string[],
): string {
  const rules = config.enforce === "on" ? "\nEnforce is on: code edits need unfinished work." : "";
  if (!work || !isLive(work)) {
    const last = work?.finished
      ? ` ${quoted(work.plan.title)} is finished; \`sp gate\` checks it once committed.`
      : "";
    const begin = 'Begin with `sp quick "<what>"` or `sp start <plan>`.';
    return `No work is under way on branch ${quoted(branch)}.${last} ${begin}${rules}`;
  }
  const closed = work.tasks.filter((task) => !isOpen(task)).length;
  const active = activeTasks(work);
  return [
    `Unfinished work on branch ${quoted(branch)}: ${quoted(work.plan.title)}, ` +
      `${closed}/${work.tasks.length} tasks closed.`,
    active.length > 0 ? ["Active:", ...rowsOf(active)] : [],
    drift.length > 0
      ? "Drift: the plan or its spec has changed; run `sp sync`, or undo the edit."
      : [],
    `Next: ${nextCommand(work, active[0])}.${rules}`,
  ]
    .flat()
    .join("\n");
}

function nextCommand(work: Work, active: Task | undefined): string {
  if (active) {
    return (
      `\`sp show ${active.id}\` for the brief, ` +
      "then `sp status` for what is still missing (the building skill)"
    );
  }
  const task = nextTask(work);
  return task
    ? `\`sp next\` (Task ${task.id}: ${quoted(task.title)})`
    : "`sp finish` (the shipping skill)";
}

export function describeUnreadable(problem: string): string {
  const reason = quoted(problem, MESSAGE_LENGTH);
  return `sp could not read the ledger or the config: ${reason}\nNext: \`sp doctor\`.`;
}

/** Tells the agent to continue if an active task has no run, or its latest run did not pass. */
export function whyNotStop(work: Work): string | null {
  const failing = activeTasks(work).filter((task) => {
    const run = task.evidence.runs.at(-1);
    return !run || !isGreen(run);
  });
  if (!failing[0]) return null;
  const ids = listOf(failing.map((task) => task.id));
  return [
    `sp: Task ${ids} ${failing.length > 1 ? "are" : "is"} active and not passing:`,
    ...rowsOf(failing),
    `Continue until \`sp test ${failing[0].id} --expect pass\` succeeds. If you are blocked or ` +
      "need the user, say that the task is unfinished and why, then stop.",
  ].join("\n");
}
