import type { Finding } from "../../model/finding.ts";
import type { FunctionResult, RunResult } from "../../proof/results.ts";
import { listOf, plural } from "../../text.ts";
import type { TaskCheck } from "../task-checks.ts";
import { block } from "./control.ts";
import { exception } from "./exceptions.ts";
import type { Judgement } from "./proof.ts";
import { acceptUntested, inTask, nameOf, proveCommand } from "./remedies.ts";

/** Untested functions block when they have over half of a task's changed lines, and this many. */
const LINES_TO_BLOCK = 10;

const isUntested = ({ status }: FunctionResult) =>
  status === "unasserted" || status === "unreached";
const linesOf = (all: FunctionResult[]) => all.reduce((sum, one) => sum + one.changedLines, 0);

/** Refines what the old code showed about a task with what is known about each of its functions. */
export function withFunctions(
  check: TaskCheck,
  functions: FunctionResult[],
  old: RunResult | undefined,
  before: Judgement,
): Judgement {
  const survivors = before.findings.find(({ rule }) => rule === "mutants-survived");
  if (before.proof === "not-checked" || (before.proof === "failed" && !survivors)) return before;
  const hasTested = functions.some(({ status }) => status === "tested");
  // The test for a crash or a hang may rightly do no more than call the code.
  const needsNoAssertion =
    old?.asserts === false && (old.outcome === "timed-out" || old.failed.some(isCrash));
  const excused = (one: FunctionResult) => needsNoAssertion && one.status === "unasserted";
  const untested = functions.filter(isUntested);
  const blamed = untested.filter((one) => !excused(one));
  const isMostlyUntested =
    linesOf(blamed) >= LINES_TO_BLOCK && 2 * linesOf(blamed) > linesOf(functions);
  const isFailure = isMostlyUntested || (!hasTested && !needsNoAssertion && blamed.length > 0);
  const judged = untested.length > 0 ? withUntested(check, functions, isFailure, before) : before;
  return withWarning(check, {
    ...judged,
    findings: [...judged.findings, ...unreachedNote(check, functions)],
  });
}

const isCrash = ({ cause }: RunResult["failed"][number]) => cause === "crash";

function withUntested(
  check: TaskCheck,
  functions: FunctionResult[],
  isFailure: boolean,
  judgement: Judgement,
): Judgement {
  const { proof, proofNote, findings } = judgement;
  const untested = functions.filter(isUntested);
  const count = `${untested.length} of ${plural(functions.length, "changed function")}`;
  const finding = block(check, {
    rule: "untested-code",
    message:
      `${nameOf(check)} has code that no test would notice breaking, in ${count}: ` +
      `${listOf(untested.map(({ name }) => `\`${name}\``))}`,
    fix:
      `${inTask(check, "add tests that run it and assert on what it does")}; ` +
      `${proveCommand(check)} shows whether they notice` +
      (check.work === null && proof === "exempt"
        ? ""
        : `. If no test can, ${acceptUntested(check)}`),
    path: untested[0]?.path,
    line: untested[0]?.line,
    details: untested.map(describe),
  });
  const note = `${proofNote}; no test would notice ${count} breaking`;
  const partial = proof === "proven" ? "partial" : proof;
  if (check.mutantsAccepted !== null) {
    const message = `${nameOf(check)}'s untested code was accepted: ${check.mutantsAccepted}`;
    const accepted = { ...finding, ...exception(message, check.work, check.id) };
    const isReported = findings.some(({ rule }) => rule === accepted.rule);
    return {
      proof: partial,
      proofNote: note,
      findings: isReported ? findings : [...findings, accepted],
    };
  }
  // One block is enough, and `mutants-survived` says the same about the task as a whole.
  if (proof === "failed") return judgement;
  return isFailure && proof !== "exempt"
    ? { proof: "failed", proofNote: `no test would notice ${count} breaking`, findings: [finding] }
    : { proof: partial, proofNote: note, findings: [...findings, { ...finding, level: "warn" }] };
}

function describe({ path, line, name, survivors: [edit] = [] }: FunctionResult): string {
  const why = edit ? `no test noticed ${edit.from}  ->  ${edit.to}` : "no test runs it";
  return `${path}:${edit?.line ?? line} ${name}: ${why}`;
}

function unreachedNote(check: TaskCheck, functions: FunctionResult[]): Finding[] {
  const some = functions.filter((one) => one.unreachedLines && !isUntested(one));
  const lines = some.flatMap(({ unreachedLines = [] }) => unreachedLines);
  if (lines.length === 0) return [];
  const finding = block(check, {
    rule: "untested-code",
    message: `${nameOf(check)} has ${plural(lines.length, "changed line")} that no test runs`,
    fix: "Add a test for each of these branches that matters",
    path: some[0]?.path,
    line: lines[0],
    details: some.map(
      ({ path, name, unreachedLines = [] }) => `${path}:${unreachedLines.join(",")} ${name}`,
    ),
  });
  return [{ ...finding, level: "note" }];
}

/** A weak proof must not look like a green tick. */
function withWarning(check: TaskCheck, judgement: Judgement): Judgement {
  const { proof, proofNote, findings } = judgement;
  if (proof !== "weak" || findings.some(({ level }) => level !== "note")) return judgement;
  if (findings.some(({ rule }) => rule !== "untested-code")) return judgement;
  const finding = block(check, {
    rule: "weak-proof",
    message: `${nameOf(check)}'s proof is weak: ${proofNote}`,
    fix:
      "Give it a test of its own that asserts on what its code does; " +
      `${proveCommand(check)} shows whether that notices the change`,
  });
  return { ...judgement, findings: [{ ...finding, level: "warn" }, ...findings] };
}
