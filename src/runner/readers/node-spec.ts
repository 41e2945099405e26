import { Failure } from "../failure.ts";
import type { Reader } from "../report.ts";
import { inheritParentError, NodeResults } from "./node-results.ts";

/** What a test prints without a line feed ends up in front of the next result. */
const RESULT = /^(?:[^▶✔✖﹣⚠]*[^▶✔✖﹣⚠ ])?( *)([▶✔✖﹣⚠]) (.*?)(?:( \([\d.]+ms\))( # .*)?)?$/;

/** A failed result in the tree. Its error comes after the summary, under the same line. */
interface Listed {
  name: string;
  failure: Failure;
  children: Failure[];
}

/** node:test's spec reporter, its default from Node 23. */
export const nodeSpec: Reader = (report) => {
  const results = new NodeResults(report);
  const listed = new Map<string, Listed[]>();
  const failedAt: Failure[][] = [];
  const passedParents: string[] = [];
  let previous = "";
  let current: Listed | undefined;

  const record = (line: string, depth: number, mark: string, title: string) => {
    const name = results.nameOf(title, depth);
    const isParent = results.titles.splice(depth)[0] === title;
    const children = failedAt.splice(depth + 1).flat();
    if (mark !== "✔" && mark !== "✖") return report.skip(name);
    if (depth === 0 && !isParent && results.isFile(title, mark === "✔")) return;
    if (mark === "✔") return isParent ? passedParents.push(name) : report.pass(name);
    const failure = new Failure();
    failedAt[depth] ??= [];
    for (const each of [failure, ...children]) failedAt[depth].push(each);
    const same = listed.get(line) ?? [];
    same.push({ name, failure, children });
    listed.set(line, same);
  };

  const readResult = ([
    ,
    indent = "",
    mark = "",
    title = "",
    duration = "",
    directive,
  ]: RegExpExecArray) => {
    const depth = Math.floor(indent.length / 2);
    if (duration.includes(".")) report.begin();
    // Programs under test print these marks too. Only a cancelled subtest has no duration.
    const cancelled = mark === "✖" && depth > 0 && depth === results.titles.length;
    if (duration || cancelled)
      record(`${mark} ${title}${duration}`, depth, directive ? "﹣" : mark, title);
    else if (mark === "▶") results.titles.splice(depth, results.titles.length, title);
  };

  /** When a title has several lines, the first has the mark and the last has the duration. */
  let firstLine = "";
  const joined = (line: string) => {
    const duration = line.endsWith("ms)") ? (/ \([\d.]+ms\)$/.exec(line)?.[0] ?? "") : "";
    const marked = /^ *[✔✖] /.test(line);
    const whole = duration && firstLine && !/[✔✖]/.test(line) ? firstLine + duration : line;
    if (marked || duration) firstLine = duration ? "" : line;
    return whole;
  };

  report.afterSummary = (printed) => {
    const line = joined(printed);
    if (line.startsWith(" ")) return current?.failure.addLine(line.replace(/^ {2}'(.*)'$/, "$1"));
    if (line === "") return;
    if (current) inheritParentError(current.children, current.failure);
    current = listed.get(line)?.shift();
    if (!current || current.children.length > 0) return;
    // No count includes a suite that threw while it declared its tests.
    if (report.counts?.failed === 0) report.didNotLoad(current.failure);
    else report.fail(current.name, current.failure);
  };

  return (printed) => {
    const line = joined(printed);
    const result = !previous.startsWith("test at ") && /[▶✔✖﹣⚠]/.test(line) && RESULT.exec(line);
    previous = line;
    if (result) readResult(result);
    else if (!line.startsWith("ℹ ")) results.printed(line);
    // A suite and a test with subtests look alike, but only a test is counted as a pass.
    else if ((results.summary(line.slice(2)) ?? 0) > report.passed.length)
      for (const name of passedParents) report.pass(name);
  };
};
