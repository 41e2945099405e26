import { setTimeout as sleep } from "node:timers/promises";
import { redactorFor } from "../../redaction/redactor.ts";
import { listOf, plural } from "../../text.ts";
import { type Branch, rangeOver } from "../coverage/branch.ts";
import type { Daemon } from "../daemon/client.ts";
import { isPending, type Job, rangeOf } from "../daemon/schemas.ts";
import {
  type BranchReviews,
  fetchReviews,
  type ReviewQuery,
  type UncoveredCommit,
} from "../fetch-reviews.ts";
import { describeJobs, parenthesize, shortId } from "../findings/describe.ts";
import type { LocalCheckout } from "./context.ts";

interface AwaitedReviews extends BranchReviews {
  /** The daemon's reason for not queueing a review, by commit. */
  declined?: Map<string, string>;
}

const PROBLEMS_SHOWN = 10;
const HOW_TO_SHOW =
  "look for `exclude_patterns` in .roborev.toml and in your own roborev config.toml, and for " +
  "`-diff` in .gitattributes. Only the base branch's .roborev.toml may exclude a file";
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
  /** The jobs that ran during this wait. If one fails, only the next checkpoint tries again. */
  const awaited = new Set<number>();
  const asked = new Set<string>();
  for (;;) {
    const found = await fetchReviews(daemon, query);
    const pending = found.pending.map(({ id }) => id);
    for (const id of pending) awaited.add(id);
    const missing = found.uncovered.filter(({ commit, lastJob, isFiltered }) =>
      lastJob ? isFiltered || !awaited.has(lastJob.id) : !declined.has(commit.id),
    );
    for (const requests of requestsFor(found, missing, query.branch, config.roborev.mode)) {
      for (const { ref, commits } of requests) {
        const minSeverity = commits.some(({ isFiltered }) => isFiltered) ? "low" : undefined;
        if (asked.has(`${ref} ${minSeverity}`)) continue;
        asked.add(`${ref} ${minSeverity}`);
        const job = await daemon.enqueue(query.branch.repo.top, ref, minSeverity);
        if (typeof job !== "string") pending.push(job.id);
        else for (const { commit } of commits) declined.set(commit.id, job);
      }
      if (pending.length > found.pending.length) break;
    }
    for (const id of pending) awaited.add(id);
    if (pending.length === 0 || Date.now() >= deadline) return { ...found, declined };
    await pollJobs(daemon, pending, deadline, warn);
  }
}

/** The reviews to ask for, in groups. Each group may make the later ones unnecessary. */
function requestsFor(
  { unconfirmed, pending }: BranchReviews,
  missing: UncoveredCommit[],
  branch: Branch,
  mode: LocalCheckout["config"]["roborev"]["mode"],
): { ref: string; commits: UncoveredCommit[] }[][] {
  const fixes = [...unconfirmed.values()].flatMap(
    (one) => (one.kind === "unreviewed" && one.ref) || [],
  );
  // A review that is under way may turn out to confirm the fix.
  const mayConfirm = pending.some((job) => rangeOf(job).start || fixes.includes(job.git_ref));
  const range = rangeOver(
    branch,
    missing.map(({ commit }) => commit),
  );
  return [
    mayConfirm
      ? []
      : fixes.map((ref) => ({
          ref,
          commits: missing.filter(({ commit }) => ref.endsWith(commit.id)),
        })),
    range && mode !== "task" ? [{ ref: range, commits: missing }] : [],
    // A range whose commits undo each other shows nothing, so even then they may go one by one.
    missing.map((one) => ({ ref: one.commit.ref, commits: [one] })),
  ];
}

export async function pollJobs(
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
  const reasonFor = ({ commit, lastJob, isFiltered, hidden }: UncoveredCommit) => {
    const declined = found.declined?.get(commit.id);
    if (declined)
      return `roborev would not review it (${declined}); reword it, or change .roborev.toml`;
    if (!lastJob) return "it has no review";
    if (isFiltered) return `job ${lastJob.id} was told to leave out findings that would block`;
    if (hidden.length === 0) return describeOutcome(lastJob);
    return `the reviewer of job ${lastJob.id} was not shown ${listOf(hidden)}; ${HOW_TO_SHOW}`;
  };
  return found.uncovered.map((entry) => {
    const reason = redactorFor(root).prose(reasonFor(entry)).slice(0, 600);
    return `commit ${shortId(entry.commit.id)}: ${reason}`;
  });
}

export function describeOutcome(job: Job): string {
  const { id, status } = job;
  if (isPending(job)) return `job ${id} is still ${status}`;
  if (status === "done") return `job ${id} gave no review`;
  const reason = (job.error || job.skip_reason)?.slice(0, 4000).replace(/\s+/g, " ").trim();
  return `job ${id} ${status === "failed" ? status : `was ${status}`}${parenthesize(reason)}`;
}
