import { UsageError } from "../../errors.ts";
import { counts, isMatched, isPass, isRed, verifyOf } from "../../ledger/rules/runs.ts";
import type { Run as Recorded } from "../../ledger/work.ts";
import { MAX_NAMES } from "../../model/limits.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { advise } from "../../report/advice.ts";
import { describeResult } from "../../report/wording.ts";
import { openLive, openTaskOf } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { typedCommand } from "../command-line.ts";
import { paint, say } from "../output.ts";
import { resultOf, runShown } from "../running.ts";

export const run: Run = async (call) => {
  const { expect, match, tail, timeout } = call.flags;
  if (expect === undefined)
    throw new UsageError(
      "say what should happen: `--expect fail` for the red, `--expect pass` for the green",
    );
  const session = await openLive(call);
  const { project, work } = session;
  const { root } = project;
  const task = openTaskOf(work, call.args[0]);
  const command = call.command ? typedCommand(call.command, task.verify) : verifyOf(task);
  if (command === null) {
    throw new UsageError(
      `Task ${task.id} has no Verify; give a command after \`--\`, or set one with \`sp config testCommand "<command>"\``,
    );
  }
  const earlier = task.evidence.runs;
  const texts = [
    ...new Set([match, ...earlier.map((other) => other.match)].flatMap((text) => text ?? [])),
  ];
  const tree = await readTree(project, work);
  const ran = await runShown(root, command, {
    log: `${work.id}-${task.id}`,
    tail,
    timeoutSeconds: timeout,
    watchFor: texts,
  });
  const redactor = redactorFor(root);
  const reading = redactor.reading(ran.reading, {
    recorded: earlier.flatMap((other) => other.failed),
    onlyMatching: texts,
  });
  const draft = {
    type: "run" as const,
    task: task.id,
    cmd: command === task.verify ? command : redactor.prose(command),
    ...resultOf(ran, reading),
    expect,
    match: match === undefined ? null : redactor.prose(match),
    found: ran.found.map((text) => redactor.prose(text)),
    failed: reading.failed.slice(0, MAX_NAMES).map((test) => test.name),
    passed: reading.passed.slice(0, MAX_NAMES * 2),
    namesEveryPass: reading.namesEveryPass,
    seen: tree.open,
  };
  const now = await record(project, session, (state) => {
    openTaskOf(state, call.args[0]);
    return { drafts: [draft] };
  });
  const updated = openTaskOf(now, call.args[0]);
  const recorded = updated.evidence.runs.at(-1) as Recorded;
  if (!counts(recorded)) {
    say(
      `Task ${task.id}: ${paint("yellow", "not counted")}: ${describeResult(recorded)}. ${whyNot(recorded)}`,
    );
    return 1;
  }
  if (expect === "pass")
    say(
      `Task ${task.id}: ${paint("green", "green")}: ${describeResult(recorded)}.\n${await advise(project, now, updated, tree)}`,
    );
  else {
    const owed = isMatched(recorded)
      ? ""
      : ` No test was named, so the green must print "${recorded.match}".`;
    say(
      `Task ${task.id}: ${paint("red", "red")}: ${describeResult(recorded)}.${owed}\nNext: make it pass, then run \`sp test ${task.id} --expect pass\`.`,
    );
  }
  return 0;
};

function whyNot(run: Recorded): string {
  if (run.outcome === "no-tests")
    return "Check the command's filter, and that the test is not skipped.";
  if (run.outcome === "not-runnable")
    return "Check the command, and that the test file and the runner are there.";
  if (run.outcome === "timed-out")
    return "A timeout is neither red nor green; mend the hang, or raise `--timeout`.";
  if (run.expect === "fail" && isPass(run)) {
    return `It was expected to fail. Write a test that fails without the change; if the code is already written, run \`sp prove ${run.task}\`.`;
  }
  if (run.outcome === "failed" && run.exit === 0)
    return "The command hid that by exiting 0; make it pass the failure on.";
  if (run.expect === "pass" && isRed(run))
    return "It was expected to pass; fix that, and run it again.";
  return `The output does not hold "${run.match}".`;
}
