import { Refusal, UsageError } from "../../errors.ts";
import { tryClose } from "../../ledger/rules/closing.ts";
import { acceptProblem } from "../../ledger/rules/reviews.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { advise, nextStep, withWork } from "../../report/advice.ts";
import { openLive, openSession, openTaskOf, taskOf } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";

export const run: Run = async (call) => {
  const { accept, defer, acceptMutants, by = "self" } = call.flags;
  const given = (
    [
      ["accept", accept],
      ["defer", defer],
      ["accept-mutants", acceptMutants],
    ] as const
  ).filter(([, why]) => why !== undefined);
  const [kind, why] = given[0] ?? [];
  if (!kind || !why || given.length > 1)
    throw new UsageError(
      'give exactly one of `--accept`, `--defer` and `--accept-mutants`, with "<why>"',
    );
  if (by === "agent")
    throw new UsageError("a ruling is yours or the user's: `--by self` or `--by user`");
  // The gate is what finds surviving mutants, and by then the task is closed and the work finished.
  const late = kind === "accept-mutants";
  const session = await (late ? openSession : openLive)(call);
  const { project } = session;
  const tree = await readTree(project, session.work);
  const work = await record(project, session, (now) => {
    const task = (late ? taskOf : openTaskOf)(now, call.args[0]);
    const { risk } = tryClose(now, task, withWork(tree, now));
    const problem =
      kind === "accept" && acceptProblem(task, risk, now.rules, { by, n: now.clock + 1 });
    if (problem) throw new Refusal(`Task ${task.id}'s findings cannot be accepted: ${problem}`);
    const seen = kind === "accept" ? tree.open : [];
    return {
      drafts: [
        {
          type: "rule",
          task: task.id,
          kind,
          by,
          reason: redactorFor(project.root).prose(why),
          seen,
        },
      ],
      after: tree.works,
    };
  });
  const task = taskOf(work, call.args[0]);
  say(
    `Task ${task.id}: ${{ accept: "findings accepted", defer: "deferred", "accept-mutants": "mutants accepted" }[kind]}. The gate will show the reason.`,
  );
  say(task.status === "active" ? await advise(project, work, task, tree) : nextStep(work));
  return 0;
};
