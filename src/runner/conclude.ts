import { readExit } from "./exit.ts";
import type { Outcome, Reading } from "./reading.ts";
import { type Counts, MAX_NAMES, MAX_WHY, type Report } from "./report.ts";
import type { Seen } from "./reports.ts";
import { nameScrubber, scrub } from "./scrub.ts";

const MAX_WHY_WIDTH = 200;
const MAX_NAME_WIDTH = 500;

/** Weighs what the output said against the exit code. `whole` is false when part of the output went unread. */
export function conclude(
  seen: Seen & { whole: boolean },
  exit: number | null,
  root: string,
  env: NodeJS.ProcessEnv,
): Reading {
  const reports = trusted(seen.reports, exit);
  const counts = seen.whole ? total(reports) : null;
  const { outcome, why } = judge({ ...seen, reports }, counts, exit);
  const scrubName = nameScrubber(root, env);
  const clean = (name: string) => shorten(scrubName(name), MAX_NAME_WIDTH);
  const failed = reports
    .flatMap((report) => [...report.failed])
    .slice(0, MAX_NAMES)
    .map(([name, { cause = "crash" }]) => ({ name: clean(name), cause }));
  const failedNames = new Set(failed.map(({ name }) => name));
  // Where two tests share a name and one fails, the name has not passed.
  const distinct = (names: string[]) =>
    [...new Set(names.slice(0, MAX_NAMES).map(clean))].filter((name) => !failedNames.has(name));
  const passed = reports.flatMap((report) => report.passed);
  const namesAll = (report: Report) => report.counts !== null && report.passed.length >= report.counts.passed;
  return {
    outcome,
    runners: [...new Set(reports.map(({ runner }) => runner))],
    counts,
    failed,
    passed: distinct(passed),
    skipped: distinct(reports.flatMap((report) => report.skipped)),
    namesEveryPass: counts !== null && passed.length < MAX_NAMES && reports.every(namesAll),
    why:
      why.length === 0
        ? []
        : scrub(why.join("\n"), root, env)
            .split("\n")
            .slice(0, MAX_WHY)
            .map((line) => shorten(line, MAX_WHY_WIDTH)),
  };
}

/** A report with no summary is believed only as the explanation of a failure that nothing else explains. */
function trusted(reports: Report[], exit: number | null): Report[] {
  const ended = reports.filter((report) => report.ended);
  if (exit === 0 || ended.some(hasFailure)) return ended;
  return [...ended, ...reports.filter((report) => !report.ended && hasFailure(report)).slice(0, 1)];
}

function hasFailure(report: Report): boolean {
  return report.failed.size > 0 || report.loadErrors.length > 0 || Boolean(report.counts?.failed);
}

function total(reports: Report[]): Counts | null {
  if (reports.length === 0 || reports.some(({ counts }) => counts === null)) return null;
  const sum = (key: keyof Counts) => reports.reduce((sofar, { counts }) => sofar + (counts?.[key] ?? 0), 0);
  return { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") };
}

function judge(
  { reports, signs, lastLines }: Seen,
  counts: Counts | null,
  exit: number | null,
): { outcome: Outcome; why: string[] } {
  const because = (outcome: Outcome, lines: string[] = []) => ({ outcome, why: lines.length > 0 ? lines : lastLines });
  if (exit === null) return because("timed-out");

  const failures = reports.flatMap((report) => [...report.failed.values()]);
  const loadErrors = reports.flatMap((report) => report.loadErrors);
  const ranAndFailed = failures.filter(({ cause }) => cause !== "missing");
  const whyOf = (some: typeof failures) => [...new Set(some.flatMap(({ why }) => why))];
  const unnamedFailure = failures.length === 0 && reports.some((report) => report.counts?.failed);
  if (ranAndFailed.length > 0 || unnamedFailure) return because("failed", whyOf(ranAndFailed));
  if (failures.length + loadErrors.length > 0) return because("did-not-load", whyOf([...loadErrors, ...failures]));

  const ranNothing = counts?.passed === 0;
  if (exit === 0) return ranNothing ? because("no-tests") : { outcome: "passed", why: [] };

  const signsOf = (outcome: Outcome) => signs.filter((sign) => sign.outcome === outcome).map(({ line }) => line);
  const byExit = readExit(exit).outcome;
  if (byExit === "not-runnable") return because(byExit, signsOf(byExit));
  // The tests passed, so a later step failed, and any sign may be text that a test printed.
  if (reports.length > 0 && !ranNothing) return because("unknown");
  const signed = (["not-runnable", "did-not-load", "no-tests"] as const).find((outcome) => signsOf(outcome).length > 0);
  if (signed) return because(signed, signsOf(signed));
  return because(ranNothing ? "no-tests" : "unknown");
}

function shorten(text: string, width: number): string {
  const short = text.trim();
  return short.length > width ? `${[...short].slice(0, width - 1).join("")}…` : short;
}
