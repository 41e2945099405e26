import { readyTasks } from "../../ledger/work.ts";
import { nextStep } from "../../report/advice.ts";
import { openLive } from "../../workspace/session.ts";
import type { Run } from "../call.ts";
import { say, sayJson } from "../output.ts";

export const run: Run = async (call) => {
  const { work } = await openLive(call);
  const ready = readyTasks(work).map(({ id, title, status, risk }) => ({
    id,
    title,
    status,
    risk,
  }));
  if (call.flags.json) sayJson(ready);
  else
    say(
      ready
        .map(({ id, title, status, risk }) => `Task ${id} (${status}, ${risk} risk): ${title}`)
        .join("\n") || nextStep(work),
    );
  return 0;
};
