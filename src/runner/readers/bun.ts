import { Failure } from "../failure.ts";
import { countOf, NO_TESTS, type Reader } from "../report.ts";

const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const RESULT = /^(\((?:pass|fail|skip|todo)\)|[✓✗»✎]) (.*?)(?: \[[\d.]+m?s\])?$/;
const NOTHING_TO_RUN = /^error: (?:regex .* matched )?0 test|^No tests found!/;

/** Bun prints a test's error first, and then its name. */
export const bun: Reader = (report) => {
  let file = "";
  let failure: Failure | undefined;
  let isLoadError = false;
  /** What follows the last result: the failures once more, and the counts. */
  let summary: string | undefined;

  const record = (mark: string, title: string) => {
    const name = `${file} > ${title}`;
    if (mark === "(pass)" || mark === "✓") report.pass(name);
    else if (mark !== "(fail)" && mark !== "✗") report.skip(name);
    else if (title.endsWith("(unnamed)")) report.didNotLoad(failure);
    else report.fail(name, failure);
    failure = undefined;
  };

  const explain = (line: string) => {
    if (line === "# Unhandled error between tests") isLoadError = true;
    if (/^(?:error|\w*Error): /.test(line)) {
      failure = isLoadError ? report.didNotLoad() : new Failure();
      isLoadError = false;
    }
    // A custom message takes the place of the matcher's name.
    if (failure?.cause === "crash" && /^Received: /.test(line)) failure.knownCause = "assertion";
    if (!line.startsWith("---")) failure?.addLine(line.replace(/^error: /, "Error: "));
  };

  return (line) => {
    if (/^bun test v\d/.test(line)) return report.begin();
    if (!report.begun) return;
    if (NOTHING_TO_RUN.test(line)) return report.end(NO_TESTS);
    if (/^\d+ tests? (?:skipped|todo|failed):$|^ \d+ pass$/.test(line)) summary ??= "";
    if (summary === undefined) {
      const [, mark, title = ""] = RESULT.exec(line) ?? [];
      const path = FILE.exec(line)?.[1];
      if (mark) record(mark, title);
      else if (path) [file, failure] = [path, undefined];
      else explain(line);
    } else if (/^ \d+ [a-z]+$/.test(line)) summary += line;
    else if (/^Ran \d+ tests? across /.test(line)) {
      const skipped = countOf(summary, "skip", "todo");
      report.end({ passed: countOf(summary, "pass"), failed: report.failed.size, skipped });
    }
  };
};
