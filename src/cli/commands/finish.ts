import { Refusal, UsageError } from "../../errors.ts";
import { replaceFile } from "../../fs/files.ts";
import { reportPath } from "../../fs/layout.ts";
import { isPass, verifyOf } from "../../ledger/rules/runs.ts";
import { summariser } from "../../ledger/summary.ts";
import { isOpen, type Work } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { roborevGaps, withWork } from "../../report/advice.ts";
import { describeResult } from "../../report/wording.ts";
import { renderWork } from "../../report/work.ts";
import { bulleted, listOf } from "../../text.ts";
import { ignoreProblem } from "../../workspace/ignored.ts";
import type { Project } from "../../workspace/project.ts";
import { openResumable, refuseDrift, taskOf } from "../../workspace/session.ts";
import { readEvents } from "../../workspace/store/copies.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { typedCommand } from "../command-line.ts";
import { paint, say, warn } from "../output.ts";
import { resultOf, runShown } from "../running.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { project } = session;
  const { root } = project;
  await refuseDrift(project, session.work);
  refuseOpenTasks(session.work);
  const tree = await readTree(project, session.work);
  const gaps = await roborevGaps(project, session.work, tree, { at: "finish" });
  if (gaps.length > 0) throw new Refusal(bulleted("the work cannot be finished yet:", gaps));
  const suite = suiteOf(project, session.work);
  const command = call.command ? typedCommand(call.command, suite) : suite;
  if (command === null)
    throw new UsageError(
      'there is no full suite to run; set one with `sp config testCommand "<command>"`',
    );
  const ran = await runShown(root, command, {
    log: `${session.work.id}-finish`,
    timeoutSeconds: call.flags.timeout,
  });
  const result = {
    cmd: command === suite ? command : redactorFor(root).prose(command),
    ...resultOf(ran, redactorFor(root).reading(ran.reading, { onlyMatching: [] })),
    planCommand: suite,
  };
  const work = await record(project, session, (now) => {
    refuseOpenTasks(now);
    return { drafts: [{ type: "finish", ...result }], after: tree.works };
  });
  if (!isPass(result)) {
    throw new Refusal(
      `the full suite did not pass: ${describeResult(result)}; run \`sp reopen <task>\`, fix it, then run \`sp finish\` again`,
    );
  }
  const summarise = summariser(withWork(tree, work).works, work.rules);
  const events = readEvents(root, work.id, warn).lines.map((line) => line.event);
  replaceFile(
    root,
    reportPath(work.id),
    renderWork({ work, events, tasks: work.tasks.map((task) => summarise(work, task)) }),
  );

  const deferred = work.tasks.filter((task) => task.status === "deferred").map((task) => task.id);
  const stray = tree.open.map(([path]) => path);
  say(
    `"${work.plan.title}" is ${paint("green", "finished")}: ${describeResult(result)}.\nReport: ${reportPath(work.id)}`,
  );
  if (deferred.length > 0) say(`Deferred: Task ${listOf(deferred, 10)}. Tell the user.`);
  if (suite !== null && command !== suite)
    say(
      `The command was overridden: \`${result.cmd}\` ran in place of \`${suite}\`. The gate runs the suite itself.`,
    );
  if (stray.length > 0)
    warn(
      `${listOf(stray)} changed after the last task closed, which the gate may block; \`sp reopen <task>\` takes that in`,
    );
  const ignored = ignoreProblem(project.repo);
  if (ignored) warn(ignored);
  say("Next: commit everything, .superpowers too, then run `sp gate`.");
  return 0;
};

function suiteOf({ config }: Project, work: Work): string | null {
  return (
    work.plan.testCommand ??
    config.testCommand ??
    (work.plan.path === null ? verifyOf(taskOf(work, "1")) : null)
  );
}

function refuseOpenTasks(work: Work): void {
  const open = work.tasks.filter(isOpen).map((task) => task.id);
  if (open.length === 0) return;
  throw new Refusal(
    `Task ${listOf(open)} ${open.length > 1 ? "are" : "is"} still open; run \`sp next\`, or defer with \`sp rule <task> --defer "<why>"\``,
  );
}
