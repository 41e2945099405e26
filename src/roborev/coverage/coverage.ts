import { tipsAmong } from "../../git/commits.ts";
import { findObjects } from "../../git/objects.ts";
import { type Patch, readPatches } from "../../git/patches.ts";
import { emptyTree, mergeBase } from "../../git/refs.ts";
import type { RecordedReview } from "../../model/roborev.ts";
import { type ReviewedContent, unreviewedFiles } from "../content.ts";
import { type Job, rangeOf } from "../daemon/schemas.ts";
import { ancestry, type Branch, contentAt, type ReviewableCommit, readBranch } from "./branch.ts";
import type { BranchJobs } from "./find-jobs.ts";

/** How many commits and former tips are compared by content. Older ones get a new review. */
const MAX_COMPARED = 20;

/** Works out from git which of a branch's commits each job reviewed. */
export class Coverage {
  /** Reviewed commits that are no longer on the branch, but are still in this clone. */
  readonly formerCommits: Set<string>;
  private readonly branch: Branch;
  private readonly jobs: BranchJobs;
  private readonly patches: Map<string, Patch>;
  private readonly commitsByJob: Map<Job, string[]>;
  private readonly rangeStarts = new Map<string, { tree?: string; ancestor?: string }>();

  constructor(
    branch: Branch,
    patches: Map<string, Patch>,
    jobs: BranchJobs,
    recorded: RecordedReview[],
  ) {
    const refs = [...jobs.reviews, ...recorded.map(({ ref }) => ({ git_ref: ref }))];
    const ends = new Set(refs.map((job) => rangeOf(job).end));
    const offBranch = [...ends].filter((id) => id && !branch.commits.has(id));
    const objects = findObjects(branch.repo, offBranch);
    this.formerCommits = new Set(offBranch.filter((_, index) => objects[index]?.type === "commit"));
    this.patches = new Map([...patches, ...readPatches(branch.repo, [...this.formerCommits])]);
    this.branch = branch;
    this.jobs = jobs;
    const commitsOf = this.commitMatcher(branch);
    this.commitsByJob = new Map(jobs.reviews.map((job) => [job, commitsOf(job)]));
  }

  /** The branch's commits that a job reviewed, oldest first. */
  commitsOf(job: Job): string[] {
    return this.commitsByJob.get(job) ?? [];
  }

  /** Whether this clone has the commit that a job's diff starts from. */
  hasStart(job: Job): boolean {
    const { start, end } = rangeOf(job);
    return findObjects(this.branch.repo, [start ?? `${end}^`])[0] !== undefined;
  }

  digestOf(job: Job): string | undefined {
    return this.patches.get(job.git_ref)?.digest;
  }

  /** The commits that these reviews cover neither directly nor by their combined content. */
  uncovered(finished: Job[]): ReviewableCommit[] {
    const covered = finished.flatMap((job) => this.commitsOf(job));
    const missing = without(this.branch.reviewable, covered);
    if (missing.length === 0) return [];
    return coverByContent(this.branch, missing, this.formerContents(finished)).uncovered;
  }

  /** The content of each fully reviewed earlier version of the branch, as before a squash. */
  private formerContents(finished: Job[]): ReviewedContent[] {
    const { repo } = this.branch;
    const ends = finished.map((job) => rangeOf(job).end).filter((id) => this.formerCommits.has(id));
    const contents: ReviewedContent[] = [];
    for (const tip of tipsAmong(repo, [...new Set(ends)]).slice(-MAX_COMPARED)) {
      const { base, content } = contentAt(this.branch, tip);
      const former = readBranch(repo, base, tip);
      const unread = former.reviewable.map(({ id }) => id).filter((id) => !this.patches.has(id));
      for (const [id, patch] of readPatches(repo, unread)) this.patches.set(id, patch);
      const missing = without(former.reviewable, finished.flatMap(this.commitMatcher(former)));
      if (coverByContent(former, missing, contents).uncovered.length === 0)
        contents.push(new Map(content));
    }
    return contents;
  }

  /** Matches a job to commits by commit id, or else by patch, which survives a clean rebase. */
  private commitMatcher(branch: Branch): (job: Job) => string[] {
    const byKey = new Map<string | undefined, string[]>();
    for (const { id, ref } of branch.reviewable) {
      const patch = this.patches.get(id);
      const keys = ref === id ? [id, patch?.id, patch?.digest] : [];
      for (const key of keys.filter(Boolean)) byKey.set(key, [...(byKey.get(key) ?? []), id]);
    }
    return (job) => {
      const { start, end } = rangeOf(job);
      if (start) return this.commitsInRange(branch, start, end);
      const samePatch = byKey.get(this.digestOf(job) ?? (job.patch_id || undefined)) ?? [];
      const commits = byKey.get(end) ?? samePatch.slice(0, 1);
      // roborev moves a job to an amended commit if only white space differs, although the
      // reviewer never saw that version. The recorded digest tells the two apart.
      const recorded = this.jobs.recorded.get(job);
      if (recorded?.digest === undefined || recorded.ref === job.git_ref) return commits;
      return commits.filter((id) => this.patches.get(id)?.digest === recorded.digest);
    };
  }

  private commitsInRange(branch: Branch, start: string, end: string): string[] {
    const last = branch.commits.get(end);
    if (!last) return [];
    const { tree, ancestor } = this.rangeStart(branch, start);
    // The reviewer sees the diff between a range's ends, which is empty if their trees are equal.
    if (tree === undefined || tree === last.tree || ancestor === undefined) return [];
    const [included, excluded] = [ancestry(branch, end), ancestry(branch, ancestor)];
    return branch.reviewable.flatMap(({ id }) => (included.has(id) && !excluded.has(id) ? id : []));
  }

  /** The tree at the start of a range, and the last commit that it shares with the branch. */
  private rangeStart({ repo, head, commits }: Branch, start: string) {
    if (commits.has(start)) return { tree: commits.get(start)?.tree, ancestor: start };
    const found = this.rangeStarts.get(start + head) ?? {
      tree: findObjects(repo, [`${start}^{tree}`])[0]?.id,
      ancestor: mergeBase(repo, start, [head]) ?? (start === emptyTree(repo) ? start : undefined),
    };
    this.rangeStarts.set(start + head, found);
    return found;
  }
}

function without(commits: ReviewableCommit[], covered: Iterable<string>): ReviewableCommit[] {
  const ids = new Set(covered);
  return commits.filter(({ id }) => !ids.has(id));
}

/** Finds a commit, `match`, whose content was reviewed. It covers itself and its ancestors. */
export function coverByContent(
  branch: Branch,
  missing: ReviewableCommit[],
  reviewed: ReviewedContent[],
): { uncovered: ReviewableCommit[]; match?: string } {
  if (reviewed.length === 0 || missing.length === 0) return { uncovered: missing };
  const newest = missing.slice(-MAX_COMPARED).map(({ id }) => id);
  const match = [...new Set([branch.head, ...newest.reverse()])].find((id) => {
    const { base, content } = contentAt(branch, id);
    return reviewed.some((one) => unreviewedFiles(branch.repo, base, one, content).length === 0);
  });
  return { uncovered: match ? without(missing, ancestry(branch, match)) : missing, match };
}
