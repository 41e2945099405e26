// Whether each requirement and task of a plan is accounted for: done, still to come, or gone with a
// reason.

import { fileListMatcher, filesOf } from "../../ledger/rules/claims.ts";
import { type Branch, emptinessOf, missingFiles } from "../../ledger/rules/empty-task.ts";
import { latestProof } from "../../ledger/rules/proofs.ts";
import { isLower } from "../../ledger/rules/risk.ts";
import { reasonAfter } from "../../ledger/rules/sync.ts";
import { listsFiles, type TaskSummary } from "../../ledger/summary.ts";
import { findTask, isComplete, isOpen, type Task, type Work } from "../../ledger/work.ts";
import { type Finding, workFlag } from "../../model/finding.ts";
import { taskName, unlinkedRequirements } from "../../model/plan-queries.ts";
import { listOf, plural } from "../../text.ts";
import { startCommand } from "../../workspace/session.ts";
import type { Facts, Ledger, PlanFacts } from "../facts.ts";
import { exception } from "./exceptions.ts";

type TraceFacts = Pick<Facts, "ledgers" | "tasks"> & {
  head: Pick<Facts["head"], "changes" | "kindOf">;
};

/** One work with a plan. `flag` points a command at it. */
interface Subject {
  work: Work;
  plan: PlanFacts;
  flag: string;
}

export const CUT_PLAN = "The plan asks for less than the version that was approved before";
const MAX_DETAILS = 50;

export function judgeTraceability({ ledgers, tasks, head }: TraceFacts): Finding[] {
  const works = ledgers.map(({ work }) => work);
  const changed = head.changes.map(({ path }) => path);
  return ledgers.flatMap((ledger) => {
    const { work, plan } = ledger;
    if (!plan || work.abandoned) return [];
    const subject = { work, plan, flag: workFlag(works, work.id) };
    const missing = (paths: string[]) => paths.filter((path) => plan.missing.has(path));
    const branch = { kindOf: head.kindOf, changed, missing };
    // A late fix to a task that an earlier pull request did is not the whole task.
    const isLateFix = (id: number) =>
      plan.shipped.has(id) ||
      ledger.events.some(
        (one) => one.type === "done" && one.task === id && ledger.merged.has(one.id),
      );
    const done = tasks.filter(
      (task) => task.work === work.id && task.status === "done" && !isLateFix(task.id),
    );
    return [
      ...cutPlan(subject),
      ...unfoundedShipping(subject),
      ...done.flatMap((summary) => [
        ...emptyTask(subject, summary, branch),
        ...writtenElsewhere(subject, summary, tasks, branch),
      ]),
      ...earlyTicks(subject),
      ...stillToCome(ledger),
      ...notLinked(subject),
    ];
  });
}

/** The tasks that a partly shipped plan leaves for later pull requests. */
export function tasksToCome({ work, plan }: Ledger): Task[] {
  if (!plan?.isLatest || !isComplete(work)) return [];
  return work.tasks.filter((task) => isOpen(task) && !plan.shipped.has(task.id));
}

function finding(
  work: Work,
  level: Finding["level"],
  message: string,
  fix: string,
  more: Partial<Finding> = {},
): Finding[] {
  return [{ rule: "traceability", level, message, fix, work: work.id, ...more }];
}

function cutPlan({ work, plan: { cuts }, flag }: Subject): Finding[] {
  if (cuts.length === 0) return [];
  const message = `${CUT_PLAN} (${listOf(cuts)})`;
  const details = cuts.length > 4 ? cuts.slice(0, MAX_DETAILS) : undefined;
  const reason = work.start.reason ?? reasonAfter(work, -1);
  if (reason) return [{ ...exception(`${message}: ${reason}`, work.id), details }];
  const fix =
    `Put back what was cut and run \`sp sync${flag}\`, or run \`sp sync --reason ` +
    `"<why>"${flag}\``;
  return finding(work, "block", message, fix, { path: work.plan.path as string, details });
}

function unfoundedShipping({ work, plan, flag }: Subject): Finding[] {
  return work.tasks
    .filter(({ id, shippedIn }) => shippedIn && !plan.shipped.has(id))
    .flatMap(({ id, shippedIn }) =>
      finding(
        work,
        "block",
        `Task ${id} is said to be done in ${shippedIn}, but no finished work on this branch ` +
          "or the base has done it",
        `Merge the branch that has that work, or run \`sp sync${flag}\` to open the task again`,
        { task: id },
      ),
    );
}

function emptyTask({ work, plan, flag }: Subject, summary: TaskSummary, branch: Branch): Finding[] {
  const { id, covers, files } = summary;
  const task = findTask(work, id) as Task;
  // A reason is shown as an exception.
  if (summary.noCodeReason) return [];
  const warn = (problem: string) =>
    finding(
      work,
      "warn",
      `Task ${id} ${problem}`,
      "Check that the change does what the plan asks of this task",
      { task: id },
    );
  // What the task changed may have been undone since.
  const empty = emptinessOf(
    work,
    task,
    filesOf(task).filter((path) => branch.changed.includes(path)),
    branch,
  );
  if (empty?.isCertain && filesOf(task).length === 0) {
    const fix =
      `Run \`sp reopen ${id}${flag}\`, then make its change, or close it with \`sp done ${id} ` +
      `--reason "<why>"\``;
    return finding(work, "block", `Task ${id} ${empty.problem}`, fix, { task: id });
  }
  if (empty) return warn(empty.problem);
  const neverCreated = listsFiles(work, task) ? missingFiles(task, branch) : [];
  const listedSource = task.files.filter((path) => branch.kindOf(path) === "source");
  const lacksSource =
    files.source.length === 0 && neverCreated.some((path) => listedSource.includes(path));
  if (neverCreated.length > 0 && (lacksSource || !filesOf(task).some(fileListMatcher(task.files))))
    return warn(`never created ${listOf(neverCreated)}, which the plan lists for it`);
  const isExempt = latestProof(task)?.proof === "exempt" && summary.testFirst === "replayed";
  const isInert =
    (isExempt && files.test.length === 0) || (plan.inert.has(id) && filesOf(task).length > 0);
  const others = new Set(work.tasks.flatMap((other) => (other === task ? [] : other.covers)));
  const alone = covers.filter((requirement) => !others.has(requirement));
  return isInert && alone.length > 0
    ? warn(`changed only comments or types, although it is all that covers ${listOf(alone)}`)
    : [];
}

/** A task's review vouches only for what that task changed. */
function writtenElsewhere(
  { work }: Subject,
  summary: TaskSummary,
  all: TaskSummary[],
  { kindOf }: Branch,
): Finding[] {
  const { id, risk, files } = summary;
  const task = findTask(work, id) as Task;
  const isListed = fileListMatcher(task.files);
  const hasOnlyTests = risk === "high" && files.source.length + files.support.length === 0;
  // With no source of its own and none in its list, its code could be in any other task.
  const isAnywhere = hasOnlyTests && !task.files.some((path) => kindOf(path) === "source");
  const isTheirs = (path: string) => !files.source.includes(path) && (isAnywhere || isListed(path));
  const here = all
    .filter((other) => other.work === work.id && (risk === "high" || !other.review))
    .map((other) => ({ other, paths: other.files.source, verb: "changed in" }));
  // A task of an earlier pull request could write this task's file only by listing it too.
  const earlier = work.tasks
    .filter((other) => risk === "high" && other.shippedIn)
    .map((other) => ({
      other,
      paths: task.files
        .filter((path) => kindOf(path) === "source")
        .filter(fileListMatcher(other.files)),
      verb: "may have changed in",
    }));
  return [...here, ...earlier].flatMap(({ other, paths: written, verb }) => {
    const paths = written.filter(isTheirs);
    if (paths.length === 0 || !isLower(other.risk, risk)) return [];
    return finding(
      work,
      "warn",
      `Task ${id} is ${risk} risk, but ${listOf(paths)} ${verb} Task ${other.id}, which ` +
        `is ${other.risk} risk, and not in Task ${id}`,
      `Review that code as ${risk} risk`,
      { task: id, path: paths[0] },
    );
  });
}

function earlyTicks({ work, plan }: Subject): Finding[] {
  const early = plan.ticked.filter(
    ({ task }) => findTask(work, task)?.status !== "done" && !plan.shipped.has(task),
  );
  // Boxes that the base branch had already ticked are not this pull request's claim.
  return [true, false].flatMap((isNew) => {
    const ticks = early.filter((tick) => tick.isNew === isNew);
    if (ticks.length === 0) return [];
    return finding(
      work,
      isNew ? "warn" : "note",
      `The plan has ticked boxes for Task ${listOf(ticks.map(({ task }) => task))}, which no ` +
        "ledger shows as done",
      "Clear those boxes, or close the task with `sp done`",
      { path: work.plan.path as string, line: ticks[0]?.line },
    );
  });
}

function stillToCome(ledger: Ledger): Finding[] {
  const { work } = ledger;
  const tasks = tasksToCome(ledger);
  if (tasks.length === 0) return [];
  const describe = (task: Task) =>
    `${taskName(task)}: ` +
    `${task.title}${task.covers.length > 0 ? ` (covers ${listOf(task.covers, 6)})` : ""}`;
  return finding(
    work,
    "note",
    `"${work.plan.title}" is shipped in part, with ${plural(tasks.length, "task")} still to come`,
    `On a later branch, run \`${startCommand(work.plan.path)}\``,
    { rule: "unfinished", details: tasks.slice(0, MAX_DETAILS).map(describe) },
  );
}

function notLinked({ work, plan }: Subject): Finding[] {
  const ids = unlinkedRequirements(work.plan.spec, work.tasks).map(({ id }) => id);
  if (ids.length === 0 || !plan.isLatest) return [];
  return finding(
    work,
    "note",
    `${plural(ids.length, "requirement")} ${ids.length > 1 ? "are" : "is"} not linked to a ` +
      `task, and so not checked: ${listOf(ids, 10)}`,
    "Compare the change with the spec",
    { path: work.plan.spec?.path },
  );
}
