import { Refusal, UsageError } from "../errors.ts";
import { LEDGERS } from "../fs/layout.ts";
import { findTask, isLive, isOpen, type Task, type Work } from "../ledger/work.ts";
import { bulleted } from "../text.ts";
import { readDrift } from "./drift.ts";
import { openProject, type Project } from "./project.ts";
import { type Found, findWork, loadWork } from "./store/find.ts";

/** A project, and the work that a command is about. */
export interface Session extends Found {
  project: Project;
}

/** Which work a command is about: the one with this id, or else the current branch's. */
export interface WorkQuery {
  cwd: string;
  workId?: string;
  warn: Project["warn"];
}

export const HOW_TO_START = 'start some with `sp quick "<what>"` or `sp start <plan>`';

export async function findSession({
  cwd,
  workId,
  warn,
}: WorkQuery): Promise<{ project: Project; found: Found | undefined }> {
  const project = await openProject(cwd, warn);
  if (workId === undefined) return { project, found: await findWork(project) };
  const found = /^\w[\w.-]*$/.test(workId) ? await loadWork(project, workId) : undefined;
  if (!found)
    throw new UsageError(
      `there is no work "${workId}"; its id is the name of its folder in ${LEDGERS}`,
    );
  return { project, found };
}

/** The branch's work, finished or not. */
export async function openSession(query: WorkQuery): Promise<Session> {
  const { project, found } = await findSession(query);
  if (!found) throw new UsageError(`there is no work on ${project.branch}; ${HOW_TO_START}`);
  return { project, ...found };
}

/** The same, for a command that may make it live again. */
export async function openResumable(query: WorkQuery): Promise<Session> {
  const session = await openSession(query);
  const { work, project } = session;
  if (work.abandoned)
    throw new UsageError(`"${work.plan.title}" was set aside, and is over; ${HOW_TO_START}`);
  const current = query.workId === undefined ? undefined : await findWork(project);
  if (current && current.work.id !== work.id && isLive(current.work) && !current.borrowed) {
    throw new Refusal(
      `"${current.work.plan.title}" is live on this branch; finish it first (\`sp status\` shows how)`,
    );
  }
  return session;
}

export async function openLive(query: WorkQuery): Promise<Session> {
  const session = await openResumable(query);
  if (isLive(session.work)) return session;
  throw new UsageError(
    `"${session.work.plan.title}" is finished; run \`sp reopen <task>\` for a late fix, or ${HOW_TO_START}`,
  );
}

/** Takes "4", "04" and "task4". */
export function taskOf(work: Work, typed: string | undefined): Task {
  const task = findTask(work, Number(/^(?:task ?|t|#)?(\d+)$/i.exec(typed ?? "")?.[1]));
  if (task) return task;
  const known =
    work.tasks.length === 1 ? "its only task is 1" : `its tasks are 1 to ${work.tasks.length}`;
  throw new UsageError(`"${work.plan.title}" has no task "${typed}"; ${known}`);
}

export function openTaskOf(work: Work, typed: string | undefined): Task {
  const task = taskOf(work, typed);
  if (isOpen(task)) return task;
  throw new UsageError(
    `Task ${task.id} is already ${task.status}; run \`sp reopen ${task.id}\` to work on it again`,
  );
}

export async function refuseDrift({ root }: Project, work: Work): Promise<void> {
  const drift = await readDrift(root, work);
  if (drift.length > 0)
    throw new Refusal(
      bulleted("the plan or its spec has changed; run `sp sync`, or undo the edit:", drift),
    );
}
