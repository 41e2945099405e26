// How a finding names a task and tells its author what to do. Work that no ledger records has no
// task to reopen, so its author needs no `sp` command.

import type { TaskCheck } from "../task-checks.ts";

export const TEST_FIRST_LINE =
  "add a line `Test-first: no - <why>` to a commit message or the pull request's description";

/** The start of a sentence about a task. */
export function nameOf({ work, id }: Pick<TaskCheck, "work" | "id">): string {
  return work === null ? "This change" : `Task ${id}`;
}

/** How a command names the task: "2", or "2 --work <id>". */
export function taskArguments({ id, workFlag }: TaskCheck): string {
  return `${id}${workFlag}`;
}

/** An instruction to change a task's files, with the step that has to come before it. */
export function inTask(check: TaskCheck, instruction: string): string {
  if (check.work !== null && !check.isOpen)
    return `Run \`sp reopen ${taskArguments(check)}\`, and ${instruction}`;
  return instruction.charAt(0).toUpperCase() + instruction.slice(1);
}

/** The command that repeats a task's proof. */
export function proveCommand(check: TaskCheck): string {
  return check.work === null ? "`sp gate`" : `\`sp prove ${taskArguments(check)}\``;
}

/** How to go on with code that no test can check. */
export function acceptUntested(check: TaskCheck): string {
  return check.work === null
    ? TEST_FIRST_LINE
    : `run \`sp rule ${taskArguments(check)} --accept-mutants "<why>"\``;
}

export function turnTestFirstOff(check: TaskCheck): string {
  return check.work === null
    ? TEST_FIRST_LINE
    : 'run `sp sync --reason "<why>"`, with `Test first: no - <why>` in the plan or ' +
        '`--no-tdd "<why>"` for a quick task';
}
