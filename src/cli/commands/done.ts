import { nextStep, roborevGaps } from "../../report/advice.ts";
import { describeRecord } from "../../roborev/findings/describe.ts";
import { listOf } from "../../text.ts";
import { openLive, openTaskOf, taskOf } from "../../workspace/session.ts";
import { closeTask } from "../../workspace/steps/task.ts";
import type { Run } from "../call.ts";
import { paint, say } from "../output.ts";

export const run: Run = async (call) => {
  const session = await openLive({ ...call, omitClosedEvidence: true });
  const work = await closeTask(session, openTaskOf(session.work, call.args[0]), roborevGaps);
  const { id, closes } = taskOf(work, call.args[0]);
  const files = listOf(closes.at(-1)?.claims.map(([path]) => path) ?? [], 6) || "no file";
  const jobs = work.roborev
    .map((event) => describeRecord(event.record))
    .flatMap((record) => (record.tasks.includes(id) ? record.jobs : []));
  const reviewed = jobs.length > 0 ? ` roborev jobs: ${[...new Set(jobs)].join(", ")}.` : "";
  say(`Task ${id} is ${paint("green", "done")}. It claims ${files}.${reviewed}`);
  if (reviewed) say("The ledger needs no commit of its own: it goes with your next one.");
  say(nextStep(work));
  return 0;
};
