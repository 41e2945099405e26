import type { Finding } from "../../model/finding.ts";
import type { Seen } from "../../proof/results.ts";
import { listOf, plural } from "../../text.ts";
import type { Trial } from "../plan.ts";

/** What is wrong with a run on the checkout as it is, in words that follow the command's name. Null if it passed. */
export function controlProblem(
  command: string,
  control: Seen | undefined,
  failure: "verify-failed" | "suite-failed",
): Pick<Finding, "rule" | "message" | "fix" | "details"> | null {
  if (!control) {
    return {
      rule: "not-checked",
      message: "has no result",
      fix: "Run the gate again, with each of its shards once",
    };
  }
  const { outcome, why: details, lacks, inBuild, failed } = control;
  if (outcome === "passed" && !inBuild) return null;
  if (lacks !== null) {
    const message = `could not be run in the gate's copy, which lacks ${lacks}`;
    return { rule: "not-checked", message, fix: "Run `sp gate --in-place`", details };
  }
  const [what, run] = inBuild
    ? ["did not run, as `gate.build` ", "the command in `gate.build`"]
    : ["", `\`${command}\``];
  if (outcome === "not-runnable") {
    const fix = `Install and commit what ${run} needs, so that it runs in a fresh checkout`;
    return { rule: "not-checked", message: `${what}could not be started`, fix, details };
  }
  if (outcome === "timed-out") {
    const fix = `Run ${run} and mend the hang, or raise \`gate.timeoutSeconds\` on the base branch`;
    return { rule: failure, message: `${what}did not end in time`, fix, details };
  }
  if (outcome === "no-tests" && !inBuild) {
    const fix = `Run ${run}; check its filter, and that no test is skipped`;
    return { rule: "no-tests-ran", message: "ran no test", fix, details };
  }
  const names = failed.length > 0 ? `: ${quoted(failed.map(({ name }) => name))}` : "";
  return {
    rule: failure,
    message: `${what}fails${names}`,
    fix: `Run ${run} on what is committed, and mend it`,
    details,
  };
}

export function quoted(names: string[], most?: number): string {
  return listOf(
    names.map((name) => `"${name}"`),
    most,
  );
}

export function block(trial: Trial, finding: Omit<Finding, "level">): Finding {
  return { level: "block", work: trial.work, task: trial.id, ...finding };
}

export function testsGone(trial: Trial, what: string): Finding {
  const redo = trial.isOpen
    ? `\`sp test ${trial.id} --expect pass\``
    : `\`sp reopen ${trial.handle}\` and follow its steps`;
  return block(trial, {
    rule: "no-tests-ran",
    message: `Task ${trial.id}'s tests no longer run: ${what}`,
    fix: `Bring them back; or, if that was meant, run ${redo}`,
    path: trial.editedTests[0],
  });
}

/** Whether a task's Verify passes on the checkout. */
export function judgeVerify(trial: Trial, control: Seen | undefined): Finding | null {
  const problem = controlProblem(trial.command, control, "verify-failed");
  if (!problem) return null;
  const message = `Task ${trial.id}'s Verify, \`${trial.command}\`, ${problem.message}`;
  const sync = `\`sp sync --reason "<why>"${trial.handle.replace(String(trial.id), "")}\``;
  const ifMoved = `. If a later task moved its tests, change the Verify and run ${sync}, with \`--test-cmd "<command>"\` for a quick task`;
  const mayBeMoved =
    trial.testsClaimedSince &&
    (control?.outcome === "not-runnable" || control?.outcome === "no-tests");
  return block(trial, {
    ...problem,
    message,
    fix: mayBeMoved ? problem.fix + ifMoved : problem.fix,
  });
}

/** The same, and whether it still runs the tests that the task closed with. */
export function judgeControl(trial: Trial, control: Seen | undefined): Finding | null {
  if (trial.lostTests.length > 0)
    return testsGone(trial, `its changes to ${listOf(trial.lostTests)} are gone`);
  return judgeVerify(trial, control) ?? missingTests(trial, control as Seen);
}

function missingTests(
  trial: Trial,
  { passed, skipped, namesEveryPass, counts }: Seen,
): Finding | null {
  const isEdited = trial.editedTests.length > 0;
  const canTell = namesEveryPass && !trial.testsHandedOn && (trial.ownIsCertain || isEdited);
  const gone = trial.own.filter(
    (name) => !passed.includes(name) && (canTell || skipped.includes(name)),
  );
  if (gone.length > 0 && (gone.length === trial.own.length || !trial.testsClaimedSince)) {
    return testsGone(trial, `${quoted(gone)} ${gone.length > 1 ? "are" : "is"} gone or skipped`);
  }
  const fewer = counts ? trial.passedThen - counts.passed : 0;
  if (!isEdited || fewer <= 0) return null;
  const what = `${listOf(trial.editedTests)} changed after it closed, and ${plural(fewer, "test")} no longer ran`;
  return testsGone(trial, what);
}
