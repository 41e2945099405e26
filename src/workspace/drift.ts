import { join } from "node:path";
import { listFolder, readText } from "../fs/read.ts";
import { findTask, type Work } from "../ledger/work.ts";
import { listOf } from "../text.ts";
import { cached } from "./cache.ts";
import type { PlanState } from "./plan-drift.ts";

/** The paths of the plan and spec that a work follows. A quick task has neither. */
export function documentsOf({ plan }: Work): string[] {
  return [plan.path, plan.spec?.path].flatMap((path) => path ?? []);
}

/** The plan files on disk. The Markdown parser is loaded only when one of them has been written. */
export async function readPlanState(root: string, work: Work): Promise<PlanState> {
  if (work.plan.path === null) return { drift: [], ticked: [] };
  const key = JSON.stringify([work.id, work.syncs.map((sync) => sync.id)]);
  return cached(root, "drift", key, async (inputs) => {
    const { planStateOf } = await import("./plan-drift.ts");
    return planStateOf(work, {
      read(path) {
        inputs.watch(join(root, path));
        return readText(join(root, path), path);
      },
      list(folder) {
        inputs.watchListing(join(root, folder));
        return listFolder(join(root, folder));
      },
    });
  });
}

/** How the plan and spec on disk differ from those in the ledger. */
export async function readDrift(root: string, work: Work): Promise<string[]> {
  return (await readPlanState(root, work)).drift;
}

/** A warning about boxes that are ticked for tasks that nobody has closed or is working on. */
export function earlyTicks(work: Work, ticked: PlanState["ticked"]): string | undefined {
  const early = ticked.filter(({ task }) => {
    const status = findTask(work, task)?.status;
    return status === "pending" || (status === "active" && work.finished);
  });
  const [first] = early;
  if (!first) return undefined;
  return (
    `${work.plan.path}:${first.line}: Task ${listOf(early.map(({ task }) => task))} ` +
    `${early.length > 1 ? "have" : "has"} ticked boxes, but a tick does not close a task. ` +
    'If it was done without sp, run `sp rule <task> --defer "<why>"`'
  );
}
