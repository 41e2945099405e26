import { isOpen } from "../../ledger/work.ts";
import { briefOf } from "../../report/brief.ts";
import { taskJson } from "../../report/work-json.ts";
import { openSession, taskOf } from "../../workspace/session.ts";
import type { Run } from "../call.ts";
import { say, sayJson } from "../output.ts";

export const run: Run = async (call) => {
  const cached = await openSession({ ...call, omitClosedEvidence: true });
  const needsEvidence = !isOpen(taskOf(cached.work, call.args[0]));
  const { project, work } = needsEvidence ? await openSession(call) : cached;
  const task = taskOf(work, call.args[0]);
  const brief = briefOf(project, work, task);
  if (call.flags.json) sayJson({ task: taskJson(task), brief });
  else say(brief);
  return 0;
};
