import { plural } from "../../words.ts";
import type { Finding } from "../finding.ts";
import type { Trial } from "../plan.ts";
import type { CommandResult, Seen, TrialResult, TriedMutant } from "../results.ts";
import { block, judgeVerify, quoted, testsGone } from "./control.ts";
import { type OldCode, readOldCode } from "./old-code.ts";

export type Proof = "proven" | "weak" | "failed" | "exempt" | "not-checked";

export interface Judgement {
  proof: Proof;
  /** What the proof rests on, in a few words. */
  proofNote: string;
  findings: Finding[];
}

/** With fewer survivors than this, a test that checks something may simply have been unlucky. */
const SURVIVORS_TO_BLOCK = 3;

const judged = (proof: Proof, proofNote: string, ...findings: Finding[]): Judgement => ({ proof, proofNote, findings });

/** What the runs of its Verify show of one task. */
export function judgeTrial(trial: Trial, result: CommandResult | undefined, controlOnly: boolean): Judgement {
  const problem = judgeVerify(trial, result?.control);
  if (problem?.rule === "not-checked") return judged("not-checked", "its Verify could not be run", problem);
  if (problem)
    return judged("failed", problem.rule === "no-tests-ran" ? "its tests did not run" : "its Verify fails", problem);
  if (trial.exemption !== null) return judged("exempt", trial.exemption);
  if (controlOnly) return judged("not-checked", "only its Verify was run");
  const { control, old, trials } = result as CommandResult;
  const tried = trials.find(({ work, id }) => work === trial.work && id === trial.id);
  if (!old || !tried) return unchecked(trial, "its proof has no result", "Run the gate again");
  if (tried.isInert) return judged("exempt", "its source changes only in comments, types or inline tests");
  const oldCode = readOldCode(trial, control, old);
  if (oldCode.shows === "failure") return judged(oldCode.best, oldCode.note);
  if (tried.runsOtherCode) {
    return unchecked(
      trial,
      "its Verify runs a build or an installed copy, not the source",
      "Set `gate.build` to the command that builds or installs it, or install the project as editable",
    );
  }
  if (oldCode.shows === "nothing") return judgeMutants(trial, oldCode, tried, control, old);
  const what = trial.own.length > 0 ? quoted(trial.own) : `\`${trial.command}\``;
  return judged(
    "failed",
    "its tests pass on the old code",
    block(trial, {
      rule: "passes-without-change",
      message: `Task ${trial.id}'s tests pass without its change: ${what} did not fail with the source as the base has it`,
      fix: `${redo(trial)} a test that fails on the old code; \`sp prove ${trial.handle}\` shows whether it does. A refactor is declared with test-first off`,
      path: trial.tests[0]?.path,
    }),
  );
}

function judgeMutants(trial: Trial, oldCode: OldCode, { mutants }: TrialResult, control: Seen, old: Seen): Judgement {
  const having = (fate: TriedMutant["fate"]) => mutants.filter((mutant) => mutant.fate === fate);
  const [caught] = having("caught");
  if (caught) return judged(oldCode.best, `${oldCode.note}; a test caught a mutant at ${caught.path}:${caught.line}`);
  const survivors = having("survived");
  // Where a runner gives neither names nor numbers, a skipped test looks like this and like nothing else.
  if (
    trial.editedTests.length > 0 &&
    control.counts === null &&
    survivors.length > 0 &&
    having("noticed").length === 0
  ) {
    return judged(
      "failed",
      "its tests did not run",
      testsGone(trial, "they changed after it closed, and now notice nothing"),
    );
  }
  if (having("noticed").length > 0)
    return judged("weak", `${oldCode.note}; its Verify fails on a mutant, but not on an assertion known to be its own`);
  const older = having("caught-by-older");
  const unseen = [...survivors, ...older];
  if (unseen.length === 0 && (old.inBuild || old.outcome === "timed-out")) {
    return unchecked(
      trial,
      `${oldCode.note}, and no mutant could be tried`,
      `Run \`sp prove ${trial.handle}\` to see it`,
    );
  }
  const isFailure = older.length === 0 && survivors.length >= SURVIVORS_TO_BLOCK && !oldCode.mayHaveFailed;
  const note =
    unseen.length > 0 ? `its tests noticed none of ${plural(unseen.length, "mutant")}` : "no mutant could be tried";
  const finding = block(trial, {
    rule: "mutants-survived",
    message: `Task ${trial.id} is not shown to be tested: ${oldCode.note}, and ${note}${older.length > 0 ? ` (older tests caught ${older.length})` : ""}`,
    fix: `${redo(trial)} assertions on what its code does; \`sp prove ${trial.handle}\` shows whether they notice. If no test can, run \`sp rule ${trial.handle} --accept-mutants "<why>"\``,
    path: unseen[0]?.path ?? trial.source[0]?.path,
    line: unseen[0]?.line,
    details: unseen.map(({ path, line, from, to }) => `${path}:${line}: ${from}  ->  ${to}`),
  });
  if (trial.mutantsAccepted === null) {
    return judged(isFailure ? "failed" : "weak", note, { ...finding, level: isFailure ? "block" : "warn" });
  }
  return judged("weak", `${note}, which was accepted`, {
    ...finding,
    rule: "exception",
    level: "warn",
    message: `Task ${trial.id}'s surviving mutants were accepted: ${trial.mutantsAccepted}`,
    fix: "Decide whether the reason holds",
  });
}

function redo({ handle, isOpen }: Trial): string {
  return isOpen ? "Write" : `Run \`sp reopen ${handle}\`, and write`;
}

function unchecked(trial: Trial, why: string, fix: string): Judgement {
  const message = `Task ${trial.id}'s proof could not be checked: ${why}`;
  return judged("not-checked", why, { ...block(trial, { rule: "not-checked", message, fix }), level: "warn" });
}
