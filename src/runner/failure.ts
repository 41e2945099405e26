import type { FailedTest } from "../model/run.ts";
import { anyOf } from "./patterns.ts";

export type Cause = FailedTest["cause"];

const MAX_LINES = 10;
const MAX_FRAME = 500;
const STACK_FRAME = /^(?:at \S|❯ |>? ?\d+ ?\|(?: |$))/;

/** The patterns are tried on the first line of an error, such as "TypeError: add is not a function". */
const ASSERTION = anyOf([
  /^[\w.$]*(?:Assert|ComparisonFailure|MultipleFailures|TestingLibraryElement|DocTestFailure|mockito\.exceptions\.verification\.)/,
  /^(?:Error: )?(?:expect[.(]|expected |assert\b|Snapshot .* mismatched|Obsolete snapshot|plan expected \d)/,
  /^Failed: (?!Timeout)/,
]);
export const MISSING = anyOf([
  /is not (?:a function|a constructor|defined)\b|is not defined on the object|Cannot find (?:module|package)/,
  /does not provide an export named|Failed to (?:load url|resolve import)|does not exist in the provided object/,
  /^(?:ImportError|ModuleNotFoundError|NameError)\b|^fixture '.*' not found/,
  /^AttributeError(?!: '(?:NoneType|bool|int|float|str|list|tuple|dict)')/,
  /unexpected keyword argument|takes no arguments|positional arguments? but \d+ (?:was|were) given/,
  /^java\.lang\.(?:NoSuch(?:Method|Field)|NoClassDefFound|ClassNotFound|Error: Unresolved compilation)/,
]);
/** Thrown by a test's own line, these say that the code gave it nothing: as a rule, an export that is not there yet. */
const NOTHING_THERE =
  /^TypeError: (?:Cannot (?:read propert|destructure|convert undefined)|.* is not iterable|'NoneType')|^AttributeError: 'NoneType'|^KeyError\b/;
const PLACE = /[^\s("']+\.(?:[cm]?[jt]sx?|py)(?=:\d|", line \d)/;
const TEST_FILE =
  /(?:^|[\\/])(?:(?:tests?|__tests__)[\\/][^\\/]+|test[-_][^\\/]+|[^\\/]+[-._](?:test|spec)\.\w+)$/;
const EXCEPTION = /^[\w.$]*(?:Error|Exception)\b/;
/** An assertion about what was thrown, which also fails when the function is simply not there. */
const ABOUT_A_THROW =
  /toThrow|to (?:not )?throw|\.resolves\.|promise rejected|The error is expected|unwanted (?:exception|rejection)|Comparison \{/;

/** A test that failed, or a file that did not load, with the lines of its error. */
export class Failure {
  lines: string[] = [];
  /** Set by a reader that knows better than the error's text. */
  known: Cause | undefined;
  /** The cause when the text names no error. */
  otherwise: Cause = "crash";
  /** The file of the innermost frame. */
  private place: string | undefined;
  private inStack = false;

  /** Takes the next line of the error, up to its stack trace. */
  explain(line: string): void {
    const text = line.trim();
    this.inStack ||= this.lines.length > 0 && STACK_FRAME.test(text);
    if (this.inStack && this.place === undefined && /^(?:at|❯) /.test(text))
      this.passesThrough(text);
    if (text && !this.inStack && this.lines.length < MAX_LINES) this.lines.push(text);
  }

  /** Takes a line that may be a stack frame, further in than any before it. */
  passesThrough(frame: string): void {
    this.place = PLACE.exec(frame.slice(0, MAX_FRAME))?.[0] ?? this.place;
  }

  /** Forgets the error so far: of chained exceptions, the last is the one that failed the test. */
  restart(): void {
    this.lines = [];
    this.inStack = false;
  }

  /** A custom matcher throws a plain Error, so only the line that threw shows that it was an assertion. */
  thrownAt(source: string): void {
    const plain =
      !/^\w+Error\b|^thrown:|timed out/.test(this.lines[0] ?? "") && this.cause === "crash";
    if (plain && /\bexpect[.(]/.test(source) && !/\bthrow |new Error/.test(source))
      this.known = "assertion";
  }

  get cause(): Cause {
    const [error = ""] = this.lines;
    if (this.known) return this.known;
    if (NOTHING_THERE.test(error) && TEST_FILE.test(this.place ?? "")) return "missing";
    if (!ASSERTION.test(error))
      return MISSING.test(error) ? "missing" : EXCEPTION.test(error) ? "crash" : this.otherwise;
    const text = this.lines.join("\n");
    return ABOUT_A_THROW.test(text) && MISSING.test(text) ? "missing" : "assertion";
  }
}
