import { readLastProof } from "../../workspace/last-proof.ts";
import { openSession, taskOf } from "../../workspace/session.ts";
import { taskDiff } from "../../workspace/task-diff.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { relay, say, warn } from "../output.ts";

export const run: Run = async (call) => {
  const { project, work } = await openSession({ ...call, omitClosedEvidence: true });
  const task = taskOf(work, call.args[0]);
  const diff = taskDiff(project, work, task, await readTree(project, work));
  if (diff.length === 0) warn(`Task ${task.id} has changed no source, test or support file`);
  const proof = diff.length > 0 && readLastProof(project.root, work, task, diff);
  if (proof) {
    const heading = proof.isStale
      ? `This \`sp prove ${task.id}\` result is STALE, because the task has changed since:`
      : `\`sp prove ${task.id}\` found this for the change below:`;
    // Both git apply and patch skip text before the first file's header.
    say(`${[heading, ...proof.lines].map((line) => `# ${line}`).join("\n")}\n`);
  }
  relay("stdout", diff);
  return 0;
};
