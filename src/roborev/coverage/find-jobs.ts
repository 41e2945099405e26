import type { Patch } from "../../git/patches.ts";
import type { RecordedReview } from "../../model/roborev.ts";
import type { Daemon } from "../daemon/client.ts";
import { endsOf, type Job } from "../daemon/schemas.ts";
import type { Branch } from "./branch.ts";
import { listJobs } from "./list-jobs.ts";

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

const REVIEWS = ["review", "range", "synthesis"];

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
  const reviews = listed.filter(
    (job) => REVIEWS.includes(job.job_type || "review") && job.panel_role !== "member",
  );
  const isOnCommit = (job: Job) => {
    const { start, end = "" } = endsOf(job) ?? {};
    // A branch made from another one by mistake, and then reset, does not answer for that one's findings.
    if (leads.former.has(end))
      return !leads.former.get(end) || leads.names.includes(job.branch ?? "");
    return (start ? branch.commits : due).has(end);
  };
  const paths = new Set(
    [...reviews.filter(isOnCommit), ...recorded.keys()].map((job) => job.repo_path),
  );
  const isHere = ({ repo_path }: Job) =>
    !leads.isElsewhere || paths.has(repo_path) || repo_path === leads.checkout;
  // Times are in whole seconds there.
  const since = Math.floor(Date.parse(leads.since ?? "") / 1000) * 1000;
  const isOwn = (job: Job) => {
    if (isOnCommit(job)) return true;
    if (!endsOf(job) || branch.commits.has(job.git_ref)) return false;
    if (patchIds.has(job.patch_id ?? "")) return isHere(job) || paths.size === 0;
    return (
      isHere(job) &&
      leads.names.includes(job.branch ?? "") &&
      Date.parse(job.enqueued_at ?? "") >= since
    );
  };
  const inOrder = (jobs: Job[]) => [...new Set(jobs)].sort((a, b) => a.id - b.id);
  const isCompact = (job: Job) => job.job_type === "compact";
  return {
    own: inOrder([...reviews.filter(isOwn), ...recorded.keys()]).filter((job) => !isCompact(job)),
    compacts: inOrder([...listed.filter(isHere), ...recorded.keys()].filter(isCompact)),
    recorded,
  };
}

/** An id alone is not enough: another machine's daemon gives the same ids to other jobs. */
async function findRecorded(
  daemon: Daemon,
  listed: Job[],
  reviews: RecordedReview[],
): Promise<Jobs["recorded"]> {
  const byUuid = new Map(listed.map((job) => [job.uuid || null, job]));
  const byId = new Map(listed.map((job) => [job.id, job]));
  const found = await daemon.each(reviews, async (review): Promise<[Job, RecordedReview][]> => {
    const job =
      byUuid.get(review.uuid as string) ?? byId.get(review.job) ?? (await daemon.job(review.job));
    const isSame =
      job && (job.uuid && review.uuid ? job.uuid === review.uuid : job.git_ref === review.ref);
    return isSame ? [[job, review]] : [];
  });
  return new Map(found.flat());
}
