import { Refusal, UsageError } from "../errors.ts";
import { LEDGERS } from "../fs/layout.ts";
import { findTask, isLive, isOpen, type Task, type Work } from "../ledger/work.ts";
import { quoteWords } from "../runner/shell.ts";
import { readDrift } from "./drift.ts";
import { openProject, type Project } from "./project.ts";
import { type Found, findWork, loadWork } from "./store/find.ts";

/** A project, and the work that a command is about. */
export interface Session extends Found {
  project: Project;
}

/** Which work a command is about: the one with this id, or else the current branch's. */
export interface WorkQuery extends Pick<Project, "omitClosedEvidence"> {
  cwd: string;
  workId?: string;
  warn: Project["warn"];
  /** Set by a command that will read the working tree before it changes or runs anything. */
  readsTree?: boolean;
}

/** The command that goes on with a plan, ready to be pasted into a shell. */
export const startCommand = (path: string | null): string => `sp start ${quoteWords([path ?? ""])}`;

export const HOW_TO_START = 'start new work with `sp quick "<what>"` or `sp start <plan>`';

export async function findSession({
  cwd,
  workId,
  warn,
  omitClosedEvidence,
  readsTree,
}: WorkQuery): Promise<{ project: Project; found: Found | undefined }> {
  const project = { ...(await openProject(cwd, warn, { readsTree })), omitClosedEvidence };
  if (workId === undefined) return { project, found: await findWork(project) };
  // The id becomes part of a path, so it must be a plain folder name.
  const found = /^\w[\w.-]*$/.test(workId) ? await loadWork(project, workId) : undefined;
  if (found) return { project, found };
  throw new UsageError(
    "unknown-work",
    `there is no work "${workId}"`,
    `give --work the name of a folder in ${LEDGERS}`,
  );
}

/** Opens the work, whether or not it is finished. */
export async function openSession(query: WorkQuery): Promise<Session> {
  const { project, found } = await findSession(query);
  if (found) return { project, ...found };
  const { partlyShippedPlans } = await import("./store/archive.ts");
  const [plan] = partlyShippedPlans(project.root);
  const goOn = plan ? `run \`${startCommand(plan)}\` to go on with that plan, or ` : "";
  throw new UsageError("no-work", `there is no work on ${project.branch}`, goOn + HOW_TO_START);
}

/** Opens work that a command may resume. A branch has only one work in progress at a time. */
export async function openResumable(query: WorkQuery): Promise<Session> {
  const session = await openSession(query);
  const { work, project } = session;
  if (work.abandoned) {
    throw new UsageError("work-abandoned", `"${work.plan.title}" was abandoned`, HOW_TO_START);
  }
  const current = query.workId === undefined ? undefined : await findWork(project);
  if (current && current.work.id !== work.id && isLive(current.work) && !current.borrowed) {
    throw new Refusal(
      "other-work-in-progress",
      `"${current.work.plan.title}" is in progress on this branch`,
      "finish it first (`sp status` shows how)",
    );
  }
  return session;
}

/** Opens work that is in progress. */
export async function openLive(query: WorkQuery): Promise<Session> {
  const session = await openResumable(query);
  if (isLive(session.work)) return session;
  const { plan, tasks } = session.work;
  if (tasks.some(isOpen)) {
    throw new UsageError(
      "work-finished",
      `this part of "${plan.title}" is finished`,
      `run \`${startCommand(plan.path)}\` on a new branch to go on with the rest, or ` +
        "`sp reopen <task>` for a late fix",
    );
  }
  const workFlag = query.workId === undefined ? "" : ` --work ${query.workId}`;
  throw new UsageError(
    "work-finished",
    `"${session.work.plan.title}" is finished`,
    `run \`sp reopen <task>${workFlag}\` for a late fix, or ${HOW_TO_START}`,
  );
}

/** Finds a task by its number, as in "4", "04" or "task4", or else by its label in the plan. */
export function taskOf(work: Work, name: string | number | undefined): Task {
  const number = /^(?:task ?|t|#)?(\d+)$/i.exec(String(name))?.[1];
  const typed = String(name).toLowerCase().replaceAll(" ", "");
  const hasLabel = ({ label = "" }: Task) =>
    [label, label.replace(/^\p{L}+ /u, "")].some(
      (one) => one.toLowerCase().replaceAll(" ", "") === typed,
    );
  const task = number ? findTask(work, Number(number)) : work.tasks.find(hasLabel);
  if (task) return task;
  throw new UsageError(
    "unknown-task",
    `"${work.plan.title}" has no task "${name}"`,
    work.tasks.length === 1 ? "its only task is 1" : `its tasks are 1 to ${work.tasks.length}`,
  );
}

export function openTaskOf(work: Work, name: string | number | undefined): Task {
  const task = taskOf(work, name);
  if (isOpen(task)) return task;
  throw new UsageError(
    "task-closed",
    `Task ${task.id} is already ${task.status}${task.shippedIn ? `, in ${task.shippedIn}` : ""}`,
    `run \`sp reopen ${task.id}\` to work on it again`,
  );
}

/** Refuses to go on while the plan or spec on disk differs from the one in the ledger. */
export async function refuseDrift({ root }: Project, work: Work): Promise<void> {
  const drift = await readDrift(root, work);
  if (drift.length === 0) return;
  throw new Refusal(
    "plan-drift",
    "the plan or its spec has changed:",
    "run `sp sync`, or undo the edit",
    drift,
  );
}
