import { Failure } from "../failure.ts";
import type { Reader } from "../report.ts";
import { blameParent, NodeResults } from "./node-results.ts";

const RESULT = /^( *)([▶✔✖﹣⚠]) (.*?)(?:( \([\d.]+ms\))( # .*)?)?$/;

/** A failed result in the tree, whose error is printed after the summary, under the same line. */
interface Listed {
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

  const record = (line: string, depth: number, mark: string, title: string) => {
    const name = results.nameOf(title, depth);
    const isParent = results.titles.splice(depth)[0] === title;
    const children = failedAt.splice(depth + 1).flat();
    if (mark !== "✔" && mark !== "✖") return report.skip(name);
    if (depth === 0 && !isParent && results.isFile(title, mark === "✔")) return;
    if (mark === "✔") return isParent ? passedParents.push(name) : report.pass(name);
    const failure = children.length > 0 ? new Failure() : report.fail(name);
    failedAt[depth] ??= [];
    for (const each of [failure, ...children]) failedAt[depth].push(each);
    const same = listed.get(line) ?? [];
    same.push({ failure, children });
    listed.set(line, same);
  };

  let current: Listed | undefined;
  report.afterwards = (line) => {
    if (line.startsWith(" ")) return current?.failure.explain(line.replace(/^ {2}'(.*)'$/, "$1"));
    if (line === "") return;
    if (current) blameParent(current.children, current.failure);
    current = listed.get(line)?.shift();
  };

  return (line) => {
    const repeated = previous.startsWith("test at ") || line === "✖ failing tests:";
    previous = line;
    // What a test prints without a line feed ends up in front of its result.
    const match =
      RESULT.exec(line) ?? (line.endsWith("ms)") ? RESULT.exec(line.replace(/^[^✔✖]*?(?= {0,40}[✔✖] )/, "")) : null);
    if (match && !repeated) {
      const [whole, indent = "", mark = "", title = "", duration, directive] = match;
      const depth = Math.floor(indent.length / 2);
      if (duration?.includes(".")) report.begin();
      if (mark === "▶" && !duration) results.titles.splice(depth, results.titles.length, title);
      else record(whole.trim(), depth, directive ? "﹣" : mark, title);
    } else if (line.startsWith("ℹ ")) {
      // A suite and a test with subtests look alike, but only a test is counted as a pass.
      if ((results.summary(line.slice(2)) ?? 0) > report.passed.length)
        for (const name of passedParents) report.pass(name);
    } else results.printed(line);
  };
};
