import { Refusal, UsageError } from "../../errors.ts";
import { withShipped } from "../../ledger/rules/earlier-work.ts";
import { completePlan } from "../../ledger/rules/settings.ts";
import { compareTerms, rulesOf, stricterRules } from "../../ledger/rules/sync.ts";
import { type PlanChange, plannedOf, planOf, type Work } from "../../ledger/work.ts";
import type { PlannedTask, TaskSettings } from "../../model/plan.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { type PlanSource, usablePlan } from "../documents.ts";
import { type Session, taskOf } from "../session.ts";
import { record } from "../store/record.ts";
import { quickPlan } from "./quick-plan.ts";
import { otherWorksOn } from "./start-plan.ts";

export interface SyncOptions {
  /** The plan's file, if it has moved. */
  moved?: string;
  /** The task that `settings` are for. Without one, `verify` is the plan's Test command. */
  task?: string;
  settings: TaskSettings;
  reason?: string;
}

const SETTING_FLAGS = "`--test-cmd`, `--risk` or `--no-tdd`";

/** Records the plan as it is now, and any rule that the config has made stricter. */
export async function syncWork(
  session: Session,
  options: SyncOptions,
): Promise<{ work: Work; changes: PlanChange[] }> {
  const { project } = session;
  const reason =
    options.reason === undefined ? null : redactorFor(project.root).prose(options.reason);
  const source = currentPlan(session, options);
  let isRecorded = false;
  const work = await record(project, session, (current) => {
    const terms = { ...source, rules: stricterRules(current.rules, rulesOf(project.config)) };
    const changes = compareTerms(current, terms);
    const easier = changes.filter((change) => change.easier).map((change) => change.text);
    if (easier.length > 0 && reason === null) {
      throw new Refusal(
        "reason-missing",
        "these changes make the work easier:",
        'run the command again with `--reason "<why>"`',
        easier,
      );
    }
    if (changes.length === 0 && current.plan.path === null) {
      throw new UsageError(
        "nothing-to-sync",
        "a quick task has no plan to sync",
        `change it with ${SETTING_FLAGS}`,
      );
    }
    isRecorded = changes.length > 0 || reason !== null;
    const saw = current.syncs.map((sync) => sync.id);
    return { drafts: isRecorded ? [{ type: "sync", ...terms, reason, saw }] : [] };
  });
  return { work, changes: (isRecorded && work.syncs.at(-1)?.changes) || [] };
}

function currentPlan(
  { project, work }: Session,
  { moved, task, settings }: SyncOptions,
): PlanSource {
  const { path } = work.plan;
  if (path === null) return quickPlan(plannedOf(taskOf(work, task ?? 1)), settings);
  const { source, warnings } = usablePlan(project, moved ?? path);
  const chosen = planOf(work);
  if (Object.keys(settings).length === 0) {
    if (task !== undefined)
      throw new UsageError(
        "nothing-to-sync",
        "--task alone changes nothing",
        `add ${SETTING_FLAGS}`,
      );
    for (const warning of warnings) project.warn(warning);
  } else if (!source.plan.format) {
    throw new UsageError(
      "not-a-quick-task",
      "--test-cmd, --risk and --no-tdd change only a quick task, or another tool's plan",
      `edit ${path} instead, then run \`sp sync\``,
    );
  } else if (task !== undefined) {
    const planned = chosen.tasks[taskOf(work, task).id - 1] as PlannedTask;
    planned.settings = { ...planned.settings, ...settings };
  } else if (settings.risk || settings.noTddReason) {
    throw new UsageError(
      "task-missing",
      "--risk and --no-tdd change one task",
      "add `--task <task>`",
    );
  } else chosen.testCommand = settings.verify ?? null;
  const plan = completePlan(source.plan, chosen, project.config.testCommand);
  return { ...source, plan: withShipped(plan, otherWorksOn(project.root, plan, work.id), work) };
}
