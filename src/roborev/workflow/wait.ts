import { setTimeout as sleep } from "node:timers/promises";
import { redactorFor } from "../../redaction/redactor.ts";
import { plural } from "../../text.ts";
import type { Daemon } from "../daemon/client.ts";
import { isPending, type Job } from "../daemon/schemas.ts";
import { type Subject, type Survey, survey } from "../fetch-reviews.ts";
import { describeJobs, short } from "../findings/describe.ts";

export interface Waiting {
  timeoutSeconds: number;
  onProgress: (message: string) => void;
}

export interface Settled extends Survey {
  /** By commit: why the daemon made no job for it. */
  declined: Map<string, string>;
}

const PROBLEMS_SHOWN = 10;
const POLL_MS = 100;
const REMIND_MS = 10_000;

/** Queues each review that is lacking, once, and waits until none is under way or the time is up. */
export async function settle(
  daemon: Daemon,
  subject: Subject,
  { timeoutSeconds, onProgress }: Waiting,
): Promise<Settled> {
  const deadline = Date.now() + timeoutSeconds * 1000;
  const declined = new Map<string, string>();
  const tried = new Set<string>();
  const isFirstTry = (what: string) => !tried.has(what) && tried.add(what);
  for (;;) {
    const now = await survey(daemon, subject);
    const pending = now.pending.map(({ id }) => id);
    const underWay = [...now.pending, ...now.withdrawn];
    for (const { commit, attempt, isFiltered } of now.uncovered) {
      // A job that fails while sp waits for it is reported. The next checkpoint tries again.
      if (!isFirstTry(`${commit.id} ${isFiltered}`) || (attempt && underWay.includes(attempt)))
        continue;
      const job = await daemon.enqueue(
        subject.branch.repo.top,
        commit.ref,
        isFiltered ? "low" : undefined,
      );
      if (typeof job === "string") declined.set(commit.id, job);
      else pending.push(job.id);
    }
    for (const id of pending) tried.add(`job ${id}`);
    for (const { id } of now.withdrawn.filter((job) => isFirstTry(`job ${job.id}`))) {
      await daemon.rerun(id);
      pending.push(id);
    }
    if (pending.length === 0 || Date.now() >= deadline) return { ...now, declined };
    await waitFor(daemon, pending, deadline, onProgress);
  }
}

async function waitFor(
  daemon: Daemon,
  jobs: number[],
  deadline: number,
  onProgress: Waiting["onProgress"],
) {
  const started = Date.now();
  onProgress(`waiting for roborev: ${describeJobs(jobs)}`);
  let told = started;
  for (const [index, id] of jobs.entries()) {
    for (let job = await daemon.job(id); Date.now() < deadline; job = await daemon.job(id)) {
      if (job && !isPending(job)) break;
      if (Date.now() - told >= REMIND_MS) {
        told = Date.now();
        const left = plural(jobs.length - index, "review");
        onProgress(
          `job ${id} is ${job?.status} after ${Math.round((told - started) / 1000)} s; ${left} to go`,
        );
      }
      await sleep(POLL_MS);
      if (!job) break;
    }
  }
}

/** What keeps a checkpoint from finishing, then what to do about it. Nothing, if it has finished. */
export function unfinished(found: Survey & Partial<Settled>, root: string): string[] {
  const attempts = new Set(found.uncovered.map(({ attempt }) => attempt));
  const others = found.pending
    .filter((job) => !attempts.has(job))
    .map((job) => `job ${job.id} ${outcomeOf(job)}`);
  const problems = [...coverageProblems(found, root), ...others];
  if (problems.length === 0) return [];
  const again =
    found.pending.length > 0
      ? "`roborev.timeoutSeconds` is up; run `sp checkpoint` again, which goes on waiting for the same jobs"
      : 'run `sp checkpoint` to try again (`roborev log <job>` shows what went wrong), or opt out with `--skip "<why>"`';
  const more =
    problems.length > PROBLEMS_SHOWN ? [`and ${problems.length - PROBLEMS_SHOWN} more`] : [];
  return [...problems.slice(0, PROBLEMS_SHOWN), ...more, again];
}

/** Why each commit is not covered. */
export function coverageProblems(
  { uncovered, declined }: Survey & Partial<Settled>,
  root: string,
): string[] {
  const because = ({ commit, attempt, isFiltered }: Survey["uncovered"][number]): string => {
    const reason = declined?.get(commit.id);
    if (reason)
      return `roborev would not review it (${reason}); take that exclusion out of .roborev.toml`;
    if (!attempt) return "it has no review";
    if (isFiltered) return `job ${attempt.id} was told to leave out findings that would block`;
    return `job ${attempt.id} ${outcomeOf(attempt)}`;
  };
  return uncovered.map(
    (entry) =>
      `commit ${short(entry.commit.id)}: ${redactorFor(root).prose(because(entry)).slice(0, 400)}`,
  );
}

function outcomeOf(job: Job): string {
  if (isPending(job)) return `is still ${job.status}`;
  if (job.status === "done") return "gave no review";
  const why = (job.error || job.skip_reason)?.slice(0, 4000).replace(/\s+/g, " ").trim();
  return `${job.status === "failed" ? "failed" : `was ${job.status}`}${why ? ` (${why})` : ""}`;
}
