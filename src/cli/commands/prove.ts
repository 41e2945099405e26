import { proveTask } from "../../gate/prove-task.ts";
import { advise } from "../../report/advice.ts";
import { proofLines } from "../../report/proof.ts";
import { saveLastProof } from "../../workspace/last-proof.ts";
import { openResumable, taskOf } from "../../workspace/session.ts";
import { taskDiff } from "../../workspace/task-diff.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson, warn } from "../output.ts";

export const run: Run = async (call) => {
  const { json, unconfined = false } = call.flags;
  const session = await openResumable(call);
  const { project, work } = session;
  const task = taskOf(work, call.args[0]);
  const execution = { unconfined, onProgress: warn, onNotice: warn };
  const result = await proveTask(session, task, execution);
  const { proof, proofNote, findings, functions, tree, recorded } = result;
  const patch = taskDiff(project, work, task, tree);
  saveLastProof(project.root, work, task, patch, proofLines(task.id, result));
  const isEnough = proof !== "failed" && proof !== "not-checked";
  if (json) sayJson({ work: work.id, id: task.id, proof, proofNote, findings, functions });
  else {
    say(proofLines(task.id, result, paint).join("\n"));
    if (isEnough && recorded) {
      say(await advise(project, recorded, taskOf(recorded, call.args[0]), tree));
    }
  }
  return isEnough ? 0 : 1;
};
