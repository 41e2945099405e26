import { Refusal } from "../../errors.ts";
import { isOpen, nextTask } from "../../ledger/work.ts";
import { advise, nextStep, roborevGaps } from "../../report/advice.ts";
import { briefOf } from "../../report/brief.ts";
import { taskJson } from "../../report/work-json.ts";
import { bulleted } from "../../text.ts";
import { readDrift } from "../../workspace/drift.ts";
import { openLive } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { say, sayJson, warn } from "../output.ts";

export const run: Run = async (call) => {
  const session = await openLive(call);
  const { project } = session;
  let { work } = session;
  if (!call.flags.peek && nextTask(work)?.status === "pending") {
    const gaps = project.config.roborev.enabled
      ? await roborevGaps(project, work, await readTree(project, work), { at: "next" })
      : [];
    if (gaps.length > 0) throw new Refusal(bulleted("the next task cannot start yet:", gaps));
    work = await record(project, session, (now) => {
      const task = nextTask(now);
      return { drafts: task?.status === "pending" ? [{ type: "begin", task: task.id }] : [] };
    });
  }
  if ((await readDrift(project.root, work)).length > 0)
    warn("the plan or its spec has changed since this was recorded; run `sp sync`");
  const task = nextTask(work);
  if (call.flags.json) {
    sayJson(
      task
        ? { task: taskJson(task), brief: briefOf(project, work, task) }
        : { task: null, allClosed: !work.tasks.some(isOpen) },
    );
  } else if (!task) say(nextStep(work));
  else {
    // Someone who comes back to a task needs to know which of its steps still stand.
    const resumed = task.tally.runs + task.tally.reviews > 0;
    const advice = resumed
      ? `\n\n${await advise(project, work, task, await readTree(project, work))}`
      : "";
    say(briefOf(project, work, task) + advice);
  }
  return 0;
};
