import { Failure } from "../failure.ts";
import { countsIn, NO_TESTS, type Reader } from "../report.ts";

/** A project's name comes first: between bars, or with colour on, between spaces. */
const PROJECT = String.raw`(?:\|[^|]+\| +| \S(?:.{0,80}?\S)?  )?`;
const VERBOSE = new RegExp(String.raw`^ ([✓↓□]) ${PROJECT}(\S.*)`);
const FAIL = new RegExp(String.raw`^ FAIL  ${PROJECT}(\S.*)`);
const NOTES = /(?: \d+ms)?(?: \((?:retry|repeat) x\d+\)){0,2}(?: \d+ MB heap used)?$/;

export const vitest: Reader = (report) => {
  let section = "";
  let failure: Failure | undefined;
  let previous = "";

  const explain = (current: Failure, line: string) => {
    if (/^ +\| +\^$/.test(line)) current.thrownAt(previous);
    if (/^Error: No test (?:suite )?found in /.test(line)) report.loadErrors.pop();
    current.addLine(line);
  };

  const take = (line: string) => {
    if (/^ +RUN {2}v\d/.test(line)) return report.begin();
    if (/^No test files found, exiting with code \d/.test(line)) return report.end(NO_TESTS);
    if (previous.startsWith(" Test Files ") && /^ +Tests {2}/.test(line))
      return report.end(countsIn(line));
    if (line.startsWith("⎯")) {
      section = /Failed (Tests|Suites)|Unhandled/.exec(line)?.[0] ?? section;
      failure = undefined;
      return;
    }
    const failed = section.startsWith("Failed") && FAIL.exec(line)?.[1];
    if (failed) {
      // Tests that failed alike are listed together, above one error.
      failure ??= section === "Failed Suites" ? report.didNotLoad() : new Failure();
      if (section === "Failed Tests") report.fail(failed, failure);
    } else if (failure) explain(failure, line);
    const [, mark, name] = VERBOSE.exec(line) ?? [];
    if (!name?.includes(" > ")) return;
    if (mark === "✓") report.pass(name.replace(NOTES, ""));
    else report.skip(name.replace(NOTES, ""));
  };

  return (line) => {
    take(line);
    previous = line;
  };
};
