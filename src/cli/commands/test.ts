import { UsageError } from "../../errors.ts";
import { isCounted } from "../../ledger/rules/runs.ts";
import { advise } from "../../report/advice.ts";
import { renderTestRun } from "../../report/test-run.ts";
import { openLive, openTaskOf } from "../../workspace/session.ts";
import { runTest } from "../../workspace/steps/run-test.ts";
import type { Run } from "../call.ts";
import { typedCommand } from "../command-line.ts";
import { paint, say } from "../output.ts";

export const run: Run = async (call) => {
  const { expect, match } = call.flags;
  if (expect === undefined) {
    throw new UsageError(
      "expect-missing",
      "sp test needs to know which result to expect",
      "add `--expect fail` before you make the change, or `--expect pass` after it",
    );
  }
  const session = await openLive({ ...call, omitClosedEvidence: true, readsTree: true });
  const { project } = session;
  const task = openTaskOf(session.work, call.args[0]);
  const command = call.command ? typedCommand(call.command, task.verify) : undefined;
  // Execa is slow to load, so that is done while git reads the working tree.
  const { terminalRunner } = await import("../running.ts");
  const runner = terminalRunner(project, call.flags);
  const { work, tree } = await runTest(
    session,
    task,
    { command, ownVerify: call.flags.testCmd, expect, match },
    runner,
  );
  const updated = openTaskOf(work, task.id);
  const recorded = updated.evidence.runs.at(-1);
  if (!recorded) throw new Error("the run was not recorded");
  say(renderTestRun(recorded, paint));
  if (!isCounted(recorded)) return 1;
  if (expect === "pass") say(await advise(project, work, updated, tree));
  return 0;
};
