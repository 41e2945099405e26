import { briefOf } from "../../report/brief.ts";
import { taskJson } from "../../report/work-json.ts";
import { openSession, taskOf } from "../../workspace/session.ts";
import type { Run } from "../call.ts";
import { say, sayJson } from "../output.ts";

export const run: Run = async (call) => {
  const { project, work } = await openSession(call);
  const task = taskOf(work, call.args[0]);
  const brief = briefOf(project, work, task);
  if (call.flags.json) sayJson({ task: taskJson(task), brief });
  else say(brief);
  return 0;
};
