import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { Refusal } from "../errors.ts";
import type { Api } from "./api.ts";
import { getPullRequest } from "./pull-request.ts";

const POLL_MS = 2_000;
const MAX_POLLS = 90;

const Runs = z.object({
  workflow_runs: z.array(
    z.object({
      id: z.number(),
      status: z.nullable(z.string()),
      pull_requests: z.nullable(z.array(z.object({ number: z.int() }))),
    }),
  ),
});
const Jobs = z.object({
  total_count: z.int(),
  jobs: z.array(z.object({ id: z.number(), name: z.string(), status: z.string() })),
});
type Job = z.infer<typeof Jobs>["jobs"][number];

export interface Check {
  /** The workflow's file name. */
  workflow: string;
  /** The name of the job that is the required check. */
  job: string;
}

/**
 * Runs the check of a pull request's head again, red or green, since an approval can be withdrawn as well as given.
 * The jobs that ran the commands are left alone. Returns what it did, in words.
 */
export async function rerunCheck(api: Api, number: number, check: Check): Promise<string> {
  const { head } = await getPullRequest(api, number);
  for (let polls = 0; polls < MAX_POLLS; polls++) {
    const { workflow_runs } = await api.ask(
      "GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs",
      { workflow_id: check.workflow, head_sha: head.sha, event: "pull_request" },
      Runs,
    );
    // Newest first. A fork's runs name no pull request.
    const run = workflow_runs.find(
      ({ pull_requests: all }) => !all?.length || all.some((one) => one.number === number),
    );
    if (!run)
      return `${check.workflow} has not run on ${head.sha}, so there is nothing to run again`;
    const job = await findJob(api, run.id, check.job);
    if (run.status === "completed") {
      if (!job)
        throw new Refusal(
          `${check.workflow} has no job named "${check.job}"; set the input \`job\` to the required check's name`,
        );
      await api.retrying(() =>
        api.send("POST /repos/{owner}/{repo}/actions/jobs/{job_id}/rerun", { job_id: job.id }),
      );
      return `"${check.job}" is running again`;
    }
    if (job?.status !== "in_progress" && job?.status !== "completed") {
      return `"${check.job}" has not started yet, and will see this when it does`;
    }
    // It may have read the reviews already, and a run cannot be started again until it ends.
    await sleep(POLL_MS * Math.min(polls + 0.25, 5));
  }
  throw new Refusal(`"${check.job}" is still running; when it has ended, comment \`/sp recheck\``);
}

async function findJob(api: Api, run: number, name: string): Promise<Job | undefined> {
  for (let page = 1; ; page++) {
    const route = "GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs";
    const { total_count, jobs } = await api.ask(route, { run_id: run, per_page: 100, page }, Jobs);
    const job = jobs.find((one) => one.name === name);
    if (job || page * 100 >= total_count) return job;
  }
}
