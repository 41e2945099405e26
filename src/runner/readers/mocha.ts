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

  report.afterSummary = (line) => {
    const [, count, word] = /^ {2}(\d+) (pending|failing)$/.exec(line) ?? [];
    if (word === "pending" && listed === 0) counts.skipped ||= Number(count);
    if (word === "failing" && listed === 0) counts.failed = failing = Number(count);
    const number = `  ${listed + 1}) `;
    if (listed < failing && line.startsWith(number)) {
      listed++;
      heading = [line.slice(number.length)];
    } else if (heading && line.startsWith(" ".repeat(5 + 2 * heading.length)))
      heading.push(line.trim());
    else {
      if (heading) failure = record(heading);
      heading = undefined;
      // An assertion in a callback is reported as uncaught.
      failure?.addLine(line.replace(/^\s*Uncaught (?=\w*Error\b)/, ""));
    }
  };

  /**
   * A test's own output is mixed into the tree of titles, so indented text after such a line may or
   * may not be a title.
   */
  let previous: "blank" | "printed" | "tree" = "blank";
  let titlesInDoubt = false;

  const list = (depth: number, text: string) => {
    const [, mark, title = ""] = /^([✔✓√-]|\d+\)) (.*?)(?: \(\d+ms\))?$/.exec(text) ?? [];
    if (previous === "blank" && depth === 0) titlesInDoubt = false;
    if (previous === "printed" && !mark) titlesInDoubt = true;
    previous = "tree";
    const name = [...titles.slice(0, depth), title].join(" > ");
    if (!mark) titles.splice(depth, titles.length, text);
    else if (titlesInDoubt || mark.endsWith(")")) return;
    else if (mark === "-") report.skip(name);
    else report.pass(name);
  };

  return (line) => {
    const [, indent = "", text] = /^((?: {2}){1,20})(\S.*)/.exec(line) ?? [];
    const passing = /^ {2}(\d+) passing \(\d+(?:ms|s|m|h)\)$/.exec(line)?.[1];
    if (passing) report.end(Object.assign(counts, { passed: Number(passing) }));
    else if (text) list(indent.length / 2 - 1, text);
    else previous = line ? "printed" : "blank";
  };
};
