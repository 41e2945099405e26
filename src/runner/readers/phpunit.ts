import type { Failure } from "../failure.ts";
import { NO_TESTS, type Reader } from "../report.ts";

export const phpunit: Reader = (report) => {
  let section = "";
  let failure: Failure | undefined;

  const conclude = (line: string) => {
    const count = (label: string) => Number(new RegExp(`${label}: (\\d+)`).exec(line)?.[1] ?? 0);
    const failed = count(", Errors") + count(", Failures");
    const skipped = count(", Skipped") + count(", Incomplete");
    report.endIfExplained({ passed: count("^Tests") - failed - skipped, failed, skipped });
  };

  return (line) => {
    if (/^PHPUnit \d\S* .*by Sebastian Bergmann/.test(line)) return report.begin();
    if (!report.begun) return;
    if (line === "No tests executed!") return report.end(NO_TESTS);
    if (/^Tests: \d+, Assertions: \d+/.test(line)) return conclude(line);
    const passed = /^OK \((\d+) tests?, /.exec(line)?.[1];
    if (passed) return report.end({ ...NO_TESTS, passed: Number(passed) });
    section = /^(?:There (?:was|were) \d+|\d+ tests? triggered) (.*):$/.exec(line)?.[1] ?? section;
    // A data set's values follow its name, and may differ from run to run.
    const name = /^\d+\) (\S+::\w+(?:#\d+| with data set (?:#\d+|".*?"))?)/.exec(line)?.[1];
    if (name && /^(?:error|failure)s?$/.test(section)) {
      failure = report.fail(name);
      if (section.startsWith("failure")) failure.defaultCause = "assertion";
    } else if (!line) failure = undefined;
    else failure?.addLine(line);
  };
};
