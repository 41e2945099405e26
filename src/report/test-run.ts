import { isCounted, isMatched, isPass, isRed } from "../ledger/rules/runs.ts";
import type { TestRun } from "../ledger/work.ts";
import { escapeControls } from "../text.ts";
import type { Paint } from "./terminal.ts";
import { describeResult } from "./wording.ts";

/** What `sp test` says about the run that it has just recorded. */
export function renderTestRun(run: TestRun, paint: Paint): string {
  const heading = (label: string) => `Task ${run.task}: ${label}: ${describeResult(run)}.`;
  if (!isCounted(run)) return `${heading(paint("yellow", "not counted"))} ${whyNotCounted(run)}`;
  if (run.expect === "pass") return heading(paint("green", "green"));
  const reminder = isMatched(run)
    ? ""
    : ` The output named no test, so the passing run must print ${matchOf(run)}.`;
  const next =
    `Next: make it pass, then run \`sp test ${run.task} --expect pass\`, or leave that run to ` +
    `\`sp done ${run.task}\`.`;
  return `${heading(paint("red", "red"))}${reminder}\n${next}`;
}

function matchOf({ match }: TestRun): string {
  return `"${escapeControls(match ?? "")}"`;
}

function whyNotCounted(run: TestRun): string {
  if (run.outcome === "no-tests") {
    return "Check the command's filter, and that the test is not skipped.";
  }
  if (run.outcome === "not-runnable") {
    return "Check the command, and that the test file and the runner exist.";
  }
  if (run.outcome === "timed-out") {
    return "A timeout is neither a failure nor a pass. Fix the hang, or raise `--timeout`.";
  }
  if (run.expect === "fail" && isPass(run)) {
    return (
      "It was expected to fail. Write a test that fails without the change; " +
      `if the code is already written, run \`sp prove ${run.task}\`.`
    );
  }
  if (run.outcome === "failed" && run.exit === 0) {
    return "The command hid the failure by exiting 0. Make it exit with the runner's code.";
  }
  if (run.expect === "pass" && isRed(run)) {
    return "It was expected to pass. Fix the failure, and run it again.";
  }
  return `The output does not contain ${matchOf(run)}.`;
}
