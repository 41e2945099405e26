import type { RoborevFinding, RoborevRecord } from "../../model/roborev.ts";
import { listOf } from "../../text.ts";

/** In a commit's message, it tells roborev that the commit changes only the ledger. */
export const LEDGER_MARK = "[sp ledger]";
const FINDINGS_SHOWN = 10;

/** Describes a ledger record for the report and for a task's brief. */
export function describeRecord(record: RoborevRecord) {
  const { tasks } = record;
  if (record.kind === "skip")
    return { tasks, jobs: [], text: `checkpoint skipped: ${record.reason}` };
  if (record.waivers) {
    const places = record.waivers.map((one) => `${one.location}${parenthesize(one.reason)}`);
    return { tasks, jobs: [], text: `waived the findings at ${places.join("; ")}` };
  }
  const jobs = [...new Set([...record.jobs, ...record.reviews.map(({ job }) => job)])];
  jobs.sort((a, b) => a - b);
  const findings = record.reviews
    .flatMap((review) => review.findings)
    .map((one) => `${one.state} ${describeFinding(one)}${parenthesize(one.reason)}`);
  const heading = `${record.covered ? "" : "unfinished "}checkpoint at ${shortId(record.commit)}`;
  const parts = [
    jobs.length > 0 ? `${heading}, ${describeJobs(jobs)}` : heading,
    ...findings.slice(0, FINDINGS_SHOWN),
  ];
  if (findings.length > FINDINGS_SHOWN) parts.push(`${findings.length - FINDINGS_SHOWN} more`);
  return { tasks, jobs, text: parts.join("; ") };
}

export function describeFinding({ id, severity, location, problem }: RoborevFinding): string {
  return `${id} [${severity}] ${location ? `${location}: ` : ""}${problem}`;
}

export function describeJobs(jobs: number[]): string {
  return `${jobs.length === 1 ? "job" : "jobs"} ${listOf(jobs, 12)}`;
}

export function describeUncommitted(paths: string[]): string {
  return `${listOf(paths)} ${paths.length > 1 ? "are" : "is"} not committed`;
}

export function howToRespond(id: string): string {
  const command = `sp respond ${id}`;
  return `commit a fix and run \`${command} --fixed\`, or run \`${command} --waive "<why>"\``;
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

/** " (text)" to append to a sentence, or "" if there is no text. */
export function parenthesize(text: string | undefined): string {
  return text ? ` (${text})` : "";
}
