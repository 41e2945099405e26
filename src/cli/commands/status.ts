import { isLive, isOpen, readyTasks, type Task, type Work } from "../../ledger/work.ts";
import { advise, nextStep } from "../../report/advice.ts";
import { stateJson } from "../../report/work-json.ts";
import { bulleted, listOf, plural } from "../../text.ts";
import { readDrift } from "../../workspace/drift.ts";
import type { Project } from "../../workspace/project.ts";
import { findSession, HOW_TO_START } from "../../workspace/session.ts";
import { baseBranchOf } from "../../workspace/snapshot.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { type Colour, paint, say, sayJson } from "../output.ts";

const COLOURS: Record<Task["status"], Colour> = {
  pending: "dim",
  active: "bold",
  done: "green",
  deferred: "yellow",
};
const ACTIVE_SHOWN = 5;

export const run: Run = async (call) => {
  const { project, found } = await findSession(call);
  const work = found?.work;
  const drift = work && !work.abandoned ? await readDrift(project.root, work) : [];
  const hasReviews =
    project.config.roborev.enabled && (work || project.branch !== baseBranchOf(project));
  const roborev = hasReviews
    ? await (await import("../../roborev/workflow/gaps.ts")).unresolved(project, work)
    : undefined;
  if (call.flags.json) {
    const live = work && isLive(work) ? readyTasks(work) : [];
    const state = work
      ? { state: stateJson(work), drift: drift.length > 0, ready: live.map((task) => task.id) }
      : { state: null };
    sayJson({ ...state, roborev: roborev?.json });
    return 0;
  }
  const parts = work
    ? [overview(work), ...(await advice(project, work, drift))]
    : [`There is no work on ${project.branch}; ${HOW_TO_START}.`];
  say([...parts, roborev?.lines.join("\n")].filter(Boolean).join("\n\n"));
  return 0;
};

function overview({ plan, tasks, rules }: Work): string {
  const width = String(tasks.length).length;
  const rows = tasks.map(({ id, status, risk, tally, title, startedAt, doneAt }) => {
    const minutes = startedAt
      ? `${Math.round(((doneAt ? Date.parse(doneAt) : Date.now()) - Date.parse(startedAt)) / 60_000)} min`
      : "";
    const evidence = `${plural(tally.runs, "run").padEnd(8)} ${plural(tally.reviews, "review").padEnd(10)} ${minutes.padEnd(8)}`;
    return `  ${String(id).padStart(width)}  ${paint(COLOURS[status], status.padEnd(8))}  ${risk.padEnd(6)}  ${evidence} ${title}`;
  });
  const closed = tasks.filter((task) => !isOpen(task)).length;
  return [
    `${paint("bold", plan.title)} (${plan.path ?? "quick task"}): ${closed}/${tasks.length} tasks closed`,
    `Rules: test-first ${rules.tdd ? "on" : "off"}, at most ${plural(rules.maxReviewRounds, "review round")}`,
    ...rows,
  ].join("\n");
}

async function advice(project: Project, work: Work, drift: string[]): Promise<string[]> {
  const parts =
    drift.length > 0
      ? [
          bulleted(
            "Drift: the plan or its spec has changed; run `sp sync`, or undo the edit:",
            drift,
          ),
        ]
      : [];
  if (work.abandoned) return [nextStep(work)];
  const active = work.tasks.filter((task) => task.status === "active").slice(0, ACTIVE_SHOWN);
  const tree = await readTree(project, work);
  for (const task of active) parts.push(await advise(project, work, task, tree));
  if (active.length > 0) return parts;
  const stray = tree.open.map(([path]) => path);
  if (stray.length > 0 && !work.tasks.some(isOpen)) {
    parts.push(
      `${listOf(stray)} changed after the last task closed; run \`sp reopen <task>\` to take that in.`,
    );
  }
  const isCommitted = work.finished && tree.snapshot.status.uncommitted.length === 0;
  return [
    ...parts,
    isCommitted ? "This work is finished and committed; `sp gate` judges it." : nextStep(work),
  ];
}
