import type { Patch } from "../git/patches.ts";
import type { Branch } from "./branch.ts";
import type { Daemon } from "./client.ts";
import type { RecordedReview } from "./record.ts";
import type { Job } from "./replies.ts";

/** What is known of a branch's past, by which jobs on commits that it no longer has are still its own. */
export interface Leads {
  /** The repository's path as the daemon would know it. */
  checkout: string;
  /** In CI the daemon knows the repository by another path. */
  isElsewhere: boolean;
  names: string[];
  /** When work began under those names. */
  since: string | undefined;
  /** The commits in its reflog that it no longer has, and whether another branch does. */
  former: Map<string, boolean>;
  recorded: RecordedReview[];
}

export interface Jobs {
  /** Reviews of the branch's commits, past and present, oldest first. */
  own: Job[];
  compacts: Job[];
  /** The recorded reviews that this daemon has. */
  recorded: Map<Job, RecordedReview>;
}

const NEWEST = 100;
const REVIEWS = ["review", "range", "synthesis"];

export function endsOf({ git_ref }: Pick<Job, "git_ref">): { start: string | undefined; end: string } | undefined {
  const [, start, end] = /^(?:([0-9a-f]{40,64}\^?)\.\.)?([0-9a-f]{40,64})$/.exec(git_ref) ?? [];
  return end ? { start, end } : undefined;
}

export function isPending({ status }: Job): boolean {
  return status === "queued" || status === "running";
}

export async function findJobs(
  daemon: Daemon,
  branch: Branch,
  patches: Map<string, Patch>,
  leads: Leads,
): Promise<Jobs> {
  const patchIds = new Set(branch.due.flatMap(({ id }) => patches.get(id)?.id ?? []));
  const listed = await listJobs(daemon, branch, patches, leads);
  const recorded = await findRecorded(daemon, listed, leads.recorded);
  const due = new Set(branch.due.map(({ id }) => id));
  const reviews = listed.filter((job) => REVIEWS.includes(job.job_type || "review") && job.panel_role !== "member");
  const isOnCommit = (job: Job) => {
    const { start, end = "" } = endsOf(job) ?? {};
    // A branch made from another one by mistake, and then reset, does not answer for that one's findings.
    if (leads.former.has(end)) return !leads.former.get(end) || leads.names.includes(job.branch ?? "");
    return (start ? branch.commits : due).has(end);
  };
  const paths = new Set([...reviews.filter(isOnCommit), ...recorded.keys()].map((job) => job.repo_path));
  const isHere = ({ repo_path }: Job) => !leads.isElsewhere || paths.has(repo_path) || repo_path === leads.checkout;
  // Times are in whole seconds there.
  const since = Math.floor(Date.parse(leads.since ?? "") / 1000) * 1000;
  const isOwn = (job: Job) => {
    if (isOnCommit(job)) return true;
    if (!endsOf(job) || branch.commits.has(job.git_ref)) return false;
    if (patchIds.has(job.patch_id ?? "")) return isHere(job) || paths.size === 0;
    return isHere(job) && leads.names.includes(job.branch ?? "") && Date.parse(job.enqueued_at ?? "") >= since;
  };
  const inOrder = (jobs: Job[]) => [...new Set(jobs)].sort((a, b) => a.id - b.id);
  const isCompact = (job: Job) => job.job_type === "compact";
  return {
    own: inOrder([...reviews.filter(isOwn), ...recorded.keys()]).filter((job) => !isCompact(job)),
    compacts: inOrder([...listed.filter(isHere), ...recorded.keys()].filter(isCompact)),
    recorded,
  };
}

/** Every job, where the daemon can leave their prompts out. An older one is asked only for what may matter. */
async function listJobs(daemon: Daemon, branch: Branch, patches: Map<string, Patch>, leads: Leads): Promise<Job[]> {
  const filter = { repo: leads.isElsewhere ? undefined : leads.checkout };
  const { jobs, isAll } = await daemon.newestJobs(filter, NEWEST);
  if (isAll) return jobs;
  if (!jobs.some((job) => job.status === "done" && job.prompt)) return daemon.allJobs(filter);
  const found = new Map(jobs.map((job) => [job.id, job]));
  const ask = async (more: Parameters<Daemon["allJobs"]>[0], limit = NEWEST) => {
    const page = await daemon.newestJobs({ ...filter, ...more }, limit);
    for (const job of page.jobs) found.set(job.id, job);
    return page.jobs;
  };
  const asked = new Set<string>();
  const askBranches = (names: (string | null | undefined)[]) => {
    const fresh = [...new Set(names)].flatMap((name) => (name && !asked.has(name) ? name : []));
    for (const name of fresh) asked.add(name);
    return Promise.all(
      fresh.map((name) => ask({ branch: name }, NEWEST + 4 * (branch.commits.size + leads.former.size))),
    );
  };
  const lacking = () => withoutJob(branch, patches, [...found.values()]);
  await Promise.all([askBranches(leads.names), ask({ job_type: "compact" })]);
  const newest = lacking().at(-1);
  if (newest === undefined) return [...found.values()];
  // One commit's job names the branch under which the others are likely to be.
  const [ofNewest] = await Promise.all([ask({ git_ref: newest }), ask({ job_type: "range" })]);
  await askBranches(ofNewest.map((job) => job.branch));
  await daemon.each(
    lacking().filter((id) => id !== newest),
    (id) => ask({ git_ref: id }),
  );
  return [...found.values()];
}

function withoutJob({ due, commits }: Branch, patches: Map<string, Patch>, jobs: Job[]): string[] {
  const live = jobs.filter((job) => job.status === "done" || isPending(job));
  const known = new Set(live.flatMap((job) => [job.git_ref, job.patch_id || job.git_ref]));
  const order = new Map([...commits.keys()].map((id, index) => [id, index]));
  const spans = live.flatMap((job) => {
    const { start, end = "" } = endsOf(job) ?? {};
    return start && order.has(end) ? { after: order.get(start) ?? -1, last: order.get(end) ?? -1 } : [];
  });
  return due
    .map(({ id }) => id)
    .filter((id) => !known.has(id) && !known.has(patches.get(id)?.id ?? id))
    .filter((id) => !spans.some(({ after, last }) => after < (order.get(id) ?? 0) && (order.get(id) ?? 0) <= last));
}

/** An id alone is not enough: another machine's daemon gives the same ids to other jobs. */
async function findRecorded(daemon: Daemon, listed: Job[], reviews: RecordedReview[]): Promise<Jobs["recorded"]> {
  const byUuid = new Map(listed.map((job) => [job.uuid || null, job]));
  const byId = new Map(listed.map((job) => [job.id, job]));
  const found = await daemon.each(reviews, async (review): Promise<[Job, RecordedReview][]> => {
    const job = byUuid.get(review.uuid as string) ?? byId.get(review.job) ?? (await daemon.job(review.job));
    const isSame = job && (job.uuid && review.uuid ? job.uuid === review.uuid : job.git_ref === review.ref);
    return isSame ? [[job, review]] : [];
  });
  return new Map(found.flat());
}
