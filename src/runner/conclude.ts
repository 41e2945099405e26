import type { Outcome, RawReading, RunText } from "../model/run.ts";
import type { Failure } from "./failure.ts";
import { type Counts, MAX_NAMES, type Report } from "./report.ts";
import { MAX_WHY, type Seen } from "./transcript.ts";

/** Formats that a runner may print beside its own report, and that a test may well print as data. */
const FORMATS = ["tap", "junit"];
/** A shell's "not executable" and "not found", and cmd.exe's "not recognized". */
const NOT_RUNNABLE_EXITS = [126, 127, 9009];
const BY_WEIGHT = ["not-runnable", "did-not-load", "no-tests"] as const;

/** Weighs what the output said against the exit code. `whole` is false when part of the output went unread. */
export function conclude(
  seen: Seen & { whole: boolean },
  exit: number | null,
  cwd: string,
): RawReading {
  const reports = trusted(seen.reports, exit);
  const counts = seen.whole ? total(reports) : null;
  const { outcome, why } = judge({ ...seen, reports }, counts, exit);
  const namesAll = ({ passed, counts }: Report) =>
    counts !== null && passed.length >= counts.passed;
  return {
    outcome,
    runners: [...new Set(reports.map(({ runner }) => runner))],
    counts,
    namesEveryPass: counts !== null && counts.passed <= MAX_NAMES && reports.every(namesAll),
    unredacted: { ...namesIn(reports), why, cwd },
  };
}

/** A runner's finished reports are believed. Any other is believed only when nothing else explains a failure. */
function trusted(reports: Report[], exit: number | null): Report[] {
  const ended = reports.filter((report) => report.ended);
  const ofRunners = ended.filter(({ runner }) => !FORMATS.includes(runner));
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
    reports.reduce((sofar, { counts }) => sofar + Math.max(0, counts?.[key] ?? 0), 0);
  return { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
}

function judge(
  { reports, signs, lastLines }: Seen,
  counts: Counts | null,
  exit: number | null,
): { outcome: Outcome; why: string[] } {
  const signsOf = (outcome: Outcome) =>
    signs.filter((sign) => sign.outcome === outcome).map(({ line }) => line);
  const because = (outcome: Outcome, failures: Failure[] = []) => {
    const why =
      [linesOf(failures), signsOf(outcome)].find((lines) => lines.length > 0) ?? lastLines;
    return { outcome, why };
  };
  if (exit === null) return because("timed-out");

  const failures = reports.flatMap((report) => [...report.failed.values()]);
  const notLoaded = [...reports.flatMap((report) => report.loadErrors), ...failures];
  const ranAndFailed = failures.filter(({ cause }) => cause !== "missing");
  const unnamedFailure = notLoaded.length === 0 && reports.some(hasFailure);
  if (ranAndFailed.length > 0 || unnamedFailure) return because("failed", ranAndFailed);
  if (notLoaded.length > 0) return because("did-not-load", notLoaded);

  const ranNothing = counts?.passed === 0;
  if (exit === 0) return ranNothing ? because("no-tests") : { outcome: "passed", why: [] };
  if (NOT_RUNNABLE_EXITS.includes(exit)) return because("not-runnable");
  // Tests passed, so a later step failed, and any sign may be text that a test printed.
  if (reports.length > 0 && !ranNothing) return because("unknown");
  const signed = signs.filter(({ outcome }) => reports.length === 0 || outcome !== "did-not-load");
  const outcome = BY_WEIGHT.find((each) => signed.some((sign) => sign.outcome === each));
  return outcome
    ? { outcome, why: signed.map(({ line }) => line) }
    : because(ranNothing ? "no-tests" : "unknown");
}

/** The errors of the first few failures, each once. */
function linesOf(failures: Failure[]): string[] {
  const errors = new Set(failures.slice(0, MAX_WHY).map(({ lines }) => lines.join("\n")));
  return [...errors].filter(Boolean).flatMap((error) => error.split("\n"));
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
