import { describeMutant } from "../../languages/mutants.ts";
import type { Redactor } from "../../redaction/redactor.ts";
import type { FunctionResult } from "../results.ts";
import type { FunctionCheck } from "./function-check.ts";
import type { Coverage, InstrumentedCode } from "./instrumented-code.ts";

const MAX_SURVIVORS = 3;

export const REASONS = {
  nothingToMutate: "it has nothing that can safely be mutated",
  noAssertion: "the tests fail when it is broken, but not on an assertion",
  doesNotCompile: "none of its mutants compiles",
  outOfTime: "the time in `gate.proofSeconds` ran out",
  leftToCi: "mutants cannot be confined here, so CI will run them",
  skipped: "the task's tests were skipped",
  suiteFails: "the tests fail even with no mutant",
  runsCopy: "the tests run a built or installed copy of it; set `gate.build`",
};

/** What is known about the tests that run a function. */
export interface CoverageEvidence {
  /** The full suite, which has the last word. */
  suite: string;
  coverages: Coverage[];
  /** Whether the full suite passed with the probes in. */
  isComplete: boolean;
  ranOutOfTime: boolean;
}

export function resultOf(
  check: FunctionCheck,
  code: InstrumentedCode,
  evidence: CoverageEvidence,
  redactor: Redactor,
): FunctionResult {
  const { fn, killed, survived, crashed, reason } = check;
  const { file, line, endLine, name } = fn;
  const place = { path: file.path, line, endLine, name, changedLines: fn.changed.size };
  const notChecked = (why: string): FunctionResult => ({
    ...place,
    status: "not-checked",
    reason: why,
  });
  const probe = code.probeOf(fn);
  const isUnreached = evidence.isComplete && probe !== undefined && !isHit(probe, evidence);
  const lines = evidence.isComplete && !isUnreached ? unreachedLines(check, code, evidence) : [];
  const unreached = lines.length > 0 ? { unreachedLines: lines } : {};
  if (killed) return { ...place, status: "tested", ...killed, ...unreached };
  if (reason) return notChecked(reason);
  // A crash is a way of noticing, so only telling survivors outweigh it.
  const reached = survived?.mutants.filter((mutant) => !lines.includes(mutant.line)) ?? [];
  const isTelling =
    reached.length > crashed.size || reached.some(({ edit }) => edit.kind === "result");
  const isConfirmed = survived?.command === evidence.suite;
  if (crashed.size > 0 && !(isConfirmed && isTelling)) return notChecked(REASONS.noAssertion);
  if (isConfirmed) {
    if (isUnreached) return { ...place, status: "unreached" };
    const survivors = survived.mutants
      .toSorted((a, b) => Number(lines.includes(a.line)) - Number(lines.includes(b.line)))
      .slice(0, MAX_SURVIVORS)
      .map((mutant) => describeMutant(mutant, (text) => redactor.prose(text)));
    return { ...place, status: "unasserted", survivors, ...unreached };
  }
  if (fn.mutants.length > 0 || (evidence.ranOutOfTime && !evidence.isComplete)) {
    return notChecked(REASONS.outOfTime);
  }
  // With no mutant to confirm it, silence is believed only if other probes could report.
  const probesWork = evidence.coverages.some(({ hits }) => !hits.isEmpty);
  if (isUnreached && probesWork) return { ...place, status: "unreached" };
  return { ...notChecked(REASONS.nothingToMutate), ...unreached };
}

/** The changed lines that no test runs, in a function that some test enters. */
export function unreachedLines(
  { fn }: FunctionCheck,
  code: InstrumentedCode,
  evidence: CoverageEvidence,
): number[] {
  const entry = code.probeOf(fn);
  if (entry === undefined || !isHit(entry, evidence)) return [];
  const lines = fn.statements.flatMap(({ line, node }) =>
    isHit(code.probeBefore(fn, node) ?? entry, evidence) ? [] : line,
  );
  return [...new Set(lines)];
}

export function isHit(probe: number, { coverages }: CoverageEvidence): boolean {
  return coverages.some(({ hits }) => hits.testsAt(probe).size > 0);
}
