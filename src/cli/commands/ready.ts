import { readyTasks } from "../../ledger/work.ts";
import { nextStep } from "../../report/advice.ts";
import { openLive } from "../../workspace/session.ts";
import type { Run } from "../call.ts";
import { say, sayJson, sayLine } from "../output.ts";

export const run: Run = async (call) => {
  const { work } = await openLive({ ...call, omitClosedEvidence: true });
  const ready = readyTasks(work);
  if (call.flags.json) {
    sayJson(ready.map(({ id, title, status, risk }) => ({ id, title, status, risk })));
    return 0;
  }
  for (const { id, title, status, risk } of ready) {
    sayLine(`Task ${id} (${status}, ${risk} risk): ${title}`);
  }
  if (ready.length === 0) say(nextStep(work));
  return 0;
};
