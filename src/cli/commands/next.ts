import { isOpen, nextTask } from "../../ledger/work.ts";
import { advise, nextStep, roborevGaps } from "../../report/advice.ts";
import { briefOf } from "../../report/brief.ts";
import { taskJson } from "../../report/work-json.ts";
import { readDrift } from "../../workspace/drift.ts";
import { openLive } from "../../workspace/session.ts";
import { catchUp } from "../../workspace/steps/catch-up.ts";
import { beginNextTask } from "../../workspace/steps/next.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { say, sayJson, warn } from "../output.ts";

export const run: Run = async (call) => {
  const session = await catchUp(
    await openLive({ ...call, omitClosedEvidence: true, readsTree: !call.flags.json }),
  );
  const { project } = session;
  const work = call.flags.peek ? session.work : await beginNextTask(session, roborevGaps);
  if ((await readDrift(project.root, work)).length > 0) {
    warn("the plan or its spec has changed since it was recorded; run `sp sync`");
  }
  const task = nextTask(work);
  if (!task) {
    if (call.flags.json) sayJson({ task: null, allClosed: !work.tasks.some(isOpen) });
    else say(nextStep(work));
  } else if (call.flags.json) {
    sayJson({ task: taskJson(task), brief: briefOf(project, work, task) });
  } else {
    say(briefOf(project, work, task));
    // Someone who returns to a task needs to know which of its steps are still to do.
    if (task.tally.runs + task.tally.reviews > 0) {
      say(`\n${await advise(project, work, task, await readTree(project, work))}`);
    }
  }
  return 0;
};
