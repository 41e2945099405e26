import type { Patch } from "../../git/patches.ts";
import type { Daemon, JobFilter } from "../daemon/client.ts";
import { isPending, type Job, rangeOf } from "../daemon/schemas.ts";
import type { Branch } from "./branch.ts";

/** What is known of a branch's past. It helps to find jobs on commits that were rewritten. */
export interface BranchHints {
  /** The repository's path, as a daemon on this machine knows it. */
  checkout: string;
  /** True in CI, where the daemon may know the repository by another path. */
  pathMayDiffer: boolean;
  /** The branch's current and former names. */
  names: string[];
  /** When the work on the branch began. */
  since: string | undefined;
  /** Commits in the branch's reflog that it no longer has, and whether another branch has them. */
  formerCommits: Map<string, boolean>;
}

const FIRST_PAGE = 100;
/** An old daemon counts all its jobs for every list without a branch, so such lookups are slow. */
const MAX_BLIND_LOOKUPS = 12;

/**
 * Lists all of the repository's jobs if the daemon can leave their prompts out. An older daemon
 * sends every prompt, so it is asked only for the jobs that may belong to the branch.
 */
export async function listJobs(
  daemon: Daemon,
  branch: Branch,
  patches: Map<string, Patch>,
  hints: BranchHints,
): Promise<Job[]> {
  const inRepo = { repo: hints.pathMayDiffer ? undefined : hints.checkout };
  const { jobs, hasMore } = await daemon.newestJobs(inRepo, FIRST_PAGE);
  if (!hasMore) return jobs;
  if (!jobs.some((job) => job.status === "done" && job.prompt)) return daemon.allJobs(inRepo);

  const found = new Map(jobs.map((job) => [job.id, job]));
  const list = async (filter: JobFilter, limit = FIRST_PAGE) => {
    const page = await daemon.newestJobs({ ...inRepo, ...filter }, limit);
    for (const job of page.jobs) found.set(job.id, job);
    return page.jobs;
  };
  const limit = FIRST_PAGE + 4 * (branch.commits.size + hints.formerCommits.size);
  const listBranches = (names: string[]) =>
    daemon.map([...new Set(names)], (name) =>
      list({ branch: name, branch_include_empty: name === "HEAD" ? "true" : undefined }, limit),
    );
  const missing = () => commitsWithoutJob(branch, patches, [...found.values()]);
  await Promise.all([listBranches(hints.names), list({ job_type: "compact" })]);
  const newest = missing().at(-1);
  if (newest === undefined) return [...found.values()];

  // One commit's job tells which branch name the other jobs are probably filed under.
  const [newestJobs] = await Promise.all([list({ git_ref: newest }), list({ job_type: "range" })]);
  const names = newestJobs.map((job) => job.branch || "HEAD");
  await listBranches(names.filter((name) => !hints.names.includes(name)));
  const rest = missing().filter((id) => id !== newest);
  const isBlind = newestJobs.length === 0 && rest.length > MAX_BLIND_LOOKUPS;
  if (isBlind) await daemon.map(["queued", "running"], (status) => list({ status }, limit));
  await daemon.map(rest, async (id) => {
    if (!isBlind || (await daemon.mayHaveReviewed(id))) await list({ git_ref: id });
  });
  return [...found.values()];
}

function commitsWithoutJob(branch: Branch, patches: Map<string, Patch>, jobs: Job[]): string[] {
  const usable = jobs.filter((job) => job.status === "done" || isPending(job));
  const known = new Set(usable.flatMap((job) => [job.git_ref, job.patch_id || job.git_ref]));
  const positions = new Map([...branch.commits.keys()].map((id, index) => [id, index]));
  const position = (id = "") => positions.get(id) ?? -1;
  const ranges = usable.map(rangeOf).filter(({ start }) => start);
  const isInRange = (id: string) =>
    ranges.some(
      ({ start, end }) => position(start) < position(id) && position(id) <= position(end),
    );
  return branch.reviewable
    .map(({ id }) => id)
    .filter((id) => !known.has(id) && !known.has(patches.get(id)?.id ?? id) && !isInRange(id));
}
