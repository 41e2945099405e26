import { Refusal, UsageError } from "../../errors.ts";
import { withWork } from "../../ledger/rules/closing.ts";
import { verifyOf } from "../../ledger/rules/runs.ts";
import { isOpen, type Work } from "../../ledger/work.ts";
import { MAX_NAMES } from "../../model/limits.ts";
import type { CommandResult } from "../../model/run.ts";
import { portableCommand } from "../../redaction/commands.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { listOf } from "../../text.ts";
import { warnOfOldAction } from "../action-copy.ts";
import { refuseDrift, type Session, taskOf } from "../session.ts";
import type { Snapshot } from "../snapshot.ts";
import { record } from "../store/record.ts";
import { readTree } from "../tree.ts";
import { type CheckpointGaps, FIX_THE_GAPS } from "./next.ts";
import { type RunVisibly, resultOf } from "./run-test.ts";

/** Runs a failed suite again, and finds the failures that are not the work's doing. */
export type SuiteFailureJudge = (
  command: string,
  first: CommandResult,
  again: () => Promise<CommandResult>,
  snapshot: Snapshot,
) => Promise<{ last: CommandResult; flaky?: string[]; baseFailing?: string[] }>;

/** The command that runs the full suite, or null if none is set. */
export function suiteOf({ project, work }: Session): string | null {
  const quickVerify = work.plan.path === null ? verifyOf(taskOf(work, 1)) : null;
  return work.plan.testCommand ?? project.config.testCommand ?? quickVerify;
}

/**
 * Runs the suite, or `override` instead, and records it. The work is finished if it passed. With
 * `partial`, its open tasks are left for later work.
 */
export async function finishWork(
  session: Session,
  { override, partial = false }: { override?: string; partial?: boolean },
  run: RunVisibly,
  checkpoints: CheckpointGaps,
  judgeFailure: SuiteFailureJudge,
) {
  const { project } = session;
  await refuseDrift(project, session.work);
  const isPartial = tasksLeft(session.work, partial) !== undefined;
  const tree = await readTree(project, session.work);
  const gaps = await checkpoints(project, session.work, tree, { at: "finish" });
  if (gaps.length > 0) {
    const problem = "the work cannot be finished yet:";
    throw new Refusal("checkpoint-due", problem, FIX_THE_GAPS, gaps);
  }
  if (isPartial) warnOfOldAction(project, tree.snapshot.base, "`--partial`");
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
  // If the gate reuses this run, it asks which of the changed test files the output named.
  const watchFor = tree.snapshot.changes
    .flatMap(({ path, kind }) => (kind === "test" ? path : []))
    .slice(0, MAX_NAMES);
  const runSuite = () => run(command, { log: `${session.work.id}-finish`, watchFor });
  const first = await runSuite();
  const judged =
    first.exit === 0
      ? { last: first }
      : await judgeFailure(command, first, runSuite, tree.snapshot);
  const redactor = redactorFor(project.root);
  const [flaky, baseFailing] = [judged.flaky, judged.baseFailing].map((names) =>
    names?.slice(0, MAX_NAMES).map((name) => redactor.output(name)),
  );
  const reading = redactor.reading(judged.last.reading, { onlyMatching: [] });
  const result = {
    cmd: command,
    ...resultOf(judged.last, reading),
    planCommand: suite,
    baseFailing,
  };
  const work = await record(project, session, (current) => {
    // Another process may have reopened a task while the suite ran.
    const remaining = tasksLeft(current, partial);
    return { drafts: [{ type: "finish", ...result, remaining }], after: tree.works };
  });
  return { work, tree: withWork(tree, work), result, flaky };
}

/** The open tasks that may wait for later work. It refuses if there is one that may not. */
function tasksLeft(work: Work, partial: boolean): number[] | undefined {
  const open = work.tasks.filter(isOpen);
  if (open.length === 0) return undefined;
  const canShip = work.tasks.some((task) => task.status === "done" && !task.shippedIn);
  // A reopened task still claims its files, which would be merged with no evidence.
  const blocking = partial && canShip ? open.filter((task) => task.closes.length > 0) : open;
  if (blocking.length === 0) return open.map(({ id }) => id);
  const orShip = canShip && !partial ? ", ship the closed tasks with `sp finish --partial`" : "";
  throw new Refusal(
    "tasks-open",
    `Task ${listOf(blocking.map(({ id }) => id))} ${blocking.length > 1 ? "are" : "is"} still open`,
    `run \`sp next\`${orShip}, or defer a task with \`sp rule <task> --defer "<why>"\``,
  );
}
