import type { Patch } from "../../git/patches.ts";
import type { RecordedReview } from "../../model/roborev.ts";
import type { Daemon } from "../daemon/client.ts";
import { isCompact, type Job, rangeOf } from "../daemon/schemas.ts";
import type { Branch } from "./branch.ts";
import { type BranchHints, listJobs } from "./list-jobs.ts";

export interface BranchJobs {
  /** Reviews of the branch's current and former commits, oldest first. */
  reviews: Job[];
  /** Jobs of `roborev compact`, which merges several reviews into one. */
  compacts: Job[];
  /** The jobs on this daemon that the ledger has a record of. */
  recorded: Map<Job, RecordedReview>;
}

const REVIEW_TYPES = ["review", "range", "synthesis"];

/** Picks out the daemon's jobs that belong to a branch, even after its history was rewritten. */
export async function findJobs(
  daemon: Daemon,
  branch: Branch,
  patches: Map<string, Patch>,
  hints: BranchHints,
  records: RecordedReview[],
): Promise<BranchJobs> {
  const listed = await listJobs(daemon, branch, patches, hints);
  const recorded = await findRecorded(daemon, listed, records);
  const reviews = listed.filter(
    (job) => REVIEW_TYPES.includes(job.job_type || "review") && job.panel_role !== "member",
  );
  const reviewable = new Set(branch.reviewable.map(({ id }) => id));
  const patchIds = new Set([...reviewable].flatMap((id) => patches.get(id)?.id ?? []));
  const hasBranchName = (job: Job) => hints.names.includes(job.branch ?? "");
  const matchesCommit = (job: Job) => {
    const { start, end } = rangeOf(job);
    // A branch that was created from the wrong one and then reset does not inherit its findings.
    if (hints.formerCommits.has(end)) return !hints.formerCommits.get(end) || hasBranchName(job);
    return (start ? branch.commits : reviewable).has(end);
  };
  const repoPaths = new Set(
    [...reviews.filter(matchesCommit), ...recorded.keys()].map((job) => job.repo_path),
  );
  const isThisRepo = ({ repo_path }: Job) =>
    !hints.pathMayDiffer || repoPaths.has(repo_path) || repo_path === hints.checkout;
  // The daemon's timestamps are whole seconds.
  const since = Math.floor(Date.parse(hints.since ?? "") / 1000) * 1000;
  const belongsToBranch = (job: Job) => {
    if (matchesCommit(job)) return true;
    if (!rangeOf(job).end || branch.commits.has(job.git_ref)) return false;
    if (patchIds.has(job.patch_id ?? "")) return isThisRepo(job) || repoPaths.size === 0;
    return isThisRepo(job) && hasBranchName(job) && Date.parse(job.enqueued_at ?? "") >= since;
  };
  const withRecorded = (jobs: Job[]) =>
    [...new Set([...jobs, ...recorded.keys()])].sort((a, b) => a.id - b.id);
  return {
    reviews: withRecorded(reviews.filter(belongsToBranch)).filter((job) => !isCompact(job)),
    compacts: withRecorded(listed.filter(isThisRepo)).filter(isCompact),
    recorded,
  };
}

/** An id alone is not enough: another machine's daemon uses the same ids for other jobs. */
async function findRecorded(daemon: Daemon, listed: Job[], records: RecordedReview[]) {
  const byUuid = new Map(listed.flatMap((job) => (job.uuid ? [[job.uuid, job]] : [])));
  const byId = new Map(listed.map((job) => [job.id, job]));
  const found = await daemon.map(records, async (record): Promise<[Job, RecordedReview][]> => {
    const { uuid, job: id, ref } = record;
    const job = byUuid.get(uuid ?? "") ?? byId.get(id) ?? (await daemon.job(id));
    const isSame = job && (job.uuid && uuid ? job.uuid === uuid : job.git_ref === ref);
    return isSame ? [[job, record]] : [];
  });
  return new Map(found.flat());
}
