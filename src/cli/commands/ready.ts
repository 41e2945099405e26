import { readyTasks } from "../../ledger/work.ts";
import type { Run } from "../call.ts";
import { say, sayJson } from "../output.ts";
import { openLive } from "../session.ts";
import { nextStep } from "../steps.ts";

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
