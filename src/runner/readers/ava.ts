import type { Failure } from "../failure.ts";
import { NO_TESTS, type Reader } from "../report.ts";

const RESULT = /^ {2}([✔√](?: \[expected fail\])?|[✘×] \[fail\]:|✖|- \[(?:skip|todo)\]) (.*)/;
const COUNT = /^ {2}\d+ (?:tests? (?:passed|failed|skipped|todo)|hooks? failed|uncaught|known)/;
const THROWN = /^ {2}(?:Error thrown in test|Rejected promise returned by test)\b/;
const NO_ASSERTION =
  /^ {2}(?:Error: )?(?:Test finished without running any|Promise returned by test never)/;
const SOURCE = /^ +\d+:(?: |$)|^ {2}\S+:\d+$|^ {2}› /;

/** AVA lists the results, then explains each failure under its title, and then counts. */
export const ava: Reader = (report) => {
  /** A failed test's line, in which the title is followed by a message. */
  const failedLines: string[] = [];
  let isListing = true;
  let failure: Failure | undefined;
  let blankLines = 0;

  const list = (line: string) => {
    const [, mark = "", text = ""] = RESULT.exec(line) ?? [];
    if (/^[✔√]/.test(mark)) report.pass(nameOf(text.replace(/ \([\d.]+m?s\)$/, "")));
    else if (/^[✘×✖]/.test(mark)) failedLines.push(text);
    else if (mark) report.skip(nameOf(text));
    else if (line.startsWith("  Uncaught exception in ")) failure = report.didNotLoad();
    else if (line === "  ─") [isListing, failure, blankLines] = [false, undefined, 2];
    else failure?.addLine(line);
  };

  const explain = (line: string) => {
    const title = line.trim();
    const isTitle = (failed: string) => `${failed} `.startsWith(`${title} `);
    if (title && blankLines >= 3 && failedLines.some(isTitle)) {
      const isHook = /(?:^|› )(?:before|after)(?:Each|\.always)? hook\b/.test(title);
      failure = isHook ? report.didNotLoad() : report.fail(nameOf(title));
      failure.knownCause = isHook ? undefined : "assertion";
    } else if (failure && (THROWN.test(line) || NO_ASSERTION.test(line))) {
      failure.knownCause = undefined;
    } else if (failure && !failure.knownCause && /^ {2}\w*Error\b.*: /.test(line)) {
      failure.restart();
      failure.addLine(line);
    } else if (!SOURCE.test(line)) failure?.addLine(line);
    blankLines = title ? 0 : blankLines + 1;
  };

  return (line) => {
    if (/^ {2}✘ Couldn’t find any (?:matching tests|files)/.test(line)) return report.end(NO_TESTS);
    if (isListing) list(line);
    else if (COUNT.test(line)) report.end(report.named());
    else explain(line);
  };
};

function nameOf(title: string): string {
  return title.replaceAll(" › ", " > ");
}
