import { Parser } from "htmlparser2";
import { Failure } from "../failure.ts";
import { Lines } from "../lines.ts";
import { Report } from "../report.ts";

/** The parser slows down when later output looks like tags that are never closed. */
const MAX_DEPTH = 200;
const MAX_TEXT = 8192;
const SUITE = /^testsuites?$/;
/** The messages and names under which runners report a file or a class that did not load. */
const LOAD_FAILURE = /^(?:collection failure|\(unhandled error\)|initializationError)$/;

const PANIC = /^goroutine \d+ \[|^thread .* panicked at .*\n(?!assertion\b)/m;

type Attributes = Record<string, string>;

/** JUnit XML. It is often one long line, so it is read from the text, not from lines. */
export class JUnit {
  readonly reports: Report[] = [];
  private report = new Report("junit");
  private depth = 0;
  private suites = 0;
  private test: Attributes = {};
  private result: { tag: string; attributes: Attributes; text: string; open: boolean } | undefined;
  private readonly parser = new Parser(
    {
      onopentag: (tag, attributes) => this.open(tag, attributes),
      ontext: (text) => {
        if (this.result?.open)
          this.result.text += text.slice(0, MAX_TEXT - this.result.text.length);
      },
      onclosetag: (tag) => this.close(tag),
    },
    { xmlMode: true },
  );

  write(text: string): void {
    if (this.depth < MAX_DEPTH) this.parser.write(text);
  }

  /** Whether the text so far ends inside a report. */
  get isCutOff(): boolean {
    return this.suites > 0;
  }

  private open(tag: string, attributes: Attributes): void {
    if (++this.depth >= MAX_DEPTH) this.parser.pause();
    if (SUITE.test(tag)) this.suites++;
    if (tag === "testcase") [this.test, this.result] = [attributes, undefined];
    if (/^(?:failure|error|skipped)$/.test(tag))
      this.result ??= { tag, attributes, text: "", open: true };
  }

  private close(tag: string): void {
    this.depth--;
    if (this.result) this.result.open = false;
    if (tag === "testcase") this.record();
    if (!SUITE.test(tag) || --this.suites > 0) return;
    this.report.end(this.report.named());
    this.reports.push(this.report);
    this.report = new Report("junit");
  }

  private record(): void {
    const { classname = "", name = "", status = "" } = this.test;
    const whole = classname && classname !== name ? `${classname} > ${name}` : name;
    const { result } = this;
    if (result ? result.tag === "skipped" : /^(?:notrun|disabled|skipped)$/.test(status)) {
      this.report.skip(whole);
    } else if (!result || result.attributes.type?.endsWith("RiskyTestError")) {
      // PHPUnit 9 passes a test that has no assertion, but reports it as an error.
      this.report.pass(whole);
    } else {
      const { tag, attributes, text } = result;
      const isFile =
        [attributes.message ?? "", name].some((one) => LOAD_FAILURE.test(one)) ||
        /^FAIL\t\S+ \[(?:build|setup) failed\]/m.test(text) ||
        (classname === name && /\.[cm]?[jt]sx?$/.test(name));
      const failure = failureOf(attributes, text);
      // Many runners call every error a failure, and only its class or its text tells them apart.
      const isThrown = /\w(?:\.|::)[A-Z]/.test(attributes.type ?? "") || PANIC.test(text);
      // Go prints a subtest's panic under its parent, which leaves the subtest with no message.
      const isSilent = failure.lines.length === 0 && text.includes("--- FAIL");
      if (tag === "failure" && !isThrown && !isSilent) failure.defaultCause = "assertion";
      if (isFile) this.report.didNotLoad(failure);
      else this.report.fail(whole, failure);
    }
  }
}

function failureOf({ type = "", message = "" }: Attributes, text: string): Failure {
  // node:test wraps the real error, and pytest names none when collection fails.
  const inner =
    /^ {2}cause: (.*)/m.exec(text) ??
    (message === "collection failure" ? /^E {3}(\w.*)/m.exec(text) : null);
  // PHPUnit starts the text with the test's name, and Go with its progress.
  const said =
    message && message !== "Failed"
      ? message.trim()
      : text.replace(/^\S+::\w+(?: with data set .*)?\n|^ *(?:===|---) [A-Z]+\b.*\n/gm, "").trim();
  const isTyped = /Error|Exception|Failure$|::/.test(type) && !said.startsWith(type);
  const failure = new Failure();
  const lines = new Lines((line) => failure.addLine(line));
  lines.write(inner?.[1] ?? (isTyped ? `${type}: ${said}` : said));
  lines.end();
  return failure;
}
