import { openSession, taskOf } from "../../workspace/session.ts";
import { taskDiff } from "../../workspace/task-diff.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { relay, warn } from "../output.ts";

export const run: Run = async (call) => {
  const { project, work } = await openSession({ ...call, omitClosedEvidence: true });
  const task = taskOf(work, call.args[0]);
  const diff = taskDiff(project, work, task, await readTree(project, work));
  if (diff.length === 0) warn(`Task ${task.id} has changed no source, test or support file`);
  relay("stdout", diff);
  return 0;
};
