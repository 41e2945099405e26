import { countOf, countsIn, END, type Reader } from "../report.ts";
import { Tracebacks } from "./pytest-tracebacks.ts";

const ID = String.raw`([^\s:][^:]{0,300}::[^\s[]+(?:\[.*?\])?)`;
const WORD = "(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)";
const VERBOSE = new RegExp(String.raw`^${ID}(?: <- \S+)?(?: ${WORD}\b| (?!.*\]$)|$)`);
const WORD_FIRST = new RegExp(
  String.raw`^(?:\[gw\d+\] (?:\[.{4}\] )?|SUB)?${WORD}(?:[([].{0,200}?[)\]])? ${ID}(?: - (.*))?$`,
);
/** A subtest's message and parameters come before the id, and may contain anything. */
const SUBTEST = new RegExp(
  String.raw`^SUBFAILED[([].{0,500}?[)\]] (?=[^\s:]+\.py::)${ID}(?: - (.*))?$`,
);
const WORD_ALONE = new RegExp(`^${WORD}(?: \\(.*\\))?$`);
const COUNT = String.raw`\d+(?:/\d+)? [a-z][a-z ]{0,20}(?:, | \(\d+ deselected\))?`;
const SUMMARY = new RegExp(
  String.raw`^(?:=+ )?((?:${COUNT}){1,9}|no tests (?:ran|collected)) in [\d.]+(?:s| seconds)\b`,
);
const SECTIONS = [
  "test session starts",
  "FAILURES",
  "ERRORS",
  "PASSES",
  "XFAILURES",
  "warnings summary",
  "short test summary info",
];

export const pytest: Reader = (report) => {
  const tracebacks = new Tracebacks();
  let section = "";
  let running: string | undefined;
  /** The depth of nested sessions, which the tests of pytest plugins start and print. */
  let nested = 0;
  /** Each failed test with its message from the summary, which pytest cuts to the screen. */
  const failed = new Map<string, string>();
  /** The same for each test's failed subtests. */
  const subtests = new Map<string, string[]>();

  const record = (word: string, id: string, message = "") => {
    if (word === "FAILED" || word === "ERROR") failed.set(id, message);
    else if (word === "PASSED" || word === "XPASS") report.pass(id);
    else report.skip(id);
  };

  const readProgress = (line: string) => {
    const [, id, word] = line.includes("::") ? (VERBOSE.exec(line) ?? []) : [];
    // With -s, what the test prints comes between its id and its result.
    if (id && !/^[A-Z]+ /.test(id)) running = id;
    const result = word ?? WORD_ALONE.exec(line)?.[1];
    if (!result || !running) return;
    record(result, running);
    running = undefined;
  };

  const readResult = (line: string) => {
    const [, parent, error = ""] = SUBTEST.exec(line) ?? [];
    if (parent) {
      if (!subtests.has(parent)) subtests.set(parent, []);
      subtests.get(parent)?.push(error);
      if (!failed.has(parent)) failed.set(parent, "");
      return;
    }
    const [, word, id, message] = WORD_FIRST.exec(line) ?? [];
    if (word && id) record(word, id, message);
  };

  const conclude = () => {
    for (const [id, message] of failed) {
      if (!report.failed.has(id)) report.fail(id, tracebacks.take(id, message, subtests.get(id)));
    }
    if (report.failed.size === 0)
      for (const [title, failure] of tracebacks.left()) report.fail(title, failure);
  };

  return (line) => {
    const banner = /^=+ (.+?) =+$/.exec(line)?.[1];
    const summary = SUMMARY.exec(line)?.[1];
    if (banner === "test session starts" && report.begun) nested++;
    if (nested > 0) nested -= summary ? 1 : 0;
    else if (
      summary &&
      (report.begun || /passed|failed|skipped|deselected|error|tests?\b/.test(summary))
    ) {
      conclude();
      const counts = countsIn(summary);
      const errors = countOf(summary, "error", "errors") - report.loadErrors.length;
      report.end({ ...counts, failed: counts.failed + Math.max(0, errors) });
    } else if (banner && SECTIONS.includes(banner)) {
      report.begin();
      section = banner;
    } else if (line === END) conclude();
    else if (section === "FAILURES" || section === "ERRORS") tracebacks.read(line, report);
    else if (section === "short test summary info" || line.startsWith("[gw")) readResult(line);
    else if (section === "test session starts") readProgress(line);
  };
};
