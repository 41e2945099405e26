import { proveTask } from "../../gate/prove-task.ts";
import type { Finding } from "../../model/finding.ts";
import { advise } from "../../report/advice.ts";
import { escapeControls } from "../../text.ts";
import { openResumable, taskOf } from "../../workspace/session.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson, warn } from "../output.ts";

export const run: Run = async (call) => {
  const { json, unconfined = false } = call.flags;
  const session = await openResumable(call);
  const task = taskOf(session.work, call.args[0]);
  const execution = { unconfined, onProgress: warn, onNotice: warn };
  const { proof, proofNote, findings, functions, tree, recorded } = await proveTask(
    session,
    task,
    execution,
  );
  const isEnough = proof !== "failed" && proof !== "not-checked";
  if (json) sayJson({ work: session.work.id, id: task.id, proof, proofNote, findings, functions });
  else {
    const heading = `Task ${task.id}: ${paint(isEnough ? "green" : "red", proof)}: ${proofNote}.`;
    say([heading, ...findings.map(describe)].join("\n"));
    if (isEnough && recorded) {
      say(await advise(session.project, recorded, taskOf(recorded, call.args[0]), tree));
    }
  }
  return isEnough ? 0 : 1;
};

function describe({ rule, message, details = [], fix }: Finding): string {
  const lines = [`- ${rule}: ${message}`, ...details.map((line) => `    ${line}`), `  ${fix}`];
  return lines.map(escapeControls).join("\n");
}
