import { Failure } from "../failure.ts";
import { NO_TESTS, type Reader } from "../report.ts";

const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/;
const NOISE = /^(?:FAIL$|exit status |=== |\s+(?:Error Trace|Test):)/;

/** A test fails whenever one of its subtests does. */
export function parentsOf(tests: string[]): Set<string> {
  return new Set(
    tests.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))),
  );
}

/**
 * One report for each package. The package's name is printed last, and prefixes the names of its
 * tests.
 */
export const go: Reader = (report) => {
  const results = new Map<string, string>();
  const logs = new Map<string, Failure>();
  const panic = new Failure();
  let test = "";
  let verbose = false;
  let ranNothing = false;
  let panicked = false;
  let runningAtPanic: string[] = [];

  const logOf = (name: string) => {
    const log = logs.get(name) ?? Object.assign(new Failure(), { knownCause: "assertion" });
    logs.set(name, log);
    return log;
  };

  /** A test may print the word "panic"; only a dump of goroutines shows that one happened. */
  const failPanickedTests = () => {
    panicked = true;
    for (const name of runningAtPanic) {
      results.set(name, "FAIL");
      logs.set(name, panic);
    }
  };

  const conclude = (status: string, path: string, note: string) => {
    // A pattern that names no package is echoed as it was typed.
    if (status === "FAIL" && /^[./]/.test(path)) return;
    if (
      status.startsWith("?") ||
      note.includes("[no tests to run]") ||
      (ranNothing && status !== "FAIL")
    )
      return report.end(NO_TESTS);
    const failed =
      status === "FAIL" ? [...results.keys()].filter((name) => results.get(name) === "FAIL") : [];
    const parents = parentsOf(failed);
    for (const name of failed) if (!parents.has(name)) report.fail(`${path}.${name}`, logOf(name));
    for (const [name, result] of results) {
      if (result === "PASS") report.pass(`${path}.${name}`);
      if (result === "SKIP") report.skip(`${path}.${name}`);
    }
    if (status === "FAIL" && failed.length === 0) report.didNotLoad(panic);
    report.end(verbose ? report.named() : null);
  };

  return (line) => {
    const [, status, path = "", note = ""] = PACKAGE.exec(line) ?? [];
    if (status) return conclude(status, path, note);
    if (line === "testing: warning: no tests to run") ranNothing = true;
    const running = /^=== (?:RUN|CONT|NAME) +(\S+)/.exec(line)?.[1];
    const [, result, name = ""] = line.includes("--- ")
      ? (/--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/.exec(line) ?? [])
      : [];
    if (running) {
      report.begin();
      [test, verbose] = [running, true];
    } else if (result) {
      // With -count, a test that failed once has failed.
      if (results.get(name) !== "FAIL") results.set(name, result);
      // With -json, a subtest that panicked is followed by its parents, and then by the panic.
      const isUnexplained = results.get(test) === "FAIL" && !logs.get(test)?.lines.length;
      if (!isUnexplained || !test.startsWith(`${name}/`)) test = name;
    } else if (panicked) return;
    else if (/^(?:panic|fatal error): /.test(line)) {
      panic.restart();
      panic.addLine(line);
      runningAtPanic = test && (line.includes(" [recovered") || !results.has(test)) ? [test] : [];
    } else if (line === "\trunning tests:") runningAtPanic = [];
    else if (panic.lines.length > 0 && /^\t\t\S+ \(\d\w*s\)$/.test(line))
      runningAtPanic.push(line.trim().replace(/ .*/, ""));
    else if (/^goroutine \d+ /.test(line) && panic.lines.length > 0) failPanickedTests();
    else if (test && !NOISE.test(line)) logOf(test).addLine(line);
  };
};
