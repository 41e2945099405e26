import type { Failure } from "../failure.ts";
import { countOf, type Reader } from "../report.ts";

const TOTALS =
  /^(?:\d+ (?:doctests?|propert(?:y|ies)|tests?|features?), )*\d+ failures?(?:,| \(|$)/;
const KINDS = ["test", "tests", "doctest", "doctests", "property", "properties", "feature"];
const FAILED = /^ +\d+\) (?:test|doctest|property|feature) (.*) \(([A-Z][\w.]*)\)$/;

export const exunit: Reader = (report) => {
  let failure: Failure | undefined;
  let hasFinished = false;

  const conclude = (line: string) => {
    // Since Elixir 1.19, excluded tests are in brackets, and are no part of the total.
    const counted = line.replace(/ \(.*/, "");
    const failed = countOf(counted, "failure", "failures");
    const skipped = countOf(counted, "skipped", "excluded");
    const all = countOf(counted, ...KINDS, "features");
    report.endIfExplained({
      passed: all - failed - skipped - countOf(counted, "invalid"),
      failed,
      skipped,
    });
  };

  return (line) => {
    const [, title, module] = FAILED.exec(line) ?? [];
    if (hasFinished && TOTALS.test(line)) return conclude(line);
    hasFinished ||= /^Finished in [\d.]+ seconds/.test(line);
    if (title) {
      report.begin();
      failure = report.fail(`${module} > ${title}`);
      failure.defaultCause = "assertion";
    } else if (/^ +\d+\) \S+: failure on setup_all callback/.test(line)) {
      failure = report.didNotLoad();
    } else if (/^ +stacktrace:$|^\S/.test(line)) failure = undefined;
    else if (failure && !/^ +\S+\.exs?:\d+$/.test(line)) {
      if (failure.lines.length === 0 && /^ +\*\* \(/.test(line)) failure.defaultCause = "crash";
      failure.addLine(line.replace(/^ +\*\* \(([\w.]+)\)/, "$1:"));
    }
  };
};
