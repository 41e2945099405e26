import { readNamed } from "../../fs/named.ts";
import { nextStep } from "../../report/advice.ts";
import { bulleted } from "../../text.ts";
import { openResumable } from "../../workspace/session.ts";
import { syncWork } from "../../workspace/steps/sync.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";
import { quickOptions } from "../quick-options.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { root } = session.project;
  const [moved] = call.args;
  const { work, changes } = await syncWork(session, {
    moved: moved === undefined ? undefined : readNamed(root, call.cwd, moved),
    quick: quickOptions(root, call.flags),
    reason: call.flags.reason,
  });
  const lines = changes.map((change) => change.text);
  say(lines.length > 0 ? bulleted("Synced:", lines) : "Nothing has changed.");
  say(nextStep(work));
  return 0;
};
