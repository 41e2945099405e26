import type { FailedTest } from "../model/run.ts";
import { anyOf } from "./patterns.ts";

export type Cause = FailedTest["cause"];

const MAX_LINES = 10;
const MAX_FRAME = 500;
const STACK_FRAME = /^(?:at \S|❯ |>? ?\d+ ?\|(?: |$))/;

/** These patterns are matched against the first line of an error. */
const ASSERTION = anyOf([
  /^[\w.$]*(?:Assert|ComparisonFailure|MultipleFailures|TestingLibraryElement|DocTestFailure)/,
  /^[\w.$]*mockito\.exceptions\.verification\./,
  /^(?:Error: )?(?:expect[.(]|expected |assert\b|Snapshot .* mismatched|Obsolete snapshot)/,
  /^(?:Error: )?plan expected \d/,
  /^Failed: (?!Timeout)/,
  /^(?:RSpec::(?:Expectations::|Mocks::MockExpectation)|Minitest::Assertion|MockExpectationError)/,
  /^PHPUnit\\Framework\\(?:Expectation|Assertion)Failed|^org\.spockframework\.|^Xunit\.Sdk\./,
  /^Failed asserting that |^Expected exception |^\[[\w:, ]+\] exception expected/,
]);
export const MISSING = anyOf([
  /is not (?:a function|a constructor|defined)\b|is not defined on the object/,
  /Cannot find (?:module|package)/,
  /does not provide an export named|Failed to (?:load url|resolve import)/,
  /does not exist in the provided object/,
  /^(?:ImportError|ModuleNotFoundError|NameError)\b|^fixture '.*' not found/,
  /^AttributeError(?!: '(?:NoneType|bool|int|float|str|list|tuple|dict)')/,
  /unexpected keyword argument|takes no arguments|positional arguments? but \d+ (?:was|were) given/,
  /^java\.lang\.(?:NoSuch(?:Method|Field)|NoClassDefFound|ClassNotFound)/,
  /^java\.lang\.Error: Unresolved compilation/,
  /NoMethodError: undefined method .* for (?!nil\b)|\buninitialized constant |^LoadError\b/,
  /^ArgumentError: (?:wrong number of arguments|unknown keyword)|UndefinedFunctionError/,
  /Call to undefined (?:method|function) |\b(?:Class|Interface) "\S+" not found/,
  /Export named '.*' not found in module/,
]);
/**
 * When a test's own line throws one of these, the code gave it no value. Usually an export does not
 * exist yet.
 */
const ABSENT_VALUE = anyOf([
  /^TypeError: (?:Cannot (?:read propert|destructure|convert undefined)|.* is not iterable)/,
  /^TypeError: 'NoneType'/,
  /^AttributeError: 'NoneType'|^KeyError\b/,
]);
const FILE_IN_FRAME = /[^\s("']+\.(?:[cm]?[jt]sx?|py)(?=:\d|", line \d)/;
const TEST_FILE =
  /(?:^|[\\/])(?:(?:tests?|__tests__)[\\/][^\\/]+|test[-_][^\\/]+|[^\\/]+[-._](?:test|spec)\.\w+)$/;
const EXCEPTION = /^[\w.$:\\]*(?:Error|Exception)\b/;
/** An assertion about what is thrown also fails when the function does not exist. */
const ABOUT_A_THROW = anyOf([
  /toThrow|to (?:not )?throw|\.resolves\.|promise rejected|The error is expected/,
  /unwanted (?:exception|rejection)|Comparison \{/,
  /^expected .*, got #<|exception expected|that exception of type|^Expected exception /,
]);

/** A test that failed, or a file that did not load, with the lines of its error. */
export class Failure {
  lines: string[] = [];
  /** Set by a reader that can tell the cause from more than the error's text. */
  knownCause: Cause | undefined;
  /** The cause when the text names no error. */
  defaultCause: Cause = "crash";
  /** The file of the innermost frame. */
  private innermostFile: string | undefined;
  private inStack = false;

  /** Adds the next line of the error. Lines of the stack trace are not kept. */
  addLine(line: string): void {
    const text = line.trim();
    this.inStack ||= this.lines.length > 0 && STACK_FRAME.test(text);
    if (this.inStack && this.innermostFile === undefined && /^(?:at|❯) /.test(text))
      this.addFrame(text);
    if (text && !this.inStack && this.lines.length < MAX_LINES) this.lines.push(text);
  }

  /** Adds a line that may be a stack frame. Frames must come outermost first. */
  addFrame(frame: string): void {
    this.innermostFile = FILE_IN_FRAME.exec(frame.slice(0, MAX_FRAME))?.[0] ?? this.innermostFile;
  }

  /** Forgets the error so far: of chained exceptions, the last is the one that failed the test. */
  restart(): void {
    this.lines = [];
    this.inStack = false;
  }

  /**
   * A custom matcher throws a plain Error, so only the source line that threw shows that an
   * assertion failed.
   */
  thrownAt(source: string): void {
    const plain =
      !/^\w+Error\b|^thrown:|timed out/.test(this.lines[0] ?? "") && this.cause === "crash";
    if (plain && /\bexpect[.(]/.test(source) && !/\bthrow |new Error/.test(source))
      this.knownCause = "assertion";
  }

  get cause(): Cause {
    const [error = ""] = this.lines;
    if (this.knownCause) return this.knownCause;
    if (ABSENT_VALUE.test(error) && TEST_FILE.test(this.innermostFile ?? "")) return "missing";
    if (!ASSERTION.test(error))
      return MISSING.test(error) ? "missing" : EXCEPTION.test(error) ? "crash" : this.defaultCause;
    const text = this.lines.join("\n");
    return ABOUT_A_THROW.test(text) && MISSING.test(text) ? "missing" : "assertion";
  }
}
