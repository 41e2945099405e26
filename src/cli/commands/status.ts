import { isLive, readyTasks } from "../../ledger/work.ts";
import { renderStatus } from "../../report/status.ts";
import { stateJson } from "../../report/work-json.ts";
import { baseBranchOf } from "../../workspace/base.ts";
import { earlyTicks, readPlanState } from "../../workspace/drift.ts";
import { findSession, HOW_TO_START } from "../../workspace/session.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson } from "../output.ts";

export const run: Run = async (call) => {
  const isText = !call.flags.json;
  const { project, found } = await findSession({
    ...call,
    omitClosedEvidence: isText,
    readsTree: isText,
  });
  const work = found?.work;
  const { drift = [], ticked = [] } =
    work && !work.abandoned ? await readPlanState(project.root, work) : {};
  const ticks = work && earlyTicks(work, ticked);
  if (ticks) project.warn(ticks);
  const hasReviews =
    project.config.roborev.enabled && (work || project.branch !== baseBranchOf(project));
  const roborev = hasReviews
    ? await (await import("../../roborev/workflow/status.ts")).roborevStatus(
        project,
        work && { work, tree: await readTree(project, work) },
      )
    : undefined;
  if (call.flags.json) {
    const ready = work && isLive(work) ? readyTasks(work).map((task) => task.id) : [];
    const state = work
      ? { state: stateJson(work), drift: drift.length > 0, ready }
      : { state: null };
    sayJson({ ...state, roborev: roborev?.json });
    return 0;
  }
  if (work) say(await renderStatus(project, work, drift, paint));
  else say(`There is no work on ${project.branch}; ${HOW_TO_START}.`);
  if (roborev) say(`\n${roborev.lines.join("\n")}`);
  return 0;
};
