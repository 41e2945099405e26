import type { Finding } from "../../model/finding.ts";
import { type OldCode, readOldCode, type Undecided } from "../../proof/old-code.ts";
import type { CommandResult, Seen, TriedMutant } from "../../proof/results.ts";
import { plural } from "../../text.ts";
import type { Trial } from "../plan.ts";
import { block, judgeControl, judgeVerify, quoted, testsGone } from "./control.ts";

export type Proof = "proven" | "weak" | "failed" | "exempt" | "not-checked";

export interface Judgement {
  proof: Proof;
  /** What the proof rests on, in a few words. */
  proofNote: string;
  findings: Finding[];
}

/** With fewer survivors than this, a test that checks something may simply have been unlucky. */
const SURVIVORS_TO_BLOCK = 3;

const judged = (proof: Proof, proofNote: string, ...findings: Finding[]): Judgement => ({
  proof,
  proofNote,
  findings,
});

/** What the runs of its Verify show of one task. */
export function judgeTrial(
  trial: Trial,
  result: CommandResult | undefined,
  controlOnly: boolean,
): Judgement {
  const problem = (controlOnly ? judgeVerify : judgeControl)(trial, result?.control);
  if (problem) return stopped(problem);
  if (trial.exemption !== null) return judged("exempt", trial.exemption);
  if (controlOnly) return judged("not-checked", "only its Verify was run");
  const { control, old, trials } = result as CommandResult;
  const tried = trials.find(({ work, id }) => work === trial.work && id === trial.id);
  if (!old || !tried)
    return unchecked(trial, "its runs on the old code have no result", "Run the gate again");
  if (tried.isInert)
    return judged("exempt", "its source changes only in comments, types or inline tests");
  if (tried.runsOtherCode) {
    const fix =
      "Set `gate.build` to the command that builds or installs it, or install the project as editable";
    return unchecked(
      trial,
      "its Verify runs a build, an installed copy or a submodule, and not the source",
      fix,
    );
  }
  const oldCode = readOldCode(trial, control, old);
  if (oldCode.shows === "pass") return passesWithoutChange(trial);
  const unsighted =
    control.counts === null &&
    trial.editedTests.length > 0 &&
    silentTests(trial, oldCode, old, tried.mutants);
  if (unsighted) return stopped(testsGone(trial, `they changed after it closed, and ${unsighted}`));
  return oldCode.shows === "failure"
    ? judged(oldCode.best, oldCode.note)
    : judgeMutants(trial, oldCode, old, tried.mutants);
}

function stopped(problem: Finding): Judgement {
  if (problem.rule === "not-checked")
    return judged("not-checked", "its Verify could not be run", problem);
  return judged(
    "failed",
    problem.rule === "no-tests-ran" ? "its tests did not run" : "its Verify fails",
    problem,
  );
}

/** Where a runner says nothing of the tests that pass, one that is gone or skipped shows only by failing to fail. */
function silentTests(
  { own }: Trial,
  { shows }: OldCode,
  old: Seen,
  mutants: TriedMutant[],
): string | false {
  if (shows === "nothing") {
    const fates = mutants.map(({ fate }) => fate);
    return (
      fates.includes("survived") &&
      !fates.includes("caught") &&
      !fates.includes("noticed") &&
      "now notice nothing"
    );
  }
  const silent = own.filter((name) => !old.failed.some((test) => test.name === name));
  return silent.length > 0 && `${quoted(silent)} no longer failed on the old code`;
}

function passesWithoutChange(trial: Trial): Judgement {
  const what =
    quoted(trial.own.filter((name) => !trial.coOwned.includes(name))) || `\`${trial.command}\``;
  const finding = block(trial, {
    rule: "passes-without-change",
    message: `Task ${trial.id}'s tests pass without its change: ${what} did not fail with the source as the base has it`,
    fix: `${redo(trial)} a test that fails on the old code, then run \`sp prove ${trial.handle}\`. For a refactor, run \`sp sync --reason "<why>"\`, with \`Test first: no - <why>\` in the plan or \`--no-tdd "<why>"\` for a quick task`,
    path: trial.tests[0]?.path,
  });
  return judged("failed", "its tests pass on the old code", finding);
}

function judgeMutants(
  trial: Trial,
  { best, note, mayHaveFailed }: Undecided,
  old: Seen,
  mutants: TriedMutant[],
): Judgement {
  const having = (fate: TriedMutant["fate"]) => mutants.filter((mutant) => mutant.fate === fate);
  const [caught] = having("caught");
  if (caught) return judged(best, `${note}; a test caught a mutant at ${placeOf(caught)}`);
  if (having("noticed").length > 0) {
    return judged(
      "weak",
      `${note}; its Verify fails on a mutant, but not on an assertion known to be its own`,
    );
  }
  const older = having("caught-by-older");
  const unseen = [...having("survived"), ...older];
  const [first] = unseen;
  const outcome = first
    ? `its tests noticed none of ${plural(unseen.length, "mutant")}`
    : "no mutant could be tried";
  if (!first && (old.inBuild || old.outcome === "timed-out")) {
    return unchecked(
      trial,
      `${note}, and ${outcome}`,
      `Run \`sp prove ${trial.handle}\` to see it`,
    );
  }
  const finding = block(trial, {
    rule: "mutants-survived",
    message: `Task ${trial.id} is not shown to be tested: ${note}, and ${outcome}${older.length > 0 ? ` (older tests caught ${older.length})` : ""}`,
    fix: `${redo(trial)} assertions on what its code does; \`sp prove ${trial.handle}\` shows whether they notice. If no test can, run \`sp rule ${trial.handle} --accept-mutants "<why>"\``,
    path: first?.path,
    line: first?.line,
    details: unseen.map((mutant) => `${placeOf(mutant)}: ${mutant.from}  ->  ${mutant.to}`),
  });
  if (trial.mutantsAccepted !== null) {
    const message = `Task ${trial.id}'s surviving mutants were accepted: ${trial.mutantsAccepted}`;
    const exception: Finding = {
      ...finding,
      rule: "exception",
      level: "warn",
      message,
      fix: "Decide whether the reason holds",
    };
    return judged("weak", `${outcome}, which was accepted`, exception);
  }
  const isFailure = older.length === 0 && unseen.length >= SURVIVORS_TO_BLOCK && !mayHaveFailed;
  return isFailure
    ? judged("failed", outcome, finding)
    : judged("weak", outcome, { ...finding, level: "warn" });
}

export function placeOf({ path, line, more }: Pick<TriedMutant, "path" | "line" | "more">): string {
  return `${path}:${line}${more > 0 ? ` and ${plural(more, "more line")}` : ""}`;
}

function redo({ handle, isOpen }: Trial): string {
  return isOpen ? "Write" : `Run \`sp reopen ${handle}\`, and write`;
}

function unchecked(trial: Trial, why: string, fix: string): Judgement {
  const message = `Task ${trial.id}'s proof could not be checked: ${why}`;
  return judged("not-checked", why, {
    ...block(trial, { rule: "not-checked", message, fix }),
    level: "warn",
  });
}
