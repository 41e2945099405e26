import { Parser } from "htmlparser2";
import { Failure } from "../failure.ts";
import { Report } from "../report.ts";

/** The parser slows down when later output looks like tags that are never closed. */
const MAX_DEPTH = 200;
const MAX_TEXT = 8192;
const SUITE = /^testsuites?$/;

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
    const { classname = "", name = "" } = this.test;
    const whole = classname && classname !== name ? `${classname} > ${name}` : name;
    if (!this.result) this.report.pass(whole);
    else if (this.result.tag === "skipped") this.report.skip(whole);
    else {
      const { tag, attributes, text } = this.result;
      const isFile =
        attributes.message === "collection failure" ||
        (classname === name && /\.[cm]?[jt]sx?$/.test(name));
      const failure = failureOf(attributes, text);
      if (tag === "failure") failure.defaultCause = "assertion";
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
  const typed =
    /Error|Exception|Failure$/.test(type) && !message.startsWith(type)
      ? `${type}: ${message}`
      : message;
  const failure = new Failure();
  for (const line of (inner?.[1] ?? (typed || text)).split("\n")) failure.addLine(line);
  return failure;
}
