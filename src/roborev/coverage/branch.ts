import { changedFiles } from "../../git/changes.ts";
import { type Commit, listCommits } from "../../git/commits.ts";
import { emptyTree, mergeBase } from "../../git/refs.ts";
import type { Repo } from "../../git/repo.ts";
import { type Content, diffOf } from "../../model/fingerprint.ts";
import { needsReview, reviewableContent } from "../content.ts";

export interface ReviewableCommit extends Commit {
  /** What roborev should review: the commit, or a range if the commit's own diff shows nothing. */
  ref: string;
}

/** The commits from a merge base to a head. */
export interface Branch {
  repo: Repo;
  base: string;
  head: string;
  /** Parents come before their children. */
  commits: Map<string, Commit>;
  /** The commits that need a review. */
  reviewable: ReviewableCommit[];
}

export function readBranch(repo: Repo, base: string, head: string): Branch {
  const list = listCommits(repo, base, head);
  const reviewable = list.flatMap((commit): ReviewableCommit[] => {
    const [ours = "", theirs] = commit.parents;
    if (theirs && isCleanMerge(repo, commit.id, ours, theirs)) return [];
    if (commit.files.some(({ path }) => needsReview(path))) return [{ ...commit, ref: commit.id }];
    // A merge that resolves a conflict by taking one side has an empty diff of its own.
    return theirs ? [{ ...commit, ref: `${theirs}..${commit.id}` }] : [];
  });
  const commits = new Map(list.map((commit) => [commit.id, commit]));
  return { repo, base, head, commits, reviewable };
}

/** Whether a merge applies exactly our edits to their side, even if files were renamed there. */
function isCleanMerge(repo: Repo, merge: string, ours: string, theirs: string): boolean {
  const ancestor = mergeBase(repo, ours, [theirs]) ?? emptyTree(repo);
  const changes = (from: string, to: string) => reviewableContent(changedFiles(repo, from, to));
  const edits = (content: Content) =>
    content.map(([path, fingerprint]) => diffOf(fingerprint) ?? `${path} ${fingerprint}`).sort();
  const differing = new Map(changes(theirs, ours));
  const ourChanges = changes(ancestor, ours).filter(([path]) => differing.has(path));
  return edits(ourChanges).join() === edits(changes(theirs, merge)).join();
}

/** How a current or former commit of the branch differs from its own merge base. */
export function contentAt(branch: Branch, commit: string): { base: string; content: Content } {
  const { repo, head } = branch;
  const base =
    (commit === head ? undefined : mergeBase(repo, commit, [branch.base])) ?? branch.base;
  return { base, content: reviewableContent(changedFiles(repo, base, commit)) };
}

/** What to ask roborev for, so that one review shows these commits and all between them. */
export function rangeOver(branch: Branch, commits: ReviewableCommit[]): string | undefined {
  const [first, last] = [commits[0], commits.at(-1)];
  if (!first || !last || first === last) return first?.ref;
  const all = [...branch.commits.values()];
  // A range that starts before a merge would show all that the merge brought in, too.
  const hasMerge = all
    .slice(all.findIndex(({ id }) => id === first.id))
    .some((one) => one.parents[1]);
  return hasMerge
    ? `${branch.base}..${branch.head}`
    : `${first.parents[0] ?? branch.base}..${last.id}`;
}

/** A commit and its ancestors on the branch. */
export function ancestry({ commits }: Branch, id: string): Set<string> {
  const found = new Set(commits.has(id) ? [id] : []);
  for (const next of found) {
    for (const parent of commits.get(next)?.parents ?? [])
      if (commits.has(parent)) found.add(parent);
  }
  return found;
}

/** The files that later commits changed, apart from changes that were reverted again. */
export function changedAfter(branch: Branch, id: string): string[] {
  const earlier = ancestry(branch, id);
  const blobs = new Map<string, { before: string; after: string }>();
  for (const commit of branch.reviewable.filter((commit) => !earlier.has(commit.id))) {
    for (const { path, before, after } of commit.files)
      blobs.set(path, { before: blobs.get(path)?.before ?? before, after });
  }
  return [...blobs].flatMap(([path, { before, after }]) =>
    before !== after && needsReview(path) ? path : [],
  );
}
