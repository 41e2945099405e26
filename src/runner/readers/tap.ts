import { Failure } from "../failure.ts";
import type { Reader } from "../report.ts";

const POINT = /^( *)(not )?ok\b(?: (\d+))?(?: -)?(?: (.*))?$/;

/**
 * The Test Anything Protocol, as printed by tape, bats and many reporters. A run is complete when
 * it has as many results as its plan announced.
 */
export const tap: Reader = (report) => {
  let plan: number | undefined;
  let points = 0;
  let lastIndent = 0;
  let failure: Failure | undefined;

  const record = (indent: number, ok: boolean, text: string) => {
    const [description = "", directive = ""] = ` ${text}`.split(/ # (?=skip|todo|time=)/i);
    const name = description.trim().replace(/\\([#\\])/g, "$1") || `test ${points}`;
    const isParent = text.endsWith("{") || indent < lastIndent;
    lastIndent = indent;
    failure = undefined;
    if (isParent) return;
    if (/^(?:skip|todo)/i.test(directive)) report.skip(name);
    else if (ok) report.pass(name);
    else failure = report.fail(name, Object.assign(new Failure(), { defaultCause: "assertion" }));
  };

  const explain = (current: Failure, line: string) => {
    const text = line
      .replace(/^#/, "")
      .trim()
      .replace(/^(?:name|message): "(.*)"$/, "$1");
    if (text.startsWith("stack:") || text === "...") failure = undefined;
    else if (/^\w+Error\b/.test(text)) {
      current.restart();
      current.addLine(text);
    } else if (!/^(?:---|error:|at: .*)$/.test(text)) current.addLine(text);
  };

  return (line) => {
    const [point, indent = "", not, number, text = ""] = POINT.exec(line) ?? [];
    const planned = /^1\.\.(\d+)(?: #.*)?$/.exec(line)?.[1];
    if (point && (number || report.begun)) {
      if (!indent) points++;
      record(indent.length, !not, text);
    } else if (planned) {
      plan = Number(planned);
      if (points === 0) report.begin();
    } else if (/^(?:[\s#}]|$)/.test(line)) failure && explain(failure, line);
    else if (plan === points) report.end(report.named());
    else if (/^TAP version \d+$/.test(line)) report.begin();
  };
};
