import { findRoot } from "../fs/root.ts";
import { currentBranch } from "../git/refs.ts";
import { openRepo } from "../git/repo.ts";
import { readStatus } from "../git/status.ts";
import type { Task, Work } from "../ledger/work.ts";
import { Config } from "../model/config.ts";
import type { RoborevRecord } from "../model/roborev.ts";
import { advise, nextStep } from "../report/advice.ts";
import { unseenFiles } from "../roborev/content.ts";
import { contentAt } from "../roborev/coverage/branch.ts";
import type { Subject, Survey } from "../roborev/fetch-reviews.ts";
import { type History, historyOf, uncheckedTasks } from "../roborev/records/history.ts";
import type { OnWork } from "../roborev/workflow/context.ts";
import { uncommittedFiles } from "../roborev/workflow/gaps.ts";
import { entryOf } from "../roborev/workflow/record.ts";
import type { Project } from "../workspace/project.ts";
import { findSession } from "../workspace/session.ts";
import { type Found, loadWork } from "../workspace/store/find.ts";
import { record } from "../workspace/store/record.ts";
import { readTree } from "../workspace/tree.ts";
import type { Call } from "./call.ts";
import { warn } from "./output.ts";

/** Where `sp checkpoint` and `sp respond` run. They need no work, and no `sp init`. */
export interface Place {
  project: Project;
  on: (OnWork & Found) | undefined;
}

export async function findPlace(call: Call): Promise<Place> {
  if (!findRoot(call.cwd)) {
    const { top } = openRepo(call.cwd);
    const repo = openRepo(top);
    return {
      project: { root: top, repo, config: Config.parse({}), branch: currentBranch(repo), warn },
      on: undefined,
    };
  }
  const { project, found } = await findSession(call);
  const isHere = found && !found.work.abandoned;
  return {
    project,
    on: isHere ? { ...found, tree: await readTree(project, found.work) } : undefined,
  };
}

export function uncommittedAt({ project, on }: Place, task: Task | undefined): string[] {
  const { uncommitted } = on?.tree.snapshot.status ?? readStatus(project.repo);
  return uncommittedFiles(project, uncommitted, on?.work, task);
}

/** The tasks that a checkpoint is about: the closed ones that have had none, then the one named or those in hand. */
export function tasksAt(work: Work, named: number | undefined): number[] {
  const inHand =
    named ?? work.tasks.filter(({ status }) => status === "active").map(({ id }) => id);
  return [...new Set([...uncheckedTasks(work, { orSkip: false }), inHand].flat())];
}

/** Records what `decide` makes of the records as they are under the lock. */
export async function recordRoborev(
  project: Project,
  on: OnWork & Found,
  decide: (work: Work, history: History) => RoborevRecord | undefined,
): Promise<void> {
  const others = on.tree.works.filter(({ id }) => id !== on.work.id);
  await record(project, on, (work) => {
    const entry = decide(work, historyOf([...others, work]));
    return { drafts: entry ? [{ type: "roborev", record: entry }] : [], after: others };
  });
}

export async function recordSurvey(
  { project, on }: Place,
  { branch }: Subject,
  survey: Survey,
  task: number | undefined,
): Promise<void> {
  if (!on) return;
  const { content } = contentAt(branch, branch.head);
  await recordRoborev(project, on, (work, history) => {
    const tasks = tasksAt(work, task);
    const named = new Set(
      work.roborev.flatMap((event) => (event.record.kind === "skip" ? [] : event.record.tasks)),
    );
    const isNew =
      uncheckedTasks(work, { orSkip: false }).length > 0 ||
      tasks.some((id) => !named.has(id)) ||
      unseenFiles(branch.repo, branch.base, history.reviewed, content).length > 0;
    return entryOf(survey, history, {
      tasks,
      branch: project.branch,
      commit: branch.head,
      content,
      isNew,
    });
  });
}

/** The step after a checkpoint or an answer, where there is work. */
export async function whatNext(
  { project, on }: Place,
  named: number | undefined,
): Promise<string | undefined> {
  const work = on && (await loadWork(project, on.work.id))?.work;
  if (!on || !work) return undefined;
  const active = work.tasks.filter(({ status }) => status === "active");
  const task = active.find(({ id }) => id === named) ?? active[0];
  return task ? advise(project, work, task, on.tree) : nextStep(work);
}
