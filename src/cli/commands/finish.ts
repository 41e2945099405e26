import { Refusal } from "../../errors.ts";
import { reportPath } from "../../fs/layout.ts";
import { roborevGaps, unclaimedChanges } from "../../report/advice.ts";
import { describeResult } from "../../report/wording.ts";
import { writeReport } from "../../report/work-file.ts";
import { listOf } from "../../text.ts";
import { ignoreProblem } from "../../workspace/ignored.ts";
import { openResumable } from "../../workspace/session.ts";
import { finishWork, suiteOf } from "../../workspace/steps/finish.ts";
import type { Run } from "../call.ts";
import { typedCommand } from "../command-line.ts";
import { paint, say, sayLine, warn } from "../output.ts";
import { terminalRunner } from "../running.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { root, repo } = session.project;
  const override = call.command ? typedCommand(call.command, suiteOf(session)) : undefined;
  const runner = terminalRunner(root, call.flags);
  const { work, tree, result } = await finishWork(session, override, runner, roborevGaps);
  if (!work.finished) {
    throw new Refusal(
      "suite-failed",
      `the full suite did not pass: ${describeResult(result)}`,
      "run `sp reopen <task>`, fix the failure, then run `sp finish` again",
    );
  }
  writeReport(session.project, work, tree.works);

  sayLine(`"${work.plan.title}" is ${paint("green", "finished")}: ${describeResult(result)}.`);
  say(`Report: ${reportPath(work.id)}`);
  const deferred = work.tasks.filter((task) => task.status === "deferred").map((task) => task.id);
  if (deferred.length > 0) say(`Deferred: Task ${listOf(deferred, 10)}. Tell the user.`);
  if (result.planCommand !== null && result.planCommand !== result.cmd) {
    sayLine(
      `The command was overridden: \`${result.cmd}\` ran instead of \`${result.planCommand}\`. ` +
        "The gate still runs the full suite.",
    );
  }
  for (const problem of [unclaimedChanges(tree), ignoreProblem(repo)?.message])
    if (problem) warn(problem);
  say("Next: commit everything, including .superpowers, then run `sp gate`.");
  return 0;
};
