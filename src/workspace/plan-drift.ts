import { UserError } from "../errors.ts";
import { comparePlans } from "../ledger/rules/sync.ts";
import type { Work } from "../ledger/work.ts";
import { checkPlan } from "../plan/check.ts";

/** How the plan and spec that `read` returns differ from the approved ones in the ledger. */
export function driftOf(work: Work, read: (path: string) => string | undefined): string[] {
  try {
    return comparePlanFile(work, read);
  } catch (error) {
    // A plan that is too large, or is not UTF-8, has changed like any other.
    if (error instanceof UserError) return [error.message];
    throw error;
  }
}

function comparePlanFile(work: Work, read: (path: string) => string | undefined): string[] {
  const { path } = work.plan;
  if (path === null) return [];
  const text = read(path);
  if (text === undefined) return [`${path} is missing`];
  const { plan, approved, errors } = checkPlan(path, text, read);
  if (!plan) return errors;
  return [
    ...(approved ? [] : [`${path} is not approved`]),
    ...comparePlans(work, plan).map((change) => change.text),
  ];
}
