import type { Failure } from "../failure.ts";
import { countsIn, NO_TESTS, type Reader } from "../report.ts";

const FILE =
  /^ ?(?:PASS|FAIL) (?:.* )?(\S+\.[cm]?[jt]sx?)(?: \([\d.]+ m?s.*\)| \(\d+ MB heap size\))?$/;
const RESULT = /^([✓√✕×]|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$/;
/** The second form is for `--onlyChanged` and `--changedSince`. */
const NOTHING_TO_RUN = /^No tests found(?:, exiting with code \d| related to files changed since )/;

export const jest: Reader = (report) => {
  let file = "";
  /** The open suites, while the list of a file's tests lasts. */
  let titles: string[] | undefined;
  let failure: Failure | undefined;
  let summed = false;

  const list = (open: string[], line: string) => {
    const text = line.trimStart();
    open.splice(Math.max(0, (line.length - text.length) / 2 - 1));
    const [, mark, title = ""] = RESULT.exec(text) ?? [];
    const name = [file, ...open, title].join(" > ");
    if (!mark) open.push(text);
    else if (mark === "✓" || mark === "√") report.pass(name);
    else if (mark.length > 1) report.skip(name);
  };

  const explain = (current: Failure, line: string) => {
    if (line.includes("Your test suite must contain at least one test")) report.loadErrors.pop();
    // A syntax error comes after a page of general advice.
    if (/^ {4}SyntaxError: /.test(line)) current.restart();
    if (/^ {4}> +\d+ \|/.test(line)) current.thrownAt(line);
    current.addLine(line);
  };

  return (line) => {
    if (NOTHING_TO_RUN.test(line)) return report.end(NO_TESTS);
    if (summed && line.startsWith("Tests: ")) return report.end(countsIn(line));
    summed = line.startsWith("Test Suites: ");
    const path = FILE.exec(line)?.[1];
    if (path) {
      report.begin();
      [file, titles, failure] = [path, [], undefined];
    } else if (file && line.startsWith("  ● ")) {
      const title = line.slice(4).replaceAll(" › ", " > ");
      titles = undefined;
      if (title === "Test suite failed to run") failure = report.didNotLoad();
      else
        failure = /^(?:Console$|Cannot log after tests are done|process\.exit called)/.test(title)
          ? undefined
          : report.fail(`${file} > ${title}`);
    } else if (titles && line.startsWith("  ")) list(titles, line);
    else {
      titles = undefined;
      if (failure && line.startsWith("    ")) explain(failure, line);
      else if (line) failure = undefined;
    }
  };
};
