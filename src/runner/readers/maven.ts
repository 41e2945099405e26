import type { Failure } from "../failure.ts";
import { NO_TESTS, type Reader } from "../report.ts";

const TOTALS =
  /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;
const FAILED = /^(?!Tests run:)(\S.*?) (?:--)? Time elapsed: .* <<< (FAILURE|ERROR)!$/;

/** Surefire and Failsafe, with one report for each module. */
export const maven: Reader = (report) => {
  let testClass = "";
  let failure: Failure | undefined;

  const open = (heading: string, kind: string | undefined) => {
    // By version: "shop.CartTest.adds", "adds(shop.CartTest)" or just "adds".
    const [, method, owner] = /^(.+)\(((?:\w+\.)*[A-Z][\w$]*)\)$/.exec(heading) ?? [];
    const whole = owner === testClass || heading.startsWith(testClass);
    const name =
      owner === testClass ? `${owner}.${method}` : whole ? heading : `${testClass}.${heading}`;
    failure = name === testClass ? report.didNotLoad() : report.fail(name);
    if (kind === "FAILURE") failure.knownCause = "assertion";
  };

  return (printed) => {
    const line = printed.replace(/^\[(?:INFO|WARNING|WARN|ERROR)\] /, "");
    if (line === " T E S T S") return report.begin();
    if (line !== printed && /^(?:Tests are skipped|No tests to run)\.$/.test(line))
      return report.end(NO_TESTS);
    if (line === "COMPILATION ERROR :") {
      report.didNotLoad();
      return report.end(null);
    }
    const [run, failures = 0, errors = 0, skipped = 0] =
      TOTALS.exec(line)?.slice(1).map(Number) ?? [];
    if (run !== undefined) {
      // A test that passed when Surefire ran it again has not failed.
      if (failures + errors === 0) report.failed.clear();
      const failed = Math.max(0, failures + errors - report.loadErrors.length);
      return report.end({ passed: run - failures - errors - skipped, failed, skipped });
    }
    testClass =
      (/^Running (\S+)$/.exec(line) ?? /^Tests run: .* --? in (\S+)$/.exec(line))?.[1] ?? testClass;
    const [, heading, kind] = line.includes(" <<< ") ? (FAILED.exec(line) ?? []) : [];
    if (heading) open(heading, kind);
    else failure?.addLine(line);
  };
};
