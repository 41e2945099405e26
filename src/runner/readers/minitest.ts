import type { Failure } from "../failure.ts";
import { countOf, type Reader } from "../report.ts";

const TOTALS = /^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/;
/** Rails and minitest-reporters leave out the number. */
const HEADING = /^(?: *\d+\) )?(Failure|Error|Skipped):$/;

export const minitest: Reader = (report) => {
  let kind: string | undefined;
  let failure: Failure | undefined;

  const open = (line: string) => {
    const name = /^(\S.*?#test_.*?)(?: \[.*:\d+\])?:?$/.exec(line)?.[1];
    failure = name && kind !== "Skipped" ? report.fail(name) : undefined;
    if (failure && kind === "Failure") failure.defaultCause = "assertion";
  };

  return (line) => {
    const [, name = "", mark] = /^(\S.*#test_.*) = [\d.]+ s = ([.S])$/.exec(line) ?? [];
    if (TOTALS.test(line)) {
      const failed = countOf(line, "failures", "errors");
      const skipped = countOf(line, "skips");
      report.endIfExplained({
        passed: countOf(line, "runs", "tests") - failed - skipped,
        failed,
        skipped,
      });
    } else if (line === "# Running:") report.begin();
    else if (mark === ".") report.pass(name);
    else if (mark === "S") report.skip(name);
    else if (kind) open(line);
    else if (!line || /^ +\S+:\d+:in /.test(line)) failure = undefined;
    else failure?.addLine(line);
    kind = HEADING.exec(line)?.[1];
  };
};
