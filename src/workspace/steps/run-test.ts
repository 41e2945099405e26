import { UsageError } from "../../errors.ts";
import { isCounted, verifyOf } from "../../ledger/rules/runs.ts";
import type { Task, Work } from "../../ledger/work.ts";
import { MAX_NAMES } from "../../model/limits.ts";
import type { CommandResult, Reading } from "../../model/run.ts";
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
  /** A command to run, which becomes the task's Verify command if the run counts. */
  ownVerify?: string;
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
  const own = await ownVerifyOf(session, task, request);
  const { command, cmd } = own
    ? { command: own, cmd: own }
    : await commandOf(task, request, project.root);
  const earlier = task.evidence.runs;
  // A passing run may have to print the text that an earlier failing run was asked for.
  const watchFor = [
    ...new Set([match, ...earlier.map((other) => other.match)].flatMap((text) => text ?? [])),
  ];
  const tree = await readTree(project, work);
  const ran = await run(command, { log: `${work.id}-${task.id}`, watchFor });
  const { reading, ...matches } = await redactRun(project.root, ran, task, match, watchFor);
  const draft = {
    type: "run" as const,
    task: task.id,
    cmd,
    ...resultOf(ran, reading),
    expect,
    ...matches,
    failed: reading.failed.slice(0, MAX_NAMES).map((test) => test.name),
    passed: reading.passed.slice(0, MAX_NAMES * 2),
    namesEveryPass: reading.namesEveryPass,
    seen: tree.open,
  };
  const updated = await record(project, session, (current) => {
    // Another process may have closed the task while the tests ran.
    openTaskOf(current, task.id);
    return { drafts: [own && isCounted(draft) ? { ...draft, setsVerify: true } : draft] };
  });
  return { work: updated, tree };
}

/** Redacts the texts that the ledger keeps of a run. */
async function redactRun(
  root: string,
  ran: CommandResult,
  { evidence: { runs: earlier } }: Task,
  match: string | undefined,
  watchFor: string[],
): Promise<{ reading: Reading; match: string | null; found: string[] }> {
  const { unredacted, ...summary } = ran.reading;
  const recorded = earlier.flatMap((other) => other.failed);
  // A passing test's name is kept only if that test failed before, or contains a watched text.
  const mayKeepNames = recorded.length > 0 && unredacted.passed.length > 0;
  if (!mayKeepNames && [...unredacted.why, ...unredacted.failed, ...watchFor].length === 0) {
    const reading = { ...summary, failed: [], passed: [], skipped: [], why: [] };
    return { reading, match: null, found: [] };
  }
  const redactor = (await import("../../redaction/redactor.ts")).redactorFor(root);
  const redactMatch = (text: string) =>
    earlier.some((other) => other.match === text) ? text : redactor.output(text);
  return {
    reading: redactor.reading(ran.reading, { recorded, onlyMatching: watchFor }),
    match: match === undefined ? null : redactMatch(match),
    found: ran.found.map(redactMatch),
  };
}

/** Only a task of another tool's plan can get a command this way, and only its first. */
async function ownVerifyOf(
  { project, work }: Session,
  task: Task,
  { command, ownVerify }: TestRequest,
) {
  if (ownVerify === undefined) return undefined;
  if (command !== undefined)
    throw new UsageError(
      "two-commands",
      "there is a command after `--` and one in --test-cmd",
      "give only one",
    );
  const portable = (await import("../../redaction/commands.ts")).portableCommand(
    ownVerify,
    project.root,
  );
  if (task.hasDefaultVerify) return portable;
  if (portable === task.verify) return undefined;
  const sync =
    work.plan.path && !work.plan.format
      ? "edit the plan, and run `sp sync"
      : `run \`sp sync --task ${task.id} --test-cmd "<command>"`;
  throw new UsageError(
    "has-verify-command",
    "--test-cmd is for a task of another tool's plan that has no command yet, unlike Task " +
      `${task.id}`,
    `to run another command once, put it after \`--\`; to change Verify, ${sync} --reason ` +
      `"<why>"\``,
  );
}

/** The command to run, and the `cmd` that the ledger records for it. */
async function commandOf(task: Task, { command, expect }: TestRequest, root: string) {
  const verify = verifyOf(task);
  if (command === undefined || command === verify) {
    if (verify !== null) return { command: verify, cmd: verify };
    throw new UsageError(
      "no-verify-command",
      `Task ${task.id} has no Verify command`,
      'give a command after `--`, or set one with `sp config testCommand "<command>"`',
    );
  }
  const { redactorFor } = await import("../../redaction/redactor.ts");
  const { portableCommand, portableOrMasked } = await import("../../redaction/commands.ts");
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
