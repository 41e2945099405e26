import { withWork } from "../../ledger/rules/closing.ts";
import { nextTask, type Task, type Work } from "../../ledger/work.ts";
import { nextStep, roborevGaps } from "../../report/advice.ts";
import { briefOf } from "../../report/brief.ts";
import { renderTestRun } from "../../report/test-run.ts";
import { describeRecord } from "../../roborev/findings/describe.ts";
import { bulleted, listOf } from "../../text.ts";
import type { Project } from "../../workspace/project.ts";
import { openLive, openTaskOf, type Session, taskOf } from "../../workspace/session.ts";
import { catchUp } from "../../workspace/steps/catch-up.ts";
import { runTest } from "../../workspace/steps/run-test.ts";
import { closeTask } from "../../workspace/steps/task.ts";
import type { WorkingTree } from "../../workspace/tree.ts";
import type { Call, Run } from "../call.ts";
import { paint, say } from "../output.ts";

export const run: Run = async (call) => {
  const session = await catchUp(await openLive({ ...call, omitClosedEvidence: true }));
  const task = openTaskOf(session.work, call.args[0]);
  const { verdict, by, note, findings, reason } = call.flags;
  if (verdict ?? by ?? note ?? findings) await review(call, session, task);
  const { work, tree } = await closeTask(session, task, {
    reason,
    runVerify: (current) => runVerify(call, session, current),
    checkpoints: roborevGaps,
  });
  const { id, closes } = taskOf(work, task.id);
  const files = listOf(closes.at(-1)?.claims.map(([path]) => path) ?? [], 6) || "no file";
  const jobs = work.roborev
    .map((event) => describeRecord(event.record))
    .flatMap((record) => (record.tasks.includes(id) ? record.jobs : []));
  const reviewed = jobs.length > 0 ? ` roborev jobs: ${[...new Set(jobs)].join(", ")}.` : "";
  say(`Task ${id} is ${paint("green", "done")}. It claims ${files}.${reviewed}`);
  if (reviewed) say("The ledger needs no commit of its own: it goes with your next one.");
  say(await whatIsNext(session.project, work, withWork(tree, work)));
  return 0;
};

async function review(call: Call, session: Session, task: Task): Promise<void> {
  const input = (await import("../review-flags.ts")).reviewFromFlags(session.project.root, call);
  const { recordReview } = await import("../../workspace/steps/review.ts");
  const { work } = await recordReview(session, task, input);
  const { id, tally } = taskOf(work, task.id);
  say(`Task ${id}: recorded review ${tally.reviews}, by ${input.by}: ${input.verdict}.`);
}

async function runVerify(call: Call, session: Session, task: Task): Promise<void> {
  const runner = (await import("../running.ts")).terminalRunner(session.project, call.flags);
  const { work } = await runTest(session, task, { expect: "pass" }, runner);
  const recorded = taskOf(work, task.id).evidence.runs.at(-1);
  if (recorded) say(renderTestRun(recorded, paint));
}

async function whatIsNext(project: Project, work: Work, tree: WorkingTree): Promise<string> {
  const next = nextTask(work);
  if (next?.status !== "pending") return nextStep(work);
  const gaps = await roborevGaps(project, work, tree, { at: "next" });
  if (gaps.length > 0) return bulleted("Still to do before `sp next`:", gaps);
  return `The next task:\n\n${briefOf(project, work, next)}`;
}
