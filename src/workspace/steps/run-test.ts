import { UsageError } from "../../errors.ts";
import { verifyOf } from "../../ledger/rules/runs.ts";
import type { Task, Work } from "../../ledger/work.ts";
import { MAX_NAMES } from "../../model/limits.ts";
import type { CommandResult, Reading } from "../../model/run.ts";
import { portableCommand, portableOrMasked } from "../../redaction/commands.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { openTaskOf, type Session } from "../session.ts";
import { record } from "../store/record.ts";
import { readTree, type WorkingTree } from "../tree.ts";

/** Runs a command for the user to watch. `log` names its log file, which the next run replaces. */
export type RunVisibly = (
  command: string,
  options: { log: string; watchFor?: string[] },
) => Promise<CommandResult>;

export interface TestRequest {
  /** A command to run instead of the task's Verify command. */
  command?: string;
  expect: "fail" | "pass";
  /** Text that the output must contain. */
  match?: string;
}

/** Runs a task's tests, and records the result with the files as they were before the run. */
export async function runTest(
  session: Session,
  task: Task,
  request: TestRequest,
  run: RunVisibly,
): Promise<{ work: Work; tree: WorkingTree }> {
  const { project, work } = session;
  const { expect, match } = request;
  const { command, cmd } = commandOf(task, request, project.root);
  const earlier = task.evidence.runs;
  // A passing run may have to print the text that an earlier failing run was asked for.
  const watchFor = [
    ...new Set([match, ...earlier.map((other) => other.match)].flatMap((text) => text ?? [])),
  ];
  const tree = await readTree(project, work);
  const ran = await run(command, { log: `${work.id}-${task.id}`, watchFor });
  const redactor = redactorFor(project.root);
  const reading = redactor.reading(ran.reading, {
    recorded: earlier.flatMap((other) => other.failed),
    onlyMatching: watchFor,
  });
  const recordedMatches = new Set(earlier.map((other) => other.match));
  const redactMatch = (text: string) => (recordedMatches.has(text) ? text : redactor.prose(text));
  const draft = {
    type: "run" as const,
    task: task.id,
    cmd,
    ...resultOf(ran, reading),
    expect,
    match: match === undefined ? null : redactMatch(match),
    found: ran.found.map(redactMatch),
    failed: reading.failed.slice(0, MAX_NAMES).map((test) => test.name),
    passed: reading.passed.slice(0, MAX_NAMES * 2),
    namesEveryPass: reading.namesEveryPass,
    seen: tree.open,
  };
  const updated = await record(project, session, (current) => {
    // Another process may have closed the task while the tests ran.
    openTaskOf(current, task.id);
    return { drafts: [draft] };
  });
  return { work: updated, tree };
}

/** The command to run, and the `cmd` that the ledger records for it. */
function commandOf(task: Task, { command, expect }: TestRequest, root: string) {
  const verify = verifyOf(task);
  if (command === undefined || command === verify) {
    if (verify !== null) return { command: verify, cmd: verify };
    throw new UsageError(
      "no-verify-command",
      `Task ${task.id} has no Verify command`,
      'give a command after `--`, or set one with `sp config testCommand "<command>"`',
    );
  }
  if (task.verify !== null) return { command, cmd: redactorFor(root).command(command) };
  // A failing run pairs with a passing run of the same command, so both are spelled alike.
  if (expect === "fail") return { command, cmd: portableOrMasked(command, root) };
  // If it passes, this command becomes the task's Verify command.
  const portable = portableCommand(command, root);
  return { command: portable, cmd: portable };
}

/** What the ledger keeps of any run. */
export function resultOf({ exit, ms }: CommandResult, { outcome, counts, why }: Reading) {
  return { exit, ms: Math.round(ms), outcome, counts, why };
}
