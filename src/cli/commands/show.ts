import { briefOf } from "../brief.ts";
import type { Run } from "../call.ts";
import { taskJson } from "../json.ts";
import { say, sayJson } from "../output.ts";
import { openSession, taskOf } from "../session.ts";

export const run: Run = async (call) => {
  const { project, work } = await openSession(call);
  const task = taskOf(work, call.args[0]);
  const brief = briefOf(project, work, task);
  if (call.flags.json) sayJson({ task: taskJson(task), brief });
  else say(brief);
  return 0;
};
