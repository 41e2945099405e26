import type { Failure } from "../failure.ts";
import { NO_TESTS, type Reader } from "../report.ts";

const HOOK = /^"(?:before|after) (?:all|each)" hook\b/;

export const mocha: Reader = (report) => {
  const counts = { ...NO_TESTS };
  const titles: string[] = [];
  /** After the summary: the titles of the failure being named, then the failure being explained. */
  let heading: string[] | undefined;
  let failure: Failure | undefined;
  let failing = 0;
  let listed = 0;

  const record = (path: string[]) => {
    const isHook = HOOK.test(path.at(-1) ?? "");
    if (isHook) counts.failed--;
    return isHook ? report.didNotLoad() : report.fail(path.join(" > ").replace(/:$/, ""));
  };

  report.afterwards = (line) => {
    const [, count, word] = /^ {2}(\d+) (pending|failing)$/.exec(line) ?? [];
    if (word === "pending" && listed === 0) counts.skipped ||= Number(count);
    if (word === "failing" && listed === 0) counts.failed = failing = Number(count);
    const number = `  ${listed + 1}) `;
    if (listed < failing && line.startsWith(number)) {
      listed++;
      heading = [line.slice(number.length)];
    } else if (heading && line.startsWith(" ".repeat(5 + 2 * heading.length))) heading.push(line.trim());
    else {
      if (heading) failure = record(heading);
      heading = undefined;
      failure?.explain(line);
    }
  };

  return (line) => {
    const [, indent = "", text] = /^((?: {2}){1,20})(\S.*)/.exec(line) ?? [];
    if (!text) return;
    const passing = indent.length === 2 && /^(\d+) passing \(\d+(?:ms|s|m|h)\)$/.exec(text);
    if (passing) return report.end(Object.assign(counts, { passed: Number(passing[1]) }));
    if (/^\d+\) /.test(text)) return;
    titles.splice(indent.length / 2 - 1);
    const [, mark, title = ""] = /^([✔✓√-]) (.*?)(?: \(\d+ms\))?$/.exec(text) ?? [];
    if (!mark) titles.push(text);
    else if (mark === "-") report.skip([...titles, title].join(" > "));
    else report.pass([...titles, title].join(" > "));
  };
};
