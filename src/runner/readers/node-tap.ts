import { Failure } from "../failure.ts";
import type { Reader } from "../report.ts";
import { inheritParentError, NodeResults } from "./node-results.ts";

interface TestPoint {
  title: string;
  depth: number;
  ok: boolean;
  skipped: boolean;
  /** The fields of its YAML block, each as lines. */
  fields: Map<string, string[]>;
}

/** node:test's TAP, its default into a pipe before Node 23. */
export const nodeTap: Reader = (report) => {
  const results = new NodeResults(report);
  const failedAt: Failure[][] = [];
  let point: TestPoint | undefined;
  let field: string[] = [];

  const record = ({ title, depth, ok, skipped, fields }: TestPoint) => {
    const value = (key: string) => fields.get(key)?.[0];
    const name = results.nameOf(title, depth);
    const children = failedAt.splice(depth + 1).flat();
    const isSuite = value("type") === "suite";
    if (depth === 0 && !isSuite && (ok || fields.has("exitCode")) && results.isFile(title, ok))
      return;
    if (skipped) return report.skip(name);
    if (ok) return isSuite ? undefined : report.pass(name);
    const failure = failureOf(value("name"), fields.get("error") ?? []);
    for (const frame of fields.get("stack")?.toReversed() ?? []) failure.addFrame(frame);
    inheritParentError(children, failure);
    failedAt[depth] ??= [];
    for (const each of [failure, ...children]) failedAt[depth].push(each);
    if (value("failureType") === "subtestsFailed") return;
    if (isSuite) report.didNotLoad(failure);
    else report.fail(name, failure);
  };

  return (line) => {
    if (point) {
      const inner = line.slice(point.depth * 4 + 2);
      const [, key, value = ""] = /^(\w+):(?: (.*))?$/.exec(inner) ?? [];
      if (inner === "...") {
        record(point);
        point = undefined;
      } else if (key && !point.fields.has(key)) {
        field = value === "|-" ? [] : [value.replace(/^(['"`])(.*)\1$/, "$2")];
        point.fields.set(key, field);
      } else if (key) field = [];
      else if (field.length < 20) field.push(inner);
      // Output that only looks like Node's may have no YAML block.
      if (line === "" || line.startsWith(" ")) return;
      point = undefined;
    }
    if (line === "TAP version 13") return report.begin();
    const [, indent = "", mark, text = ""] =
      /^( *)(# Subtest:|(?:not )?ok \d+ -|#) (.*)/.exec(line) ?? [];
    if (!mark) return;
    const depth = Math.floor(indent.length / 4);
    const [escaped = "", directive] = text.split(/ # (?=SKIP|TODO)/);
    const title = escaped.replace(/\\([#\\])/g, "$1");
    if (mark === "# Subtest:") results.titles.splice(depth, results.titles.length, title);
    else if (mark !== "#") {
      if (results.titles[depth] !== title) return;
      point = {
        title,
        depth,
        ok: mark.startsWith("ok"),
        skipped: Boolean(directive),
        fields: new Map(),
      };
    } else {
      results.printed(text);
      if (report.begun) results.summary(text);
    }
  };
};

function failureOf(type: string | undefined, [first = "", ...rest]: string[]): Failure {
  const failure = new Failure();
  for (const line of [type ? `${type}: ${first.trim()}` : first, ...rest]) failure.addLine(line);
  return failure;
}
