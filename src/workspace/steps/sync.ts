import { Refusal, UsageError } from "../../errors.ts";
import { compareTerms, rulesOf, stricterRules } from "../../ledger/rules/sync.ts";
import { type PlanChange, plannedOf, type Work } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { approvedPlan, type PlanSource, readerOf } from "../documents.ts";
import { type Session, taskOf } from "../session.ts";
import { record } from "../store/record.ts";
import { type QuickOptions, quickPlan } from "./quick-plan.ts";

export interface SyncOptions {
  /** The plan's file, if it has moved. */
  moved?: { path: string; text: string };
  quick: QuickOptions;
  reason?: string;
}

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
        "change it with `--test-cmd`, `--risk` or `--no-tdd`",
      );
    }
    isRecorded = changes.length > 0 || reason !== null;
    const saw = current.syncs.map((sync) => sync.id);
    return { drafts: isRecorded ? [{ type: "sync", ...terms, reason, saw }] : [] };
  });
  return { work, changes: (isRecorded && work.syncs.at(-1)?.changes) || [] };
}

function currentPlan({ project, work }: Session, { moved, quick }: SyncOptions): PlanSource {
  const { path } = work.plan;
  if (path === null) return quickPlan(project, plannedOf(taskOf(work, 1)), quick);
  if (Object.values(quick).some((value) => value !== undefined)) {
    throw new UsageError(
      "not-a-quick-task",
      "--test-cmd, --risk and --no-tdd change only a quick task",
      `edit ${path} instead, then run \`sp sync\``,
    );
  }
  if (moved) return approvedPlan(project, moved.path, moved.text);
  const text = readerOf(project.root)(path);
  if (text !== undefined) return approvedPlan(project, path, text);
  throw new Refusal(
    "plan-missing",
    `${path} is missing`,
    "restore it, or run `sp sync <new path>` if it has moved",
  );
}
