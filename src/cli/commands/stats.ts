import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../errors.ts";
import { LEDGERS, ledgerPath } from "../../fs/layout.ts";
import { readBytes } from "../../fs/read.ts";
import { requireRoot } from "../../fs/root.ts";
import { fold } from "../../ledger/fold.ts";
import { parseLines, union } from "../../ledger/parse.ts";
import type { Work } from "../../ledger/work.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";
import { type Stats, statsOf } from "../../roborev/records/stats.ts";
import { bulleted, plural } from "../../text.ts";
import { loadConfig } from "../../workspace/config.ts";
import type { Run } from "../call.ts";
import { say, sayJson, warn } from "../output.ts";

export const run: Run = async ({ cwd, flags }) => {
  const root = requireRoot(cwd);
  const ids = existsSync(join(root, LEDGERS)) ? readdirSync(join(root, LEDGERS)).sort() : [];
  const stats = statsOf(
    ids.flatMap((id) => readWork(root, id)),
    (await loadConfig(root)).roborev,
  );
  if (flags.json) sayJson(stats);
  else say(stats.works > 0 ? inWords(stats) : `No ledger in ${LEDGERS} has a roborev checkpoint.`);
  return 0;
};

/** The ledger alone, with no local journal, so that every clone gives the same figures. */
function readWork(root: string, id: string): Work[] {
  const path = ledgerPath(id);
  const bytes = readBytes(join(root, path), path, MAX_LEDGER_MB);
  if (!bytes?.includes('"roborev"')) return [];
  try {
    const events = union(parseLines(bytes, path).lines, path).map(({ event }) => event);
    return [fold(id, events)];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    warn(`${error.message}; it is left out`);
    return [];
  }
}

function inWords({ works, reviews, findings, exceptions, closure, repeated }: Stats): string {
  const { blocking, fixed, waived, open, other } = findings;
  const stepsAround = exceptions.flatMap(({ title, ...work }) => [
    ...work.waived.map(
      ({ severity, problem, reason }) => `"${title}": waived [${severity}] ${problem} (${reason})`,
    ),
    ...work.open.map((id) => `"${title}": ${id} left open`),
    ...work.skipped.map((reason) => `"${title}": checkpoint skipped (${reason})`),
  ]);
  return [
    `${plural(reviews, "review")} in ${plural(works, "piece")} of work.`,
    `${plural(blocking, "blocking finding")}: ${fixed} fixed, ${waived} waived, ${open} open. ${plural(other, "other finding")}.`,
    closure.medianSeconds === null || closure.longestSeconds === null
      ? "No blocking finding has been closed."
      : `From finding to closure: median ${duration(closure.medianSeconds)}, longest ${duration(closure.longestSeconds)}.`,
    bulleted(
      `Finished with waived or skipped blocking findings: ${exceptions.length}`,
      stepsAround,
    ),
    bulleted(
      `Findings repeated in neighbouring commits: ${repeated.length}`,
      repeated.map(
        ({ jobs, location, problem }) =>
          `jobs ${jobs.join(" and ")}: ${location ? `${location}: ` : ""}${problem}`,
      ),
    ),
  ].join("\n");
}

function duration(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
