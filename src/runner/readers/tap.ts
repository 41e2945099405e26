import { Failure, type Reader } from "../report.ts";
import { javascriptCause } from "./javascript.ts";

const FILE = /^(?:\/|[A-Z]:\\).*\.[cm]?[jt]sx?$|^\S*(?:test|spec)\S*\.[cm]?[jt]sx?$/;

export const tap: Reader = (report) => {
  const titles: string[] = [];
  let failure: Failure | undefined;
  let failedName = "";
  let inError = false;
  let lastPass = false;
  let printed = new Failure();
  return (line) => {
    const title = /^( *)# Subtest: (.*)/.exec(line);
    if (title) titles.splice((title[1] ?? "").length / 4, titles.length, title[2] ?? "");
    const point = /^( *)(not )?ok \d+ - (.*?)( # (?:SKIP|TODO).*)?$/.exec(line);
    if (point) {
      const [, indent = "", not, own = "", skip] = point;
      const name = [...titles.slice(0, indent.length / 4), own].join(" > ").replace(/\\([#\\])/g, "$1");
      failure = undefined;
      failedName = name;
      if (FILE.test(name)) not ? report.didNotLoad(printed) : report.begin();
      else if (skip) report.skip(name);
      else if (not) failure = report.fail(name);
      else report.pass(name);
      if (!not) failedName = "";
      lastPass = !not && !skip && !FILE.test(name);
      printed = new Failure();
    } else if (/^# \w*Error\b/.test(line)) printed.explain(line.slice(2));
    else if (/^ +type: 'suite'/.test(line) && lastPass) report.passed.pop();
    else if (/^ +failureType: 'subtestsFailed'/.test(line)) report.failed.delete(failedName);
    else if (/^# duration_ms/.test(line)) {
      report.runner = "node:test";
      report.end(report.named());
    } else if (failure) {
      const field = /^ +(error|code|name|stack): (.*)/.exec(line);
      if (field) inError = field[1] === "error";
      const text = field ? (field[2] ?? "").replace(/^\|-$/, "") : line;
      if (inError) failure.explain(text);
      if (field?.[1] === "code")
        failure.cause = javascriptCause(text.includes("ERR_ASSERTION") ? "ERR_ASSERTION" : failure.why.join(" "));
    }
  };
};
