import type { Failure } from "../failure.ts";
import { countOf, type Reader } from "../report.ts";

const FAILED = /^(?!> Task )(\S.* > .+) FAILED$/;
const TOTALS = /^(\d+) tests? completed, \d+ failed(?:, \d+ skipped)?$/;

/** Gradle prints only failures, with one report for each test task that has any. */
export const gradle: Reader = (report) => {
  let failure: Failure | undefined;
  return (line) => {
    const name = line.endsWith(" FAILED") ? FAILED.exec(line)?.[1] : undefined;
    const total = failure && TOTALS.exec(line)?.[1];
    if (name) failure = report.fail(name);
    else if (total) {
      const [failed, skipped] = [countOf(line, "failed"), countOf(line, "skipped")];
      report.end({ passed: Number(total) - failed - skipped, failed, skipped });
    } else if (line.startsWith("    ")) failure?.addLine(line);
  };
};
