import { UsageError } from "../errors.ts";
import { openLive, openTaskOf, refuseDrift } from "../workspace/session.ts";
import { syncWork } from "../workspace/steps/sync.ts";
import type { Call } from "./call.ts";
import { taskSettings } from "./task-settings.ts";

/** `sp test --test-cmd` gives a command to a task for which another tool's plan names none. */
export async function setOwnVerify(call: Call): Promise<void> {
  const session = await openLive(call);
  const { project, work } = session;
  const { id, verify, hasDefaultVerify } = openTaskOf(work, call.args[0]);
  const settings = taskSettings(project.root, call.flags);
  if (settings.verify === verify) return;
  if (!hasDefaultVerify) {
    const sync =
      work.plan.path && !work.plan.format
        ? "edit the plan and run `sp sync"
        : `run \`sp sync --task ${id} --test-cmd "<command>"`;
    throw new UsageError(
      "has-verify-command",
      "--test-cmd is for a task of another tool's plan that has no command yet, and Task " +
        `${id} is not one`,
      `to run another command once, put it after \`--\`; to change Verify, ${sync} --reason ` +
        `"<why>"\``,
    );
  }
  await refuseDrift(project, work);
  await syncWork(session, { task: String(id), settings });
}
