import { Refusal, UsageError } from "../../errors.ts";
import { withWork } from "../../ledger/rules/closing.ts";
import { verifyOf } from "../../ledger/rules/runs.ts";
import { isOpen, type Work } from "../../ledger/work.ts";
import { portableCommand } from "../../redaction/commands.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { listOf } from "../../text.ts";
import { refuseDrift, type Session, taskOf } from "../session.ts";
import { record } from "../store/record.ts";
import { readTree } from "../tree.ts";
import { type CheckpointGaps, FIX_THE_GAPS } from "./next.ts";
import { type RunVisibly, resultOf } from "./run-test.ts";

/** The command that runs the full suite, or null if none is set. */
export function suiteOf({ project, work }: Session): string | null {
  const quickVerify = work.plan.path === null ? verifyOf(taskOf(work, 1)) : null;
  return work.plan.testCommand ?? project.config.testCommand ?? quickVerify;
}

/** Runs the suite, or `override` instead, and records it. The work is finished if it passed. */
export async function finishWork(
  session: Session,
  override: string | undefined,
  run: RunVisibly,
  checkpoints: CheckpointGaps,
) {
  const { project } = session;
  await refuseDrift(project, session.work);
  refuseOpenTasks(session.work);
  const tree = await readTree(project, session.work);
  const gaps = await checkpoints(project, session.work, tree, { at: "finish" });
  if (gaps.length > 0) {
    const problem = "the work cannot be finished yet:";
    throw new Refusal("checkpoint-due", problem, FIX_THE_GAPS, gaps);
  }
  const suite = suiteOf(session);
  // The gate may run the override again.
  const isUsual = override === undefined || override === suite;
  const command = isUsual ? suite : portableCommand(override, project.root);
  if (command === null) {
    throw new UsageError(
      "no-suite",
      "there is no full suite to run",
      'set one with `sp config testCommand "<command>"`',
    );
  }
  const ran = await run(command, { log: `${session.work.id}-finish` });
  const reading = redactorFor(project.root).reading(ran.reading, { onlyMatching: [] });
  const result = { cmd: command, ...resultOf(ran, reading), planCommand: suite };
  const work = await record(project, session, (current) => {
    // Another process may have reopened a task while the suite ran.
    refuseOpenTasks(current);
    return { drafts: [{ type: "finish", ...result }], after: tree.works };
  });
  return { work, tree: withWork(tree, work), result };
}

function refuseOpenTasks(work: Work): void {
  const open = work.tasks.filter(isOpen).map((task) => task.id);
  if (open.length === 0) return;
  throw new Refusal(
    "tasks-open",
    `Task ${listOf(open)} ${open.length > 1 ? "are" : "is"} still open`,
    'run `sp next`, or defer a task with `sp rule <task> --defer "<why>"`',
  );
}
