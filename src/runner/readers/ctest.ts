import type { Failure } from "../failure.ts";
import { NO_TESTS, type Reader } from "../report.ts";

const RESULT =
  /^ *\d+\/\d+ +Test +#\d+: (.+?) \.*( +Passed|\*\*\*.*|\w[\w ]*\*\*\*.*) +[\d.]+ sec$/;
/** What `assert` prints before it aborts, in glibc, musl, macOS and Windows. */
const FAILED_ASSERT = /\bAssertion (?:[`'].*' failed|failed: )/;

/** Each of CTest's tests is a program, and one that exits with an error has found a fault. */
export const ctest: Reader = (report) => {
  let failure: Failure | undefined;

  return (line) => {
    if (line.startsWith("Test project ")) return report.begin();
    if (!report.begun) return;
    if (line === "No tests were found!!!") return report.end(NO_TESTS);
    if (/^\d+% tests passed(?:, \d+ tests? failed)? out of \d+$/.test(line))
      return report.end(report.named());
    const [, name, status = ""] = line.endsWith(" sec") ? (RESULT.exec(line) ?? []) : [];
    if (name || /^ +Start +\d+: /.test(line)) failure = undefined;
    if (!name) {
      if (failure && FAILED_ASSERT.test(line)) failure.knownCause = "assertion";
      failure?.addLine(line);
    } else if (status.includes("Passed")) report.pass(name);
    else if (/Skipped|Disabled/.test(status)) report.skip(name);
    else if (status.includes("Not Run")) report.didNotLoad();
    else {
      failure = report.fail(name);
      if (status.startsWith("***Failed")) failure.defaultCause = "assertion";
    }
  };
};
