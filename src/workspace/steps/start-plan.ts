import { Refusal, UsageError } from "../../errors.ts";
import { pairRetitled } from "../../ledger/rules/changes.ts";
import {
  cutsIn,
  finishedWorksOn,
  mentionsOf,
  withShipped,
} from "../../ledger/rules/earlier-work.ts";
import { completePlan } from "../../ledger/rules/settings.ts";
import { comparePlans } from "../../ledger/rules/sync.ts";
import type { Work } from "../../ledger/work.ts";
import type { Plan } from "../../model/plan.ts";
import { warnOfOldAction } from "../action-copy.ts";
import { usablePlan } from "../documents.ts";
import { earlyTicks } from "../drift.ts";
import { historyOf } from "../plan-history.ts";
import type { Project } from "../project.ts";
import type { Snapshot } from "../snapshot.ts";
import { worksOnDisk } from "../store/archive.ts";
import { type StartOptions, startWork } from "./start.ts";

export interface PlanOptions extends StartOptions {
  /** Declares that the user approved a plan whose format has no status. */
  approved?: boolean;
  /** The full suite, for a plan whose format has no place for it. */
  testCommand?: string;
}

/** The other works whose ledgers mention a plan or its spec. */
export function otherWorksOn(
  root: string,
  plan: Pick<Plan, "path" | "spec">,
  except?: string,
): Work[] {
  return worksOnDisk(root, mentionsOf(plan)).filter(({ id }) => id !== except);
}

/** Starts work on a plan of any format, at the first task that no earlier work has done. */
export async function startPlan(project: Project, path: string, options: PlanOptions) {
  const { source, warnings, ticked } = usablePlan(project, path);
  if (!source.plan.format && options.testCommand !== undefined) {
    throw new UsageError(
      "plan-has-test-command",
      "--test-cmd is for another tool's plan",
      `write "Test command:" in ${path} instead`,
    );
  }
  const works = otherWorksOn(project.root, source.plan);
  const earlier = finishedWorksOn(source.plan, works);
  const plan = withShipped(
    completePlan(source.plan, chosenIn(earlier, source.plan, options), project.config.testCommand),
    works,
  );
  if (
    plan.format &&
    !options.approved &&
    !earlier.some((work) => comparePlans(work, plan).length === 0)
  ) {
    throw new Refusal(
      "plan-not-approved",
      `${path} is a plan from ${plan.format}, which does not say whether it is approved`,
      "once the user approves it, run the command again with `--approved`",
    );
  }
  if (plan.tasks.every(({ shippedIn }) => shippedIn)) {
    throw new Refusal(
      "plan-done",
      `every task of ${path} is done, the last in ${earlier.at(-1)?.id}`,
      'add a task to the plan, or run `sp quick "<what>"` for a follow-up',
    );
  }
  const review = (snapshot: Snapshot): boolean => {
    const cuts = cutsIn(plan, historyOf(project.repo, snapshot, plan, works));
    if (cuts.length > 0 && options.reason === undefined) {
      throw new Refusal(
        "reason-missing",
        "the plan asks for less than the version that was approved before:",
        'undo that, or once the user agrees, run the command again with `--reason "<why>"`',
        cuts,
      );
    }
    for (const warning of warnings) project.warn(warning);
    if (plan.format) warnOfOldAction(project, snapshot.base, "another tool's plan");
    else if (plan.tasks.some(({ shippedIn }) => shippedIn))
      warnOfOldAction(project, snapshot.base, "a plan in several pull requests");
    return cuts.length > 0;
  };
  const started = await startWork(project, { ...source, plan }, options, review);
  const ticks = earlyTicks(started.work, ticked);
  if (ticks) project.warn(ticks);
  return started;
}

/** The Test command and the tasks' settings, as the latest work to set each of them left it. */
function chosenIn(earlier: Work[], plan: Plan, { testCommand }: PlanOptions) {
  const pairs = earlier.map((work) => pairRetitled(work.tasks, plan.tasks));
  return {
    testCommand: testCommand ?? earlier.at(-1)?.plan.testCommand ?? null,
    tasks: plan.tasks.map((task, index) => ({
      ...task,
      settings: pairs.findLast((tasks) => tasks[index]?.settings)?.[index]?.settings,
    })),
  };
}
