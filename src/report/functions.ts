// The changed functions, as every report counts and describes them.

import type { JudgedFunction } from "../gate/rules/runs.ts";
import type { Finding } from "../model/finding.ts";
import { escapeControls, listOf, plural } from "../text.ts";
import { clip } from "./markdown.ts";

type Survivor = NonNullable<JudgedFunction["survivors"]>[number];

export interface FunctionSummary {
  total: number;
  tested: number;
  /** Those that no test runs or checks, with the largest change first. */
  untested: JudgedFunction[];
  notChecked: JudgedFunction[];
}

/** Where tasks disagree about one function, the first of these statuses is the one shown. */
const PRECEDENCE = ["unasserted", "unreached", "tested", "not-checked"];
/** Their details are untested functions or surviving edits, as are those of an accepted finding. */
const RULES_WITH_EDITS = ["untested-code", "mutants-survived", "exception"];
const MAX_LISTED = 50;
const MAX_SURVIVORS = 3;
const MAX_CODE = 200;

/** A function that several tasks changed counts once. */
export function summariseFunctions(functions: JudgedFunction[]): FunctionSummary {
  const distinct = new Map<string, JudgedFunction>();
  for (const one of functions) {
    const key = JSON.stringify([one.path, one.line, one.name]);
    const kept = distinct.get(key) ?? one;
    distinct.set(
      key,
      PRECEDENCE.indexOf(one.status) < PRECEDENCE.indexOf(kept.status) ? one : kept,
    );
  }
  const all = [...distinct.values()];
  return {
    total: all.length,
    tested: all.filter(({ status }) => status === "tested").length,
    untested: all.filter(isUntested).sort((a, b) => b.changedLines - a.changedLines),
    notChecked: all.filter(({ status }) => status === "not-checked"),
  };
}

function isUntested({ status }: JudgedFunction): boolean {
  return status === "unasserted" || status === "unreached";
}

/** Whether a finding is about its task's untested functions, which the reports list themselves. */
export function listsFunctions(finding: Finding, functions: JudgedFunction[]): boolean {
  return finding.rule === "untested-code" && hasUntested(finding, functions);
}

function hasUntested(finding: Finding, functions: JudgedFunction[]): boolean {
  return (
    finding.level !== "note" &&
    functions.some((one) => isAboutTaskOf(finding, one) && isUntested(one))
  );
}

export function isAboutTaskOf(finding: Finding, { work, task }: JudgedFunction): boolean {
  return finding.work === work && finding.task === task;
}

/** The findings, without the details that the list of functions would repeat. */
export function withoutListedFunctions<One extends Finding>(
  findings: One[],
  functions: JudgedFunction[],
): One[] {
  return findings.map((finding) =>
    RULES_WITH_EDITS.includes(finding.rule) && hasUntested(finding, functions)
      ? { ...finding, details: [], path: undefined }
      : finding,
  );
}

/** Such as "2 of 4 changed functions are tested, 1 is not, and 1 was not checked". */
export function describeCounts({ total, tested, untested, notChecked }: FunctionSummary): string {
  const all = plural(total, "changed function");
  const were = (count: number) => (count === 1 ? "was" : "were");
  const are = (count: number) => (count === 1 ? "is" : "are");
  if (notChecked.length === total) return `${all} ${were(total)} not checked`;
  const counts = `${tested} of ${all} ${are(total === 1 ? 1 : tested)} tested`;
  if (notChecked.length === 0) return counts;
  return listOf([
    counts,
    ...(untested.length > 0 ? [`${untested.length} ${are(untested.length)} not`] : []),
    `${notChecked.length} ${were(notChecked.length)} not checked`,
  ]);
}

export function linesOf({ path, line, endLine }: JudgedFunction): string {
  return `${clip(path, 200)}:${line}${endLine > line ? `-${endLine}` : ""}`;
}

/** What is wrong with an untested function. It introduces the edits, if there are any. */
export function describeGap(
  { status, survivors = [] }: JudgedFunction,
  most = MAX_SURVIVORS,
): string {
  if (status === "unreached") return "no test runs it";
  const gap = "tests run it, but they still pass when it is broken";
  if (survivors.length === 0) return gap;
  // Proof writes this placeholder for a value that it alters at run time.
  const hasPlaceholder = survivors
    .slice(0, most)
    .some(({ from, to }) => to.split("changed(").length > from.split("changed(").length);
  return `${gap} like this${hasPlaceholder ? " (`changed` gives a different value)" : ""}:`;
}

/** The first few edits that no test noticed, as the lines of a diff. */
export function survivingEdits({ survivors = [] }: JudgedFunction, most = MAX_SURVIVORS): string[] {
  return survivors.slice(0, most).flatMap((survivor) => {
    const start = startOfExcerpt(survivor);
    const excerpt = (line: string) =>
      escapeControls(clip(`${start > 0 ? "…" : ""}${line.slice(start)}`, MAX_CODE));
    return [
      `- ${survivor.line}: ${excerpt(survivor.from)}`,
      `+ ${survivor.line}: ${excerpt(survivor.to)}`,
    ];
  });
}

/** A long line is cut so that the part that changed is still shown. */
function startOfExcerpt({ from, to }: Survivor): number {
  if (Math.max(from.length, to.length) <= MAX_CODE) return 0;
  let same = 0;
  while (same < from.length && from[same] === to[same]) same++;
  return Math.max(0, same - MAX_CODE / 4);
}

export function groupByReason(notChecked: JudgedFunction[]): [string, JudgedFunction[]][] {
  const groups = new Map<string, JudgedFunction[]>();
  for (const one of notChecked) {
    const reason = clip(one.reason ?? "no reason was given", 200);
    if (!groups.get(reason)?.push(one)) groups.set(reason, [one]);
  }
  return [...groups];
}

/** The counts and the untested functions, as lines of plain text. */
export function functionLines(functions: JudgedFunction[]): string[] {
  const summary = summariseFunctions(functions);
  const { total, untested, notChecked } = summary;
  if (total === 0) return [];
  const more = untested.length - MAX_LISTED;
  return [
    describeCounts(summary),
    ...untested
      .slice(0, MAX_LISTED)
      .flatMap((one) => [
        `  ${linesOf(one)} ${clip(one.name, 100)}: ${describeGap(one)}`,
        ...survivingEdits(one).map((line) => `    ${line}`),
      ]),
    ...(more > 0 ? [`  and ${more} more; \`--json\` lists them all`] : []),
    ...groupByReason(notChecked)
      .slice(0, MAX_LISTED)
      .map(([reason, group]) => {
        const names = listOf(group.map(({ name }) => clip(name, 100)));
        return `  not checked (${reason}): ${names}`;
      }),
  ].map(escapeControls);
}
