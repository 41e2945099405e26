import type { Failure } from "../failure.ts";
import { countOf, type Reader } from "../report.ts";
import { causeOf, PANIC } from "./cargo.ts";

/** The status, the time, perhaps a counter, the binary and the test. */
const RESULT = /^ *(?:TRY \d+ )?([A-Z][A-Z+-]+) \[[ \d.]+s?\] +(?:\([ \d/─]+\) +)?\S+ +(\S.*)/;
const FAILED = /^(?:FAIL|FL\+LK|LEAK-FAIL|LKFAIL|XFAIL|ABORT|TIMEOUT|TMT|SIG[A-Z]+|ABRT|SEGV)/;

/** cargo-nextest. Its tests have the same names as under `cargo test`. */
export const nextest: Reader = (report) => {
  let failure: Failure | undefined;
  let place: string | undefined;

  const explain = (current: Failure, line: string) => {
    const at = PANIC.exec(line)?.[2];
    if (at) current.restart();
    else if (place) current.knownCause = causeOf(line, place);
    if (line.startsWith("note: test did not panic")) current.knownCause = "assertion";
    const isMessage = place !== undefined || current.lines.length > 0;
    if (isMessage && !line.startsWith("note: run with")) current.addLine(line);
    place = at;
  };

  return (line) => {
    if (/^ +Starting \d+ tests? across \d+ binar/.test(line)) return report.begin();
    if (!report.begun) return;
    const summary = /^ +Summary \[[ \d.]+s\] [\d/]+ tests? run: (.*)/.exec(line)?.[1];
    const [, status = "", name] = RESULT.exec(line) ?? [];
    if (summary) {
      const [passed, skipped] = [countOf(summary, "passed"), countOf(summary, "skipped")];
      report.endIfExplained({
        passed,
        failed: countOf(summary, "failed", "timed", "exec"),
        skipped,
      });
    } else if (name && FAILED.test(status)) failure = report.fail(name);
    else if (name && /^(?:PASS|LEAK)$/.test(status)) {
      // A test that passed when nextest tried it again has not failed.
      if (/^ *TRY /.test(line)) report.failed.delete(name);
      report.pass(name);
      failure = undefined;
    } else if (failure && !/^\W+$/.test(line)) explain(failure, line.trim());
  };
};
