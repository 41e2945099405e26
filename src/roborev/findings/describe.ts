import type { ReviewFinding, RoborevRecord } from "../../model/roborev.ts";
import { listOf } from "../../text.ts";

const FINDINGS_SHOWN = 10;

/** A record in plain words, for the report and a task's brief, with the tasks that it is about. */
export function describeRecord(record: RoborevRecord): {
  tasks: number[];
  jobs: number[];
  text: string;
} {
  const { tasks } = record;
  if (record.kind === "skip")
    return { tasks, jobs: [], text: `checkpoint skipped: ${record.reason}` };
  const jobs = [...new Set([...record.jobs, ...record.reviews.map(({ job }) => job)])].sort(
    (a, b) => a - b,
  );
  const findings = record.reviews
    .flatMap((review) => review.findings)
    .map(
      (finding) =>
        `${finding.state} ${describeFinding(finding)}${finding.reason ? ` (${finding.reason})` : ""}`,
    );
  const more = findings.length - FINDINGS_SHOWN;
  const heading = `${record.covered ? "checkpoint" : "unfinished checkpoint"} at ${short(record.commit)}`;
  const parts = [
    jobs.length > 0 ? `${heading}, ${describeJobs(jobs)}` : heading,
    ...findings.slice(0, FINDINGS_SHOWN),
  ];
  return { tasks, jobs, text: [...parts, ...(more > 0 ? [`${more} more`] : [])].join("; ") };
}

export function describeFinding({ id, severity, location, problem }: ReviewFinding): string {
  return `${id} [${severity}] ${location ? `${location}: ` : ""}${problem}`;
}

export function describeJobs(jobs: number[]): string {
  return `${jobs.length === 1 ? "job" : "jobs"} ${listOf(jobs, 12)}`;
}

export function short(commit: string): string {
  return commit.slice(0, 7);
}

export function howToRespond(id: string): string {
  return `commit a fix and run \`sp respond ${id} --fixed\`, or answer with \`sp respond ${id} --waive "<why>"\``;
}
