import { UsageError } from "../../errors.ts";
import { isOpen } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { advise } from "../../report/advice.ts";
import { openResumable, taskOf } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { project } = session;
  const reason =
    call.flags.reason === undefined ? null : redactorFor(project.root).prose(call.flags.reason);
  const { works } = await readTree(project, session.work);
  const work = await record(project, session, (now) => {
    const task = taskOf(now, call.args[0]);
    if (isOpen(task))
      throw new UsageError(`Task ${task.id} is not closed; \`sp show ${task.id}\` has its steps`);
    return { drafts: [{ type: "reopen", task: task.id, reason }], after: works };
  });
  const task = taskOf(work, call.args[0]);
  say(`Task ${task.id} is open again. Make the fix, close it, then run \`sp finish\`.`);
  say(await advise(project, work, task, await readTree(project, work)));
  return 0;
};
