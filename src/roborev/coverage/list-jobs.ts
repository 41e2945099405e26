import type { Patch } from "../../git/patches.ts";
import type { Daemon, Filter } from "../daemon/client.ts";
import { endsOf, isPending, type Job } from "../daemon/schemas.ts";
import type { Branch } from "./branch.ts";
import type { Leads } from "./find-jobs.ts";

const NEWEST = 100;
/** An old daemon counts all of its jobs for each list that names no branch, so only this many are asked for blindly. */
const FEW = 12;

/** Every job, where the daemon can leave their prompts out. An older one is asked only for what may matter. */
export async function listJobs(
  daemon: Daemon,
  branch: Branch,
  patches: Map<string, Patch>,
  leads: Leads,
): Promise<Job[]> {
  const filter = { repo: leads.isElsewhere ? undefined : leads.checkout };
  const { jobs, isAll } = await daemon.newestJobs(filter, NEWEST);
  if (isAll) return jobs;
  if (!jobs.some((job) => job.status === "done" && job.prompt)) return daemon.allJobs(filter);

  const found = new Map(jobs.map((job) => [job.id, job]));
  const ask = async (more: Filter, limit = NEWEST) => {
    const page = await daemon.newestJobs({ ...filter, ...more }, limit);
    for (const job of page.jobs) found.set(job.id, job);
    return page.jobs;
  };
  const many = NEWEST + 4 * (branch.commits.size + leads.former.size);
  const askBranches = (names: string[]) =>
    daemon.each([...new Set(names)], (name) =>
      ask({ branch: name, branch_include_empty: name === "HEAD" ? "true" : undefined }, many),
    );
  const lacking = () => withoutJob(branch, patches, [...found.values()]);
  await Promise.all([askBranches(leads.names), ask({ job_type: "compact" })]);
  const newest = lacking().at(-1);
  if (newest === undefined) return [...found.values()];

  // One commit's job names the branch under which the others are likely to be.
  const [ofNewest] = await Promise.all([ask({ git_ref: newest }), ask({ job_type: "range" })]);
  await askBranches(
    ofNewest.map((job) => job.branch || "HEAD").filter((name) => !leads.names.includes(name)),
  );
  const rest = lacking().filter((id) => id !== newest);
  const isBlind = ofNewest.length === 0 && rest.length > FEW;
  if (isBlind) await daemon.each(["queued", "running"], (status) => ask({ status }, many));
  await daemon.each(
    rest,
    async (id) => (!isBlind || (await daemon.mayHaveReviewed(id))) && ask({ git_ref: id }),
  );
  return [...found.values()];
}

function withoutJob({ due, commits }: Branch, patches: Map<string, Patch>, jobs: Job[]): string[] {
  const live = jobs.filter((job) => job.status === "done" || isPending(job));
  const known = new Set(live.flatMap((job) => [job.git_ref, job.patch_id || job.git_ref]));
  const order = new Map([...commits.keys()].map((id, index) => [id, index]));
  const spans = live.flatMap((job) => {
    const { start, end = "" } = endsOf(job) ?? {};
    return start && order.has(end)
      ? { after: order.get(start) ?? -1, last: order.get(end) ?? -1 }
      : [];
  });
  return due
    .map(({ id }) => id)
    .filter((id) => !known.has(id) && !known.has(patches.get(id)?.id ?? id))
    .filter(
      (id) =>
        !spans.some(
          ({ after, last }) => after < (order.get(id) ?? 0) && (order.get(id) ?? 0) <= last,
        ),
    );
}
