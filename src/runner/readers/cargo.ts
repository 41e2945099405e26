import { type Cause, Failure } from "../failure.ts";
import { anyOf } from "../patterns.ts";
import { countsIn, type Reader } from "../report.ts";

export const PANIC = /^thread '(.+?)'(?: \(\d+\))? panicked at (.*)/;
/** Panic messages of Rust and its standard library. `expect` adds the error after a colon. */
const CRASH = anyOf([
  /^(?:called `|index out of bounds|attempt to |not (?:yet )?implemented|internal error)/,
  /^(?:range (?:start|end)|byte index|slice index|explicit panic)/,
  /: [A-Z]\w+(?: \{|\(|$)/,
]);

/** One report for each target: the library, each file of tests, and the doctests. */
export const cargo: Reader = (report) => {
  const failures = new Map<string, Failure>();
  let running: string | undefined;
  let section: string | undefined;
  let failure: Failure | undefined;
  let place: string | undefined;
  let listing = false;

  const restart = (name: string) => {
    failure = new Failure();
    failures.set(name, failure);
    return failure;
  };

  const explain = (line: string) => {
    const [, thread, at] = PANIC.exec(line) ?? [];
    if (thread) {
      restart(section ?? thread);
      place = at;
    } else if (
      section &&
      /^(?:note: test did not panic|Error: |error(?:\[E\d+\])?: (?!aborting))/.test(line)
    ) {
      restart(section).addLine(line);
      if (failure)
        failure.knownCause = line.startsWith("note")
          ? "assertion"
          : line.startsWith("error")
            ? "missing"
            : "crash";
    } else if (/^(?:note: run with|stack backtrace:|FAILED$|$)/.test(line)) failure = undefined;
    else if (failure) {
      if (place) failure.knownCause = causeOf(line, place);
      place = undefined;
      failure.addLine(line);
    }
    const wrongPanic =
      line.startsWith("note: panic did not contain") && section && failures.get(section);
    if (wrongPanic) wrongPanic.knownCause = "assertion";
  };

  return (line) => {
    if (/^running \d+ tests?$/.test(line)) return report.begin();
    if (!report.begun) return;
    if (/^test result: (?:ok|FAILED)\. /.test(line)) return report.end(countsIn(line));
    const [, test, rest] = /^test (.+?) \.\.\.(?: (.*))?$/.exec(line) ?? [];
    running = test ?? running;
    if (running && (rest ?? line) === "ok") report.pass(nameOf(running));
    if (test && rest?.startsWith("ignored")) report.skip(nameOf(test));
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (heading || line === "failures:")
      [section, failure, listing] = [heading, undefined, !heading];
    else if (listing && line.startsWith("    ")) {
      const listed = report.fail(nameOf(line.trim()), failures.get(line.trim()));
      if (line.includes(" (line ") && listed.knownCause !== "missing")
        listed.knownCause = "assertion";
    } else explain(line);
  };
};

/** A doctest's name includes its line number, which changes with every edit above it. */
function nameOf(test: string): string {
  return test.replace(/ \(line \d+\).*| - should panic$/, "");
}

/**
 * `assert!` with a custom message prints only that message, so any unfamiliar panic in a test file
 * counts as an assertion.
 */
export function causeOf(message: string, place: string): Cause {
  if (/^\/rustc\/|[\\/]library[\\/](?:core|std|alloc)[\\/]/.test(place)) return "crash";
  if (/^(?:snapshot )?assertion\b/.test(message)) return "assertion";
  return !CRASH.test(message) && /(?:^|[\\/_])tests?(?:[\\/]|\.rs)/.test(place)
    ? "assertion"
    : "crash";
}
