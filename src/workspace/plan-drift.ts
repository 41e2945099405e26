import { UserError } from "../errors.ts";
import { completePlan } from "../ledger/rules/settings.ts";
import { comparePlans } from "../ledger/rules/sync.ts";
import { planOf, type Work } from "../ledger/work.ts";
import { type PlanFiles, type PlanReading, readPlan } from "../plan/read.ts";

/** What a work's plan files say now. */
export interface PlanState extends Pick<PlanReading, "ticked"> {
  /** How the plan and spec differ from the approved ones in the ledger. Ticks do not count. */
  drift: string[];
}

export function planStateOf(work: Work, files: PlanFiles): PlanState {
  const { path } = work.plan;
  if (path === null) return { drift: [], ticked: [] };
  try {
    const reading = readPlan(path, files);
    if (!reading?.plan) return { drift: reading?.errors ?? [`${path} is missing`], ticked: [] };
    const { plan, approved, ticked } = reading;
    const changes = comparePlans(work, completePlan(plan, planOf(work))).map(({ text }) => text);
    return {
      drift: approved || plan.format ? changes : [`${path} is not approved`, ...changes],
      ticked,
    };
  } catch (error) {
    // A plan that is too large, or is not UTF-8, has changed like any other.
    if (error instanceof UserError) return { drift: [error.message], ticked: [] };
    throw error;
  }
}
