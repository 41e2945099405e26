import type { Outcome, RawReading, RunText } from "../model/run.ts";
import type { Failure } from "./failure.ts";
import { mergeReports } from "./merge-reports.ts";
import { type Counts, MAX_NAMES, type Report } from "./report.ts";
import { MAX_WHY, type ParsedOutput } from "./transcript.ts";

/** A runner may print these formats next to its own report, or a test may print them as data. */
const GENERIC_FORMATS = ["tap", "junit"];
/** A shell's "not executable" and "not found", and cmd.exe's "not recognized". */
const NOT_RUNNABLE_EXITS = [126, 127, 9009];
const BY_PRIORITY = ["not-runnable", "did-not-load", "no-tests"] as const;

/**
 * Combines what the output says with the exit code. `isComplete` is false when the output was too
 * long to read in full, or a report file was cut off.
 */
export function classify(
  parsed: ParsedOutput & { isComplete: boolean; fromFiles: Report[] },
  exit: number | null,
  cwd: string,
): RawReading {
  const printed = trustedReports(parsed.reports, exit);
  // A runner may write an empty report when it could not even start.
  const fromFiles = parsed.fromFiles.filter(
    (report) => exit === 0 || hasFailure(report) || report.counts?.passed,
  );
  const reports = fromFiles.length > 0 ? mergeReports(printed, fromFiles) : printed;
  const counts = parsed.isComplete ? total(reports) : null;
  const { outcome, why } = decideOutcome({ ...parsed, reports }, counts, exit);
  const namesAll = ({ passed, counts, mayOmitPasses }: Report) =>
    counts !== null && !mayOmitPasses && passed.length >= counts.passed;
  const loadErrors = reports.flatMap((one) => one.loadErrors.map(({ lines }) => lines[0] ?? ""));
  return {
    outcome,
    runners: [...new Set(reports.map(({ runner }) => runner))],
    counts,
    namesEveryPass: counts !== null && counts.passed <= MAX_NAMES && reports.every(namesAll),
    unredacted: { ...namesIn(reports), why, loadErrors, assertions: assertionsIn(reports), cwd },
  };
}

/**
 * Keeps the reports that runners finished. An unfinished or generic report is used only when
 * nothing else explains a failure.
 */
function trustedReports(reports: Report[], exit: number | null): Report[] {
  const ended = reports.filter((report) => report.ended);
  const ofRunners = ended.filter(({ runner }) => !GENERIC_FORMATS.includes(runner));
  const best = ofRunners.length > 0 ? ofRunners : ended;
  if (exit === 0 || best.some(hasFailure)) return best;
  return [...best, ...reports.filter(hasFailure).slice(0, 1)];
}

function hasFailure(report: Report): boolean {
  return report.failed.size > 0 || report.loadErrors.length > 0 || Boolean(report.counts?.failed);
}

function total(reports: Report[]): Counts | null {
  if (reports.length === 0 || reports.some(({ counts }) => counts === null)) return null;
  const sum = (key: keyof Counts) =>
    reports.reduce((subtotal, { counts }) => subtotal + Math.max(0, counts?.[key] ?? 0), 0);
  return { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
}

function decideOutcome(
  { reports, earlyErrors, lastLines }: ParsedOutput,
  counts: Counts | null,
  exit: number | null,
): { outcome: Outcome; why: string[] } {
  const errorLinesOf = (outcome: Outcome) =>
    earlyErrors.filter((error) => error.outcome === outcome).map(({ line }) => line);
  const explained = (outcome: Outcome, failures: Failure[] = []) => {
    const why =
      [linesOf(failures), errorLinesOf(outcome)].find((lines) => lines.length > 0) ?? lastLines;
    return { outcome, why };
  };
  if (exit === null) return explained("timed-out");

  const failures = reports.flatMap((report) => [...report.failed.values()]);
  const notLoaded = [...reports.flatMap((report) => report.loadErrors), ...failures];
  const ranAndFailed = failures.filter(({ cause }) => cause !== "missing");
  const unnamedFailure = notLoaded.length === 0 && reports.some(hasFailure);
  if (ranAndFailed.length > 0 || unnamedFailure) return explained("failed", ranAndFailed);
  if (notLoaded.length > 0) return explained("did-not-load", notLoaded);

  const ranNothing = counts?.passed === 0;
  if (exit === 0) return ranNothing ? explained("no-tests") : { outcome: "passed", why: [] };
  if (NOT_RUNNABLE_EXITS.includes(exit)) return explained("not-runnable");
  // Tests passed, so a later step failed. What looks like an early error may be a test's output.
  if (reports.length > 0 && !ranNothing) return explained("unknown");
  const relevant = earlyErrors.filter(
    ({ outcome }) => reports.length === 0 || outcome !== "did-not-load",
  );
  const outcome = BY_PRIORITY.find((each) => relevant.some((error) => error.outcome === each));
  return outcome
    ? { outcome, why: relevant.map(({ line }) => line) }
    : explained(ranNothing ? "no-tests" : "unknown");
}

/** The errors of the first few failures, each once. */
function linesOf(failures: Failure[]): string[] {
  const errors = new Set(failures.slice(0, MAX_WHY).map(({ lines }) => lines.join("\n")));
  return [...errors].filter(Boolean).flatMap((error) => error.split("\n"));
}

function assertionsIn(reports: Report[]): [name: string, message: string][] {
  return reports
    .flatMap((report) => [...report.failed])
    .filter(([, { cause }]) => cause === "assertion")
    .map(([name, { lines }]) => [name, lines.slice(0, 4).join(" ").slice(0, 2000)]);
}

function namesIn(reports: Report[]): Omit<RunText, "why"> {
  const failures = reports.flatMap((report) => [...report.failed]).slice(0, MAX_NAMES);
  const failed = failures.map(([name, { cause }]) => ({ name, cause }));
  // Where two tests share a name and one fails, the name has not passed.
  const failedNames = new Set(failed.map(({ name }) => name));
  const distinct = (key: "passed" | "skipped") =>
    [...new Set(reports.flatMap((report) => report[key]))]
      .slice(0, MAX_NAMES)
      .filter((name) => !failedNames.has(name));
  return { failed, passed: distinct("passed"), skipped: distinct("skipped") };
}
