import { setTimeout as sleep } from "node:timers/promises";
import { redactorFor } from "../../redaction/redactor.ts";
import { plural } from "../../text.ts";
import type { Daemon } from "../daemon/client.ts";
import { isPending, type Job } from "../daemon/schemas.ts";
import { type BranchReviews, fetchReviews, type ReviewQuery } from "../fetch-reviews.ts";
import { describeJobs, parenthesize, shortId } from "../findings/describe.ts";
import type { LocalCheckout } from "./context.ts";

interface AwaitedReviews extends BranchReviews {
  /** The daemon's reason for not queueing a review, by commit. */
  declined?: Map<string, string>;
}

const PROBLEMS_SHOWN = 10;
const POLL_MS = 100;
const PROGRESS_MS = 10_000;

/** Queues each missing review once, then waits until none is pending or the time is up. */
export async function waitForReviews(
  daemon: Daemon,
  query: ReviewQuery,
  { config, warn }: LocalCheckout,
): Promise<AwaitedReviews> {
  const deadline = Date.now() + config.roborev.timeoutSeconds * 1000;
  const declined = new Map<string, string>();
  const tried = new Set<string>();
  const isFirstTry = (key: string) => !tried.has(key) && tried.add(key);
  for (;;) {
    const found = await fetchReviews(daemon, query);
    const pending = found.pending.map(({ id }) => id);
    const inProgress = [...found.pending, ...found.failedReruns];
    for (const { commit, lastJob, isFiltered } of found.uncovered) {
      // A job that fails during this wait is reported, and the next checkpoint tries again.
      if (!isFirstTry(`${commit.id} ${isFiltered}`)) continue;
      if (lastJob && inProgress.includes(lastJob)) continue;
      const minSeverity = isFiltered ? "low" : undefined;
      const job = await daemon.enqueue(query.branch.repo.top, commit.ref, minSeverity);
      if (typeof job === "string") declined.set(commit.id, job);
      else pending.push(job.id);
    }
    for (const id of pending) tried.add(`job ${id}`);
    for (const { id } of found.failedReruns.filter((job) => isFirstTry(`job ${job.id}`))) {
      await daemon.rerun(id);
      pending.push(id);
    }
    if (pending.length === 0 || Date.now() >= deadline) return { ...found, declined };
    await pollJobs(daemon, pending, deadline, warn);
  }
}

async function pollJobs(
  daemon: Daemon,
  ids: number[],
  deadline: number,
  log: LocalCheckout["warn"],
) {
  const started = Date.now();
  let lastLogged = started;
  log(`waiting for roborev: ${describeJobs(ids)}`);
  for (const [index, id] of ids.entries()) {
    for (let job = await daemon.job(id); Date.now() < deadline; job = await daemon.job(id)) {
      if (job && !isPending(job)) break;
      if (Date.now() - lastLogged >= PROGRESS_MS) {
        lastLogged = Date.now();
        const seconds = Math.round((lastLogged - started) / 1000);
        const left = plural(ids.length - index, "review");
        log(`job ${id} is ${job?.status} after ${seconds} s; ${left} to go`);
      }
      await sleep(POLL_MS);
      if (!job) break;
    }
  }
}

/** Why the reviews are not finished and what to do about it, or undefined if they are. */
export function whyUnfinished(found: AwaitedReviews, root: string) {
  const lastJobs = new Set(found.uncovered.map(({ lastJob }) => lastJob));
  const otherJobs = found.pending.filter((job) => !lastJobs.has(job));
  const all = [...describeUncovered(found, root), ...otherJobs.map(describeOutcome)];
  if (all.length === 0) return undefined;
  const problems = all.slice(0, PROBLEMS_SHOWN);
  if (all.length > PROBLEMS_SHOWN) problems.push(`and ${all.length - PROBLEMS_SHOWN} more`);
  const fix =
    found.pending.length > 0
      ? "`roborev.timeoutSeconds` has passed; run `sp checkpoint` again to keep waiting"
      : "run `sp checkpoint` to try again (`roborev log <job>` shows what went wrong), " +
        'or skip it with `--skip "<why>"`';
  return { problems, fix };
}

/** One line for each uncovered commit, with the reason. */
export function describeUncovered(
  found: Pick<AwaitedReviews, "uncovered" | "declined">,
  root: string,
): string[] {
  const reasonFor = ({ commit, lastJob, isFiltered }: BranchReviews["uncovered"][number]) => {
    const declined = found.declined?.get(commit.id);
    if (declined)
      return `roborev would not review it (${declined}); remove that exclusion from .roborev.toml`;
    if (!lastJob) return "it has no review";
    if (isFiltered) return `job ${lastJob.id} was told to leave out findings that would block`;
    return describeOutcome(lastJob);
  };
  return found.uncovered.map((entry) => {
    const reason = redactorFor(root).prose(reasonFor(entry)).slice(0, 400);
    return `commit ${shortId(entry.commit.id)}: ${reason}`;
  });
}

function describeOutcome(job: Job): string {
  const { id, status } = job;
  if (isPending(job)) return `job ${id} is still ${status}`;
  if (status === "done") return `job ${id} gave no review`;
  const reason = (job.error || job.skip_reason)?.slice(0, 4000).replace(/\s+/g, " ").trim();
  return `job ${id} ${status === "failed" ? status : `was ${status}`}${parenthesize(reason)}`;
}
