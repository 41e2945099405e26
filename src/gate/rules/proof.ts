import type { Finding } from "../../model/finding.ts";
import { type OldCode, readOldCode, type Undecided } from "../../proof/old-code.ts";
import {
  type CommandReport,
  locationOf,
  type MutantResult,
  type RunResult,
  type TargetResult,
  UNKNOWN_LANGUAGE,
} from "../../proof/results.ts";
import { plural, quotedList } from "../../text.ts";
import type { TaskCheck } from "../task-checks.ts";
import { block, judgeControl, judgeVerify, testsGone } from "./control.ts";
import { exception } from "./exceptions.ts";
import { withFunctions } from "./functions.ts";
import { qualify } from "./qualify.ts";
import { acceptUntested, inTask, nameOf, proveCommand, turnTestFirstOff } from "./remedies.ts";

export type Proof = "proven" | "partial" | "weak" | "failed" | "exempt" | "not-checked";

export interface Judgement {
  proof: Proof;
  /** What the proof is based on, in a few words. */
  proofNote: string;
  findings: Finding[];
}

/** With fewer survivors than this, a test that checks something may simply have been unlucky. */
const SURVIVORS_TO_BLOCK = 3;

const WHY_SKIPPED = {
  "no-confinement": "this machine cannot keep them from writing to your files",
  "tests-fail-confined": "its tests fail when they may write only inside the checkout",
};

function judged(proof: Proof, proofNote: string, ...findings: Finding[]): Judgement {
  return { proof, proofNote, findings };
}

/** What the runs of its Verify show about one task. */
export function judgeTask(
  check: TaskCheck,
  report: CommandReport | undefined,
  controlOnly: boolean,
): Judgement {
  const judgement = judgeRunsOf(check, report, controlOnly);
  const result = report?.targets.find(({ key }) => key === check.target.key);
  const old = result?.readings?.old ?? report?.old;
  return qualify(
    check,
    report,
    result ? withFunctions(check, result.functions, old, judgement) : judgement,
  );
}

function judgeRunsOf(
  check: TaskCheck,
  report: CommandReport | undefined,
  controlOnly: boolean,
): Judgement {
  const problem = (controlOnly ? judgeVerify : judgeControl)(check, report?.control);
  // The Verify of unrecorded work is the suite, whose failure is a finding already.
  if (problem) return { ...stopped(problem), ...(check.work === null && { findings: [] }) };
  if (check.exemption !== null) return judged("exempt", check.exemption);
  if (controlOnly) return judged("not-checked", "only its Verify was run");
  const { control, old: usual, targets } = report as CommandReport;
  const result = targets.find(({ key }) => key === check.target.key);
  const old = result?.readings?.old ?? usual;
  if (!old || !result) {
    return notChecked(check, "its runs on the old code have no result", "Run the gate again");
  }
  if (result.isInert) {
    return judged("exempt", "its source changes only in comments, types or inline tests");
  }
  if (result.runsOtherCode) {
    return notChecked(
      check,
      "its Verify runs a build, an installed copy or a submodule, and not the source",
      "Set `gate.build` to the command that builds or installs it, or install the project as " +
        "editable",
    );
  }
  const oldCode = readOldCode(check.target, control, old);
  if (oldCode.shows === "pass") return passesWithoutChange(check);
  const mayBeSilenced = control.counts === null && check.target.ownTests.editedFiles.length > 0;
  const silence = mayBeSilenced && describeSilence(check, oldCode, old, result.mutants);
  if (silence) return stopped(testsGone(check, `they changed after it closed, and ${silence}`));
  return oldCode.shows === "failure"
    ? judged(oldCode.best, oldCode.note)
    : judgeMutants(check, oldCode, old, result);
}

function stopped(problem: Finding): Judgement {
  if (problem.rule === "not-checked") {
    return judged("not-checked", "its Verify could not be run", problem);
  }
  const note = problem.rule === "no-tests-ran" ? "its tests did not run" : "its Verify fails";
  return judged("failed", note, problem);
}

/** If a runner does not name passing tests, a deleted or skipped one shows only by not failing. */
function describeSilence(
  { target }: TaskCheck,
  { shows }: OldCode,
  old: RunResult,
  mutants: MutantResult[],
): string | false {
  if (shows === "nothing") {
    const has = (wanted: MutantResult["status"]) => mutants.some(({ status }) => status === wanted);
    return has("survived") && !has("killed") && !has("killed-by-unknown") && "now notice nothing";
  }
  const failed = new Set(old.failed.map(({ name }) => name));
  const silent = target.ownTests.names.filter((name) => !failed.has(name));
  return silent.length > 0 && `${quotedList(silent)} no longer failed on the old code`;
}

function passesWithoutChange(check: TaskCheck): Judgement {
  const { command, tests, ownTests } = check.target;
  const names = ownTests.names.filter((name) => !ownTests.shared.includes(name));
  const what = quotedList(names) || `\`${command}\``;
  const finding = block(check, {
    rule: "passes-without-change",
    message:
      check.work === null
        ? `No test fails without this change, when ${what} runs on the old code`
        : `${nameOf(check)}'s tests pass without its change: ${what} did not fail on the old code`,
    fix:
      `${inTask(check, "write a test that fails on the old code")}; ${proveCommand(check)} ` +
      `shows whether it does. For a refactor, ${turnTestFirstOff(check)}`,
    path: tests[0]?.path,
  });
  return judged("failed", "its tests pass on the old code", finding);
}

function judgeMutants(
  check: TaskCheck,
  { best, note, mayHaveFailed }: Undecided,
  old: RunResult,
  { mutants, mutantsSkipped, functions }: TargetResult,
): Judgement {
  if (mutantsSkipped) {
    const why = `its mutants were left to CI, because ${WHY_SKIPPED[mutantsSkipped]}`;
    const fix = "Nothing is needed: CI will run them. To run them here anyway, add `--unconfined`";
    return { ...notChecked(check, why, fix), proof: "weak", proofNote: `${note}; ${why}` };
  }
  const having = (wanted: MutantResult["status"]) =>
    mutants.filter(({ status }) => status === wanted);
  const [killed] = having("killed");
  if (killed) return judged(best, `${note}; a test killed a mutant at ${locationOf(killed)}`);
  if (having("killed-by-unknown").length > 0) {
    const doubt = "its Verify fails on a mutant, but not on an assertion known to be its own";
    return judged("weak", `${note}; ${doubt}`);
  }
  const byOlder = having("killed-by-older");
  const missed = [...having("survived"), ...byOlder];
  const [first] = missed;
  const outcome = first
    ? `its tests noticed none of ${plural(missed.length, "mutant")}`
    : having("invalid").length > 0
      ? "no mutant made a test fail an assertion"
      : "no mutant could be tried";
  if (!first && (old.inBuild || old.outcome === "timed-out")) {
    return notChecked(check, `${note}, and ${outcome}`, `Run ${proveCommand(check)} to see it`);
  }
  if (!first && mutants.length === 0 && best === "proven") {
    // No function is new, so the change is to imports, exports or data, which have no mutants.
    if (functions.length === 0) return judged(best, note);
    if (functions.every(({ reason }) => reason === UNKNOWN_LANGUAGE)) {
      const why = `${note}, and sp has no mutants for its language`;
      const message = `${nameOf(check)}'s proof is weak: ${why}`;
      const finding = block(check, { rule: "weak-proof", message, fix: "Nothing is needed" });
      return judged("weak", why, { ...finding, level: "note" });
    }
  }
  const older = byOlder.length > 0 ? ` (older tests killed ${byOlder.length})` : "";
  const finding = block(check, {
    rule: "mutants-survived",
    message: `${nameOf(check)} is not shown to be tested: ${note}, and ${outcome}${older}`,
    fix:
      `${inTask(check, "write assertions on what its code does")}; ${proveCommand(check)} ` +
      `shows whether they notice. If no test can, ${acceptUntested(check)}`,
    path: first?.path,
    line: first?.line,
    details: missed.map((mutant) => `${locationOf(mutant)}: ${mutant.from}  ->  ${mutant.to}`),
  });
  if (check.mutantsAccepted !== null) {
    const message = `${nameOf(check)}'s surviving mutants were accepted: ${check.mutantsAccepted}`;
    const accepted = { ...finding, ...exception(message, check.work, check.id) };
    return judged("weak", `${outcome}, which was accepted`, accepted);
  }
  const isFailure = byOlder.length === 0 && missed.length >= SURVIVORS_TO_BLOCK && !mayHaveFailed;
  return isFailure
    ? judged("failed", outcome, finding)
    : judged("weak", outcome, { ...finding, level: "warn" });
}

function notChecked(check: TaskCheck, why: string, fix: string): Judgement {
  const message = `${nameOf(check)}'s proof could not be checked: ${why}`;
  const finding = block(check, { rule: "not-checked", message, fix });
  return judged("not-checked", why, { ...finding, level: "warn" });
}
