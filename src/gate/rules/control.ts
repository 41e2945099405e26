// Rules about control runs: a command's run on the code as it is.

import type { Finding } from "../../model/finding.ts";
import { hasPassed, IN_BUILD_OUTPUT, type RunResult } from "../../proof/results.ts";
import { listOf, plural, quotedList } from "../../text.ts";
import type { TaskCheck } from "../task-checks.ts";
import { nameOf, taskArguments } from "./remedies.ts";
import { skippedHere } from "./skipped.ts";

/** What is wrong with a control run, in words that follow the command's name. Null if it passed. */
export function controlProblem(
  command: string,
  control: RunResult | undefined,
  failure: "verify-failed" | "suite-failed",
): Pick<Finding, "rule" | "message" | "fix" | "details"> | null {
  if (!control) {
    const fix = "Run the gate again, with each of its shards once";
    return { rule: "not-checked", message: "has no result", fix };
  }
  if (hasPassed(control)) return null;
  const { outcome, why: details, missingPath, inBuild, failed } = control;
  if (missingPath !== null) {
    const message = `could not be run in the gate's copy, which lacks ${missingPath}`;
    return { rule: "not-checked", message, fix: "Run `sp gate --in-place`", details };
  }
  const subject = inBuild ? "did not run, because `gate.build` " : "";
  const run = inBuild ? "the command in `gate.build`" : `\`${command}\``;
  if (outcome === "not-runnable") {
    const fix = `Install and commit what ${run} needs, so that it runs in a fresh checkout`;
    return { rule: "not-checked", message: `${subject}could not be started`, fix, details };
  }
  if (outcome === "timed-out") {
    const fix = `Run ${run} and fix the hang, or raise \`gate.timeoutSeconds\` on the base branch`;
    return { rule: failure, message: `${subject}did not end in time`, fix, details };
  }
  if (outcome === "no-tests" && !inBuild) {
    const fix =
      `Run ${run}; check its filter, and that no test is skipped. A flag such as ` +
      "`--onlyChanged` or `--changed` selects nothing once the work is committed";
    return { rule: "no-tests-ran", message: "ran no test", fix, details };
  }
  if (
    outcome === "did-not-load" &&
    !inBuild &&
    details.some((line) => IN_BUILD_OUTPUT.test(line))
  ) {
    const message = "could not be run, because it imports build output that is missing or stale";
    const fix = `Set \`gate.build\` to the command that builds all that ${run} imports`;
    return { rule: "not-checked", message, fix, details };
  }
  const names = failed.length > 0 ? `: ${quotedList(failed.map(({ name }) => name))}` : "";
  const fix = `Run ${run} on what is committed, and fix the failure`;
  return { rule: failure, message: `${subject}fails${names}`, fix, details };
}

export function block(check: TaskCheck, finding: Omit<Finding, "level">): Finding {
  return { level: "block", work: check.work, task: check.id, ...finding };
}

export function testsGone(check: TaskCheck, what: string): Finding {
  const redo = check.isOpen
    ? `\`sp test ${check.id} --expect pass\``
    : `\`sp reopen ${taskArguments(check)}\` and follow its steps`;
  return block(check, {
    rule: "no-tests-ran",
    message: `Task ${check.id}'s tests no longer run: ${what}`,
    fix: `Bring them back. If that was intended, run ${redo}`,
    path: check.target.ownTests.editedFiles[0],
  });
}

/** Whether a task's Verify passes on the checkout. */
export function judgeVerify(check: TaskCheck, control: RunResult | undefined): Finding | null {
  const { command } = check.target;
  const skipped = skippedHere(check, control);
  if (skipped?.which === "all") return skipped.warning;
  const problem = controlProblem(command, control, "verify-failed");
  if (!problem) return null;
  const message = `${nameOf(check)}'s Verify, \`${command}\`, ${problem.message}`;
  const sync = `\`sp sync --reason "<why>"${check.workFlag}\``;
  const ifMoved =
    `. If a later task moved its tests, change the Verify and run ${sync}, with \`--test-cmd ` +
    `"<command>"\` for a quick task`;
  const mayBeMoved =
    check.testsClaimedSince &&
    (control?.outcome === "not-runnable" || control?.outcome === "no-tests");
  return block(check, { ...problem, message, fix: problem.fix + (mayBeMoved ? ifMoved : "") });
}

/** The same, and whether the Verify still runs the tests that the task closed with. */
export function judgeControl(check: TaskCheck, control: RunResult | undefined): Finding | null {
  if (check.lostTests.length > 0) {
    return testsGone(check, `its changes to ${listOf(check.lostTests)} are gone`);
  }
  return judgeVerify(check, control) ?? missingTests(check, control as RunResult);
}

function missingTests(check: TaskCheck, control: RunResult): Finding | null {
  const { passed, skipped, namesEveryPass, counts } = control;
  const { names, editedFiles, mayBeReplaced, areCertain } = check.target.ownTests;
  if (skippedHere(check, control)) return null;
  const isEdited = editedFiles.length > 0;
  const canTell = namesEveryPass && !mayBeReplaced && (areCertain || isEdited);
  const gone = names.filter(
    (name) => !passed.includes(name) && (canTell || skipped.includes(name)),
  );
  if (gone.length > 0 && (gone.length === names.length || !check.testsClaimedSince)) {
    const verb = gone.length > 1 ? "are" : "is";
    return testsGone(check, `${quotedList(gone)} ${verb} gone or skipped`);
  }
  const fewer = counts ? check.target.ownTests.passedThen - counts.passed : 0;
  if (!isEdited || fewer <= 0) return null;
  const edit = `${listOf(editedFiles)} changed after it closed`;
  return testsGone(check, `${edit}, and ${plural(fewer, "test")} no longer ran`);
}
