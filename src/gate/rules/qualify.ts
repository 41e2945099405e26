// What can overrule the judgement of a task's proof: tests that did not run here, a doubt about the
// tests that did, and work that can no longer be changed.

import type { Finding } from "../../model/finding.ts";
import type { CommandReport, Doubt, Readings, TargetResult } from "../../proof/results.ts";
import { listOf } from "../../text.ts";
import type { TaskCheck } from "../task-checks.ts";
import type { Judgement } from "./proof.ts";
import { inTask, nameOf } from "./remedies.ts";
import { skippedHere } from "./skipped.ts";

/** For each doubt, what is wrong and what to do about it. */
const DOUBTS: Record<Doubt["kind"], (files: string) => [problem: string, fix: string]> = {
  "only-helper-matters": (files) => [
    `its tests pass on the old code unless ${files}, which looks like a test helper, is put back`,
    "add a test that fails without the rest of the change. If that file is part of the product, " +
      "list it in `paths.source` instead",
  ],
  "only-comments-changed": (files) => [
    `only comments changed in ${files}, so a test that fails on the old code reads the source's ` +
      "text, or fails for another change",
    "make the test run the code, and assert on what it does",
  ],
  "no-assertion": () => [
    "its tests only fail to run on the old code, it has no line to mutate, and they assert nothing",
    "assert on what the code now does",
  ],
  "reads-source": (files) => [
    `each of its tests reads the text of ${files}`,
    "make a test run the code, and assert on what it does",
  ],
  "no-own-test": () => [
    "it has no test of its own, and its Verify passes when only its source is put back",
    "add a test that fails without its change",
  ],
  "no-committed-test": () => [
    "its Verify runs no committed test",
    "commit a test that the suite runs, and make that the Verify",
  ],
  "not-in-suite": (files) => [
    `the suite does not run its tests${files && ` in ${files}`}`,
    "move the tests to where the suite finds them, or make the suite run them",
  ],
};

/** The rules that blame tests for not noticing a change. */
const BLAMES = ["passes-without-change", "mutants-survived", "untested-code"];

const isBlamed = ({ findings }: Judgement) =>
  findings.some(({ rule, level }) => level === "block" && BLAMES.includes(rule));

export function qualify(check: TaskCheck, report: CommandReport | undefined, judgement: Judgement) {
  const result = report?.targets.find(({ key }) => key === check.target.key);
  const read = withReadings(judgement, result?.readings);
  const doubted = withDoubt(check, read, result?.doubt);
  const qualified = withUnrunTests(check, report, result, withSkips(check, report, doubted));
  if (!check.isAbandoned) return qualified;
  return { ...qualified, findings: qualified.findings.map((one) => forAbandoned(check, one)) };
}

/** Says which files were put back, if that was more than a matter of course. */
function withReadings(judgement: Judgement, readings: Readings | undefined): Judgement {
  if (!readings) return judgement;
  const { putBack, kept, alsoPutBack, old } = readings;
  const listed = (before: string, files: string[], after = "") =>
    files.length > 0 ? [`${before} ${listOf(files, 10)}${after}`] : [];
  if (old) {
    const how = [...listed("with", kept, " kept"), ...listed("with", alsoPutBack, " put back too")];
    return { ...judgement, proofNote: `${judgement.proofNote} (${how.join(", and ")})` };
  }
  const details = [
    ...listed("Put back:", putBack),
    ...listed("Also tried as the branch has them:", kept),
    ...listed("Also tried as the base has them:", alsoPutBack),
  ];
  const explain = (finding: Finding): Finding =>
    finding.rule === "passes-without-change" ? { ...finding, details } : finding;
  return { ...judgement, findings: judgement.findings.map(explain) };
}

function withDoubt(check: TaskCheck, judgement: Judgement, doubt: Doubt | undefined): Judgement {
  if (!doubt || !["proven", "partial", "weak"].includes(judgement.proof)) return judgement;
  const [problem, fix] = DOUBTS[doubt.kind](listOf(doubt.files));
  const warning: Finding = {
    rule: "weak-proof",
    level: "warn",
    message: `${nameOf(check)}'s proof is weak: ${problem}`,
    fix: inTask(check, fix),
    work: check.work,
    task: check.id,
    path: doubt.files[0],
  };
  const others = judgement.findings.filter(({ rule }) => rule !== "weak-proof");
  return { proof: "weak", proofNote: problem, findings: [warning, ...others] };
}

function withSkips(check: TaskCheck, report: CommandReport | undefined, judgement: Judgement) {
  const skipped = skippedHere(check, report?.control);
  if (!skipped) return judgement;
  const { findings } = judgement;
  if (isBlamed(judgement) || (skipped.which === "all" && judgement.proof === "not-checked")) {
    const proofNote = "its tests passed for its author, and did not run here";
    return { proof: "not-checked", proofNote, findings: [skipped.warning] } satisfies Judgement;
  }
  return skipped.which === "some"
    ? { ...judgement, findings: [...findings, skipped.warning] }
    : judgement;
}

/** Tests that may never have run are not blamed. */
function withUnrunTests(
  check: TaskCheck,
  report: CommandReport | undefined,
  result: TargetResult | undefined,
  judgement: Judgement,
): Judgement {
  if (!isBlamed(judgement) || check.target.tests.length === 0) return judgement;
  const notChecked = (why: string, fix: string): Judgement => {
    const proofNote = `its tests may not have run, since ${why}`;
    const message = `${nameOf(check)}'s proof could not be checked: ${proofNote}`;
    const { work, id: task } = check;
    const warning: Finding = { rule: "not-checked", level: "warn", work, task, message, fix };
    return { proof: "not-checked", proofNote, findings: [warning] };
  };
  const { base, control } = report ?? {};
  // Some runners stop at a failure.
  const ranMore = (control?.counts?.passed ?? 0) > (base?.passed ?? Infinity);
  if (base?.explainsAll && !ranMore) {
    const why = "other tests fail on the base branch too";
    return notChecked(why, "Run the gate again when the base branch is fixed");
  }
  // With a ledger, the author's own run says which tests should have passed.
  if (check.work !== null || !result?.mayBeSkipped) return judgement;
  const fix = "Run the gate where these tests run, or give it what they need";
  return notChecked("each of them can skip itself", fix);
}

/** The task is judged for as long as it is the last to have changed one of its files. */
function forAbandoned({ target }: TaskCheck, finding: Finding): Finding {
  if (!/`sp (?:reopen|rule|sync|prove|test)\b/.test(finding.fix)) return finding;
  const files = listOf([...target.source, ...target.tests].map(({ path }) => path));
  const fix =
    `Its work was abandoned, so it cannot be changed. Revert its files${files && ` (${files})`}, ` +
    'or run `sp quick "<what>"` and rework each of them there, with tests that notice the change';
  return { ...finding, fix };
}
