import type { Failure } from "../failure.ts";
import { countOf, type Reader } from "../report.ts";

const TOTALS = /^\d+ examples?, \d+ failures?(?:, |$)/;
/** An error's class stands on a line of its own, above its message. A failed matcher has none. */
const ERROR_CLASS = /^ *((?:[A-Z]\w*::)*[A-Z]\w*):$/;

export const rspec: Reader = (report) => {
  let isListing = false;
  let listed = 0;
  let failure: Failure | undefined;
  let errorClass = "";

  const explain = (current: Failure, line: string) => {
    const named = ERROR_CLASS.exec(line)?.[1];
    if (named && !/^(?:Diff|Expected|Got)$/.test(named)) {
      current.restart();
      current.defaultCause = "crash";
      errorClass = `${named}: `;
    } else if (/^ *# \S+:\d+/.test(line)) failure = undefined;
    else if (line && !/^ *Failure\/Error:/.test(line)) {
      current.addLine(errorClass + line.trim());
      errorClass = "";
    }
  };

  return (line) => {
    const heading = `  ${listed + 1}) `;
    if (TOTALS.test(line)) {
      const failed = countOf(line, "failure", "failures");
      const skipped = countOf(line, "pending");
      const passed = countOf(line, "example", "examples") - failed - skipped;
      report.endIfExplained({ passed, failed, skipped });
    } else if (line === "Failures:") [isListing, listed] = [true, 0];
    else if (/^An error occurred (?:while loading|in an? `)|^While loading /.test(line)) {
      report.begin();
      failure = report.didNotLoad();
    } else if (isListing && line.startsWith(heading)) {
      listed++;
      failure = report.fail(line.slice(heading.length));
      failure.defaultCause = "assertion";
    } else if (failure) explain(failure, line);
  };
};
