import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { messageOf, Refusal } from "../errors.ts";
import { type Api, ApiError } from "./api.ts";
import { getPullRequest, mayWrite } from "./pull-request.ts";
import type { PullRequest } from "./schemas.ts";

const POLL_MS = 2_000;
const MAX_POLLS = 90;

const WorkflowRun = z.object({
  id: z.number(),
  status: z.nullable(z.string()),
  display_title: z._default(z.string(), ""),
  pull_requests: z.nullable(z.array(z.object({ number: z.int() }))),
});
type WorkflowRun = z.infer<typeof WorkflowRun>;
const WorkflowJob = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.nullish(z.string()),
});

export interface RequiredCheck {
  /** The workflow's file name. */
  workflow: string;
  /** The name of the job that is the required check. */
  job: string;
}

/** The review or comment that calls for a re-run. */
export interface Trigger {
  number: number;
  /** Who wrote it, and who acted on it. Empty if the event does not say. */
  people: string[];
  /** Whether it is a new approval or override, which cannot turn a pass into a block. */
  onlyGrants: boolean;
}

/**
 * Re-runs the required check on a pull request's head, and returns a sentence about what it did.
 * A check that passed is re-run too, since an approval can be withdrawn. The jobs that ran the
 * tests are left alone.
 */
export async function rerunCheck(
  api: Api,
  trigger: Trigger,
  check: RequiredCheck,
): Promise<string> {
  const pull = await getPullRequest(api, trigger.number);
  if (pull.state === "closed") return "The pull request is closed, so nothing is re-run";
  // A run has only 50 attempts, and whoever could use them up could keep a check from changing.
  const isByWriter = await includesWriter(api, trigger.people);
  const notAllowed = "Only someone with write access, or a blocked author, can re-run the check";
  if (!isByWriter && !trigger.people.includes(pull.user?.login ?? "")) return notAllowed;
  for (let polls = 0; polls < MAX_POLLS; polls++) {
    const run = await findRun(api, pull, check);
    if (!run)
      return `${check.workflow} has not run on ${pull.head.sha}, so there is nothing to re-run`;
    const route = "GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs";
    const jobs = await api.list(route, { run_id: run.id }, WorkflowJob);
    const job = jobs.find(({ name }) => name === check.job);
    if (run.status === "completed") {
      if (!job) {
        throw new Refusal(
          "no-such-job",
          `${check.workflow} has no job named "${check.job}"`,
          "set the input `job` to the name of the required check",
        );
      }
      const hasPassed = job.conclusion === "success";
      if (hasPassed && !isByWriter) return notAllowed;
      const refusal = await startAgain(api, job.id);
      if (refusal === undefined) return `"${check.job}" is running again`;
      if (!/already running/i.test(refusal)) {
        if (hasPassed && trigger.onlyGrants) return `"${check.job}" has passed already`;
        const outcome = hasPassed ? await withdrawPass(api, pull, check) : "";
        throw new Refusal(
          "rerun-refused",
          `"${check.job}" could not be re-run, which GitHub allows for only 30 days and 50 ` +
            `times (${refusal})${outcome}`,
          "push a commit, even an empty one, to start a new run",
        );
      }
    } else if (job?.status !== "in_progress" && job?.status !== "completed") {
      return `"${check.job}" has not started yet, and will see this change when it does`;
    }
    // The job may have read the reviews already, and GitHub cannot re-run it until the run ends.
    await sleep(POLL_MS * Math.min(polls + 0.25, 5));
  }
  throw new Refusal(
    "check-still-running",
    `"${check.job}" is still running`,
    "comment `/sp recheck` when it has finished",
  );
}

/** Where access cannot be told, a needless re-run is better than a missed one. */
async function includesWriter(api: Api, people: string[]): Promise<boolean> {
  const access = await Promise.all(people.map((login) => mayWrite(api, login).catch(() => true)));
  return people.length === 0 || access.includes(true);
}

/**
 * A run lists every open pull request of its branch, and none for a fork. So only its title says
 * which one it is for: the workflow's `run-name`, or else the pull request's title.
 */
async function findRun(api: Api, pull: PullRequest, check: RequiredCheck) {
  const { workflow_runs: newestFirst } = await api.read(
    "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs",
    { workflow_id: check.workflow, head_sha: pull.head.sha, event: "pull_request", per_page: 100 },
    z.object({ workflow_runs: z.array(WorkflowRun) }),
  );
  const runs = newestFirst.filter(
    ({ pull_requests: pulls }) => !pulls?.length || pulls.some((one) => one.number === pull.number),
  );
  const numberOf = (run: WorkflowRun) => /^PR (\d+): /.exec(run.display_title)?.[1];
  return (
    runs.find((run) => numberOf(run) === String(pull.number)) ??
    runs.find((run) => run.display_title === pull.title) ??
    runs.find((run) => numberOf(run) === undefined)
  );
}

/** Returns GitHub's answer if it refuses because of the run, and not because of the token. */
async function startAgain(api: Api, id: number): Promise<string | undefined> {
  try {
    await api.send("POST /repos/{owner}/{repo}/actions/jobs/{job_id}/rerun", { job_id: id });
    return undefined;
  } catch (error) {
    const isRefused = error instanceof ApiError && error.kind === "denied" && error.status === 403;
    if (isRefused && !/not accessible|rights|permission/i.test(error.message)) return error.message;
    throw error;
  }
}

/** Where a status has the name of a required check, GitHub requires both to pass. */
async function withdrawPass(api: Api, { head }: PullRequest, { job }: RequiredCheck) {
  try {
    await api.send("POST /repos/{owner}/{repo}/statuses/{sha}", {
      sha: head.sha,
      state: "failure",
      context: job,
      description: "Its approvals may have changed, and it cannot be re-run. Push a commit.",
    });
    return ". Its pass may be out of date, so the commit now has a failed status";
  } catch (error) {
    return (
      ". Do not merge: its pass may be out of date, and marking it as failed needs " +
      `\`statuses: write\` (${messageOf(error)})`
    );
  }
}
