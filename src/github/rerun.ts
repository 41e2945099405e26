import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { Refusal } from "../errors.ts";
import type { Api } from "./api.ts";
import { getPullRequest } from "./pull-request.ts";

const POLL_MS = 2_000;
const MAX_POLLS = 90;

const WorkflowRuns = z.object({
  workflow_runs: z.array(
    z.object({
      id: z.number(),
      status: z.nullable(z.string()),
      pull_requests: z.nullable(z.array(z.object({ number: z.int() }))),
    }),
  ),
});
const WorkflowJob = z.object({ id: z.number(), name: z.string(), status: z.string() });

export interface RequiredCheck {
  /** The workflow's file name. */
  workflow: string;
  /** The name of the job that is the required check. */
  job: string;
}

/**
 * Re-runs the required check on a pull request's head, and returns a sentence about what it did.
 * A check that passed is re-run too, since an approval can be withdrawn. The jobs that ran the
 * tests are left alone.
 */
export async function rerunCheck(api: Api, number: number, check: RequiredCheck): Promise<string> {
  const { head } = await getPullRequest(api, number);
  for (let polls = 0; polls < MAX_POLLS; polls++) {
    const { workflow_runs: runs } = await api.read(
      "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs",
      { workflow_id: check.workflow, head_sha: head.sha, event: "pull_request" },
      WorkflowRuns,
    );
    // The newest run comes first. Runs for a fork name no pull request.
    const run = runs.find(
      ({ pull_requests: pulls }) => !pulls?.length || pulls.some((pull) => pull.number === number),
    );
    if (!run) return `${check.workflow} has not run on ${head.sha}, so there is nothing to re-run`;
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
      await api.send("POST /repos/{owner}/{repo}/actions/jobs/{job_id}/rerun", { job_id: job.id });
      return `"${check.job}" is running again`;
    }
    if (job?.status !== "in_progress" && job?.status !== "completed") {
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
