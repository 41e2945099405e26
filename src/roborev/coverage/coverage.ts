import { tipsAmong } from "../../git/commits.ts";
import { findObjects } from "../../git/objects.ts";
import { type Patch, readPatches } from "../../git/patches.ts";
import { emptyTree, mergeBase } from "../../git/refs.ts";
import type { Fingerprint } from "../../model/fingerprint.ts";
import { unseenFiles } from "../content.ts";
import { endsOf, type Job } from "../daemon/schemas.ts";
import { ancestry, type Branch, contentAt, type Due, readBranch } from "./branch.ts";
import type { Jobs } from "./find-jobs.ts";

type Seen = Map<string, Fingerprint>;

/** How many former tips, and how many of the branch's commits, are compared. Past that a commit is reviewed again. */
const MAX_COMPARED = 20;

/** Which commits a branch's jobs are reviews of, as far as git can tell. */
export class Coverage {
  /** The commits that jobs are of, which the branch no longer has and this clone still does. */
  readonly former: Set<string>;
  private readonly branch: Branch;
  private readonly jobs: Jobs;
  private readonly patches: Map<string, Patch>;
  private readonly targets = new Map<Job, string[]>();
  private readonly starts = new Map<
    string,
    { tree: string | undefined; shared: string | undefined }
  >();

  constructor(branch: Branch, patches: Map<string, Patch>, jobs: Jobs) {
    const ends = new Set(jobs.own.flatMap((job) => endsOf(job)?.end ?? []));
    const gone = [...ends].filter((id) => !branch.commits.has(id));
    const objects = findObjects(branch.repo, gone);
    this.former = new Set(gone.filter((_, index) => objects[index]?.type === "commit"));
    this.patches = new Map([...patches, ...readPatches(branch.repo, [...this.former])]);
    this.branch = branch;
    this.jobs = jobs;
    const targetsOf = this.targetsIn(branch);
    for (const job of jobs.own) this.targets.set(job, targetsOf(job));
  }

  /** The branch's commits that a job is of, oldest first. */
  commitsOf(job: Job): string[] {
    return this.targets.get(job) ?? [];
  }

  digestOf(job: Job): string | undefined {
    return this.patches.get(job.git_ref)?.digest;
  }

  /** The commits that these finished reviews leave uncovered, themselves or by the content that they add up to. */
  uncovered(finished: Job[]): Due[] {
    const lacking = without(
      this.branch.due,
      finished.flatMap((job) => this.commitsOf(job)),
    );
    return lacking.length === 0
      ? []
      : coverByContent(this.branch, lacking, this.formerContents(finished)).uncovered;
  }

  /** The content of each earlier form of the branch that was reviewed throughout, such as the one before a squash. */
  private formerContents(finished: Job[]): Seen[] {
    const { repo } = this.branch;
    const ends = finished
      .flatMap((job) => endsOf(job)?.end ?? [])
      .filter((id) => this.former.has(id));
    const contents: Seen[] = [];
    for (const tip of tipsAmong(repo, [...new Set(ends)]).slice(-MAX_COMPARED)) {
      const { base, content } = contentAt(this.branch, tip);
      const then = readBranch(repo, base, tip);
      const unread = then.due.map(({ id }) => id).filter((id) => !this.patches.has(id));
      for (const [id, patch] of readPatches(repo, unread)) this.patches.set(id, patch);
      const lacking = without(then.due, finished.flatMap(this.targetsIn(then)));
      if (coverByContent(then, lacking, contents).uncovered.length === 0)
        contents.push(new Map(content));
    }
    return contents;
  }

  private targetsIn(branch: Branch): (job: Job) => string[] {
    const byMark = new Map<string | undefined, string[]>();
    for (const { id, ref } of branch.due) {
      const patch = this.patches.get(id);
      const marks = ref === id ? [id, patch?.id, patch?.digest] : [];
      for (const mark of marks.filter(Boolean)) byMark.set(mark, [...(byMark.get(mark) ?? []), id]);
    }
    return (job) => {
      const { start, end = "" } = endsOf(job) ?? {};
      if (start) return this.inRange(branch, start, end);
      const alike = byMark.get(this.digestOf(job) ?? (job.patch_id || undefined)) ?? [];
      const commits = byMark.get(end) ?? alike.slice(0, 1);
      // roborev moves a job to an amended commit if only white space differs, though the reviewer never saw that.
      const recorded = this.jobs.recorded.get(job);
      const reviewed = recorded?.ref === job.git_ref ? undefined : recorded?.digest;
      return commits.filter(
        (id) => reviewed === undefined || reviewed === this.patches.get(id)?.digest,
      );
    };
  }

  private inRange(branch: Branch, start: string, end: string): string[] {
    const last = branch.commits.get(end);
    if (!last) return [];
    const { tree, shared } = this.startOf(branch, start);
    const within = ancestry(branch, end);
    // The reviewer of a range is shown the difference between its ends.
    if (tree === undefined || tree === last.tree || shared === undefined) return [];
    const before = ancestry(branch, shared);
    return branch.due.map(({ id }) => id).filter((id) => within.has(id) && !before.has(id));
  }

  /** A range's start: its tree, and the last commit that it has in common with the branch. */
  private startOf({ repo, head, commits }: Branch, start: string) {
    const known = commits.has(start)
      ? { tree: commits.get(start)?.tree, shared: start }
      : this.starts.get(start + head);
    if (known) return known;
    const tree = findObjects(repo, [`${start}^{tree}`])[0]?.id;
    const found = {
      tree,
      shared: mergeBase(repo, start, [head]) ?? (start === emptyTree(repo) ? start : undefined),
    };
    this.starts.set(start + head, found);
    return found;
  }
}

function without(due: Due[], covered: Iterable<string>): Due[] {
  const ids = new Set(covered);
  return due.filter(({ id }) => !ids.has(id));
}

/** A commit at which the branch has content that was reviewed covers itself and all before it. `at` is that commit. */
export function coverByContent(
  branch: Branch,
  lacking: Due[],
  contents: Seen[],
): { uncovered: Due[]; at?: string } {
  if (contents.length === 0 || lacking.length === 0) return { uncovered: lacking };
  const newest = lacking.slice(-MAX_COMPARED).map(({ id }) => id);
  const at = [...new Set([branch.head, ...newest.reverse()])].find((id) => {
    const { base, content } = contentAt(branch, id);
    return contents.some((seen) => unseenFiles(branch.repo, base, seen, content).length === 0);
  });
  return at ? { uncovered: without(lacking, ancestry(branch, at)), at } : { uncovered: lacking };
}
