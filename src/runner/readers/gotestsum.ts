import type { Failure } from "../failure.ts";
import { countOf, type Reader } from "../report.ts";
import { parentsOf } from "./go.ts";

const FAILED = /^=== FAIL: (\S+) (\S*)(?: \(re-run \d+\))? \((?:[\d.]+s|unknown)\)$/;
const DONE = /^DONE (\d+ runs, )?\d+ tests?\b.* in \S+s$/;

/** Whatever its format, gotestsum ends with each failure and the counts. */
export const gotestsum: Reader = (report) => {
  let failure: Failure | undefined;

  const conclude = (line: string, wasRerun: boolean) => {
    const [all, failed, skipped] = [
      countOf(line, "test", "tests"),
      countOf(line, "failure", "failures"),
      countOf(line, "skipped"),
    ];
    const passed = all - skipped - Math.min(failed, report.failed.size);
    // A subtest's panic may be printed under its parent.
    for (const parent of parentsOf([...report.failed.keys()])) {
      if (report.failed.get(parent)?.cause === "crash") {
        for (const [name, own] of report.failed)
          if (name.startsWith(`${parent}/`) && own.lines.length === 0) own.knownCause = "crash";
      }
      report.failed.delete(parent);
    }
    // With --rerun-fails, the summary does not say which tests passed in the end.
    if (wasRerun) report.failed.clear();
    report.end(wasRerun ? null : { passed, failed: report.failed.size, skipped });
  };

  return (line) => {
    const done = DONE.exec(line);
    const [, path, test] = FAILED.exec(line) ?? [];
    if (done) conclude(line, done[1] !== undefined);
    else if (line === "=== Failed") report.begin();
    else if (line === "=== Errors") failure = report.didNotLoad();
    else if (path && !test) failure = report.didNotLoad();
    else if (path) {
      failure = report.fail(`${path === "." ? "(root)" : path}.${test}`);
      failure.knownCause = "assertion";
    } else if (failure && /^goroutine \d+ /.test(line)) {
      [failure.knownCause, failure] = ["crash", undefined];
    } else failure?.addLine(line);
  };
};
