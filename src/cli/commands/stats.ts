import { LEDGERS } from "../../fs/layout.ts";
import { requireRoot } from "../../fs/root.ts";
import { type ReviewStats, readReviewedWorks, statsOf } from "../../roborev/records/stats.ts";
import { bulleted, plural } from "../../text.ts";
import { loadConfig } from "../../workspace/config.ts";
import type { Run } from "../call.ts";
import { say, sayJson, warn } from "../output.ts";

export const run: Run = async ({ cwd, flags }) => {
  const root = requireRoot(cwd);
  const stats = statsOf(readReviewedWorks(root, warn), (await loadConfig(root)).roborev);
  if (flags.json) sayJson(stats);
  else say(stats.works > 0 ? format(stats) : `No ledger in ${LEDGERS} has a roborev checkpoint.`);
  return 0;
};

function format({ works, reviews, findings, exceptions, closure, repeated }: ReviewStats): string {
  const { blocking, fixed, waived, open, other } = findings;
  const { medianSeconds: median, longestSeconds: longest } = closure;
  const exceptionLines = exceptions.flatMap(({ title, ...work }) => [
    ...work.waived.map(
      (one) => `"${title}": waived [${one.severity}] ${one.problem} (${one.reason})`,
    ),
    ...work.open.map((id) => `"${title}": ${id} left open`),
    ...work.skipped.map((reason) => `"${title}": checkpoint skipped (${reason})`),
  ]);
  const repeatLines = repeated.map(({ jobs, location, problem }) =>
    [`jobs ${jobs.join(" and ")}`, location, problem].filter(Boolean).join(": "),
  );
  return [
    `${plural(reviews, "review")} in ${plural(works, "piece")} of work.`,
    `${plural(blocking, "blocking finding")}: ${fixed} fixed, ${waived} waived, ${open} open. ` +
      `${plural(other, "other finding")}.`,
    median === null || longest === null
      ? "No blocking finding has been closed."
      : `From finding to closure: median ${duration(median)}, longest ${duration(longest)}.`,
    bulleted(
      `Finished with waived or skipped blocking findings: ${exceptions.length}`,
      exceptionLines,
    ),
    bulleted(`Findings that a later review repeated: ${repeated.length}`, repeatLines),
  ].join("\n");
}

function duration(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
