import { advise } from "../../report/advice.ts";
import { openResumable, taskOf } from "../../workspace/session.ts";
import { reopenTask } from "../../workspace/steps/task.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { project } = session;
  const work = await reopenTask(session, taskOf(session.work, call.args[0]), call.flags.reason);
  const task = taskOf(work, call.args[0]);
  say(`Task ${task.id} is open again. Make the fix, close the task, then run \`sp finish\`.`);
  say(await advise(project, work, task, await readTree(project, work)));
  return 0;
};
