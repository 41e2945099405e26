import { Failure } from "../failure.ts";
import type { Reader } from "../report.ts";

const TEST = /^(\w+) \(([\w.<>]+)\)/;
const RESULT = /(?:^|\.\.\. )(ok|skipped .*|expected failure|FAIL|ERROR)$/;

export const unittest: Reader = (report) => {
  let previous = "";
  let running: string | undefined;
  let failure: Failure | undefined;
  let inTraceback = false;
  /**
   * An import that failed. If its traceback enters none of the project's files, the name on the
   * command line was wrong.
   */
  let unloaded: Failure | undefined;
  let notTests = 0;
  let ran: number | undefined;

  const open = (kind: string, heading: string) => {
    report.begin();
    failure = new Failure();
    unloaded = undefined;
    if (kind === "FAIL") failure.knownCause = "assertion";
    if (heading.includes("unittest.loader._FailedTest")) {
      notTests++;
      unloaded = failure;
    } else if (/^(?:setUp|tearDown)(?:Class|Module) /.test(heading)) report.didNotLoad(failure);
    else report.fail(nameOf(heading) ?? heading, failure);
  };

  const explain = (current: Failure, line: string) => {
    if (line.startsWith("Traceback (most")) inTraceback = true;
    else if (inTraceback && /^\S/.test(line)) {
      inTraceback = false;
      current.restart();
    }
    if (unloaded && /^ {2}File "(?!.*unittest.loader\.py)/.test(line)) {
      report.didNotLoad(unloaded);
      unloaded = undefined;
    }
    if (inTraceback && line.startsWith("  File ")) current.addFrame(line);
    if (!inTraceback && !/^-{70}$/.test(line)) current.addLine(line);
  };

  const conclude = (total: number, verdict: string) => {
    const tally = (word: string) => Number(new RegExp(`${word}=(\\d+)`).exec(verdict)?.[1] ?? 0);
    const skipped = tally("skipped") + tally("expected failures");
    const failed = report.failed.size + tally("unexpected successes");
    report.end({ passed: Math.max(0, total - notTests - failed - skipped), failed, skipped });
  };

  return (line) => {
    const heading = /^={70}$/.test(previous) && /^(FAIL|ERROR): (.*)/.exec(line);
    const total = /^Ran (\d+) tests? in [\d.]+s$/.exec(line);
    previous = line;
    if (heading) open(heading[1] ?? "", heading[2] ?? "");
    else if (total) [ran, failure] = [Number(total[1]), undefined];
    else if (ran !== undefined && /^(?:OK|FAILED|NO TESTS RAN)\b/.test(line)) conclude(ran, line);
    else if (/^={70}$/.test(line)) failure = undefined;
    else if (failure) explain(failure, line);
    else {
      running = nameOf(line) ?? running;
      const result = running && RESULT.exec(line)?.[1];
      if (!running || !result) return;
      if (result === "ok") report.pass(running);
      else if (/^[a-z]/.test(result)) report.skip(running);
      running = undefined;
    }
  };
};

/** Python 3.11 and later repeat the method's name in the brackets. */
function nameOf(line: string): string | undefined {
  const [, method, path] = TEST.exec(line) ?? [];
  return path && (path.endsWith(`.${method}`) ? path : `${path}.${method}`);
}
