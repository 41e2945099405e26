import { Refusal } from "../../errors.ts";
import { reportPath } from "../../fs/layout.ts";
import { rememberingRunner } from "../../gate/recent-run.ts";
import { roborevGaps, unclaimedChanges } from "../../report/advice.ts";
import { describeResult } from "../../report/wording.ts";
import { writeReport } from "../../report/work-file.ts";
import { LEDGER_MARK } from "../../roborev/findings/describe.ts";
import { listOf, quotedList } from "../../text.ts";
import { earlyTicks, readPlanState } from "../../workspace/drift.ts";
import { ignoreProblem } from "../../workspace/ignored.ts";
import { openResumable, startCommand } from "../../workspace/session.ts";
import { catchUp } from "../../workspace/steps/catch-up.ts";
import { finishWork, type SuiteFailureJudge, suiteOf } from "../../workspace/steps/finish.ts";
import type { Run } from "../call.ts";
import { typedCommand } from "../command-line.ts";
import { paint, say, sayLine, warn } from "../output.ts";
import { terminalRunner } from "../running.ts";

export const run: Run = async (call) => {
  const session = await catchUp(await openResumable(call));
  const { root, repo } = session.project;
  const override = call.command ? typedCommand(call.command, suiteOf(session)) : undefined;
  const runner = rememberingRunner(session.project, terminalRunner(session.project, call.flags));
  const judgeFailure: SuiteFailureJudge = async (...failure) => {
    const { suiteFailureJudge } = await import("../../gate/suite-failure.ts");
    return suiteFailureJudge(session.project, { onProgress: warn, onNotice: warn })(...failure);
  };
  const { work, tree, result, flaky } = await finishWork(
    session,
    { override, partial: call.flags.partial },
    runner,
    roborevGaps,
    judgeFailure,
  );
  if (flaky) warn(`${quotedList(flaky) || "the suite"} failed and then passed, so it is flaky`);
  if (result.baseFailing) {
    const what = quotedList(result.baseFailing) || "the suite";
    warn(`${what} already fails on the base branch. The gate warns about that, and does not block`);
  }
  if (!work.finished) {
    throw new Refusal(
      "suite-failed",
      `the full suite did not pass: ${describeResult(result)}`,
      "run `sp reopen <task>`, fix the failure, then run `sp finish` again",
    );
  }
  writeReport(session.project, work, tree.works);

  const { remaining } = work.finished;
  const state = remaining ? "finished in part" : "finished";
  sayLine(`"${work.plan.title}" is ${paint("green", state)}: ${describeResult(result)}.`);
  say(`Report: ${reportPath(work.id)}`);
  if (remaining) {
    sayLine(
      `Still to come: Task ${listOf(remaining, 10)}. On a later branch, ` +
        `\`${startCommand(work.plan.path)}\` goes on from there.`,
    );
  }
  const deferred = work.tasks.filter((task) => task.status === "deferred").map((task) => task.id);
  if (deferred.length > 0) say(`Deferred: Task ${listOf(deferred, 10)}. Tell the user.`);
  if (result.planCommand !== null && result.planCommand !== result.cmd) {
    sayLine(
      `The command was overridden: \`${result.cmd}\` ran instead of \`${result.planCommand}\`. ` +
        "The gate still runs the full suite.",
    );
  }
  const ticks = earlyTicks(work, (await readPlanState(root, work)).ticked);
  for (const problem of [ticks, unclaimedChanges(tree), ignoreProblem(repo)?.message])
    if (problem) warn(problem);
  say("Next: commit everything, including .superpowers, then run `sp gate`.");
  if (work.roborev.length > 0)
    say(`If only the ledger is left, put "${LEDGER_MARK}" in the message, to save a review.`);
  return 0;
};
