import { nextStep } from "../../report/advice.ts";
import { bulleted } from "../../text.ts";
import { namedPlan } from "../../workspace/documents.ts";
import { openResumable } from "../../workspace/session.ts";
import { syncWork } from "../../workspace/steps/sync.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";
import { taskSettings } from "../task-settings.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { root } = session.project;
  const [moved] = call.args;
  const { work, changes } = await syncWork(session, {
    moved: moved === undefined ? undefined : namedPlan(root, call.cwd, moved),
    task: call.flags.task,
    settings: taskSettings(root, call.flags),
    reason: call.flags.reason,
  });
  const lines = changes.map((change) => change.text);
  say(lines.length > 0 ? bulleted("Synced:", lines) : "Nothing has changed.");
  say(nextStep(work));
  return 0;
};
