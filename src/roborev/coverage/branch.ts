import { changedFiles } from "../../git/changes.ts";
import { type Commit, listCommits } from "../../git/commits.ts";
import { emptyTree, mergeBase } from "../../git/refs.ts";
import type { Repo } from "../../git/repo.ts";
import { type Content, diffOf } from "../../model/fingerprint.ts";
import { contentOf, needsReview } from "../content.ts";

/** A commit that needs a review. */
export interface Due extends Commit {
  /** What to ask roborev for: the commit, or a range where the commit's own diff would not show its effect. */
  ref: string;
}

/** The commits from a merge base to a head. */
export interface Branch {
  repo: Repo;
  base: string;
  head: string;
  /** Each after its parents. */
  commits: Map<string, Commit>;
  due: Due[];
}

export function readBranch(repo: Repo, base: string, head: string): Branch {
  const commits = listCommits(repo, base, head);
  const due = commits.flatMap((commit): Due[] => {
    const [ours = "", theirs] = commit.parents;
    if (theirs && isCleanMerge(repo, commit.id, ours, theirs)) return [];
    if (commit.files.some(({ path }) => needsReview(path))) return [{ ...commit, ref: commit.id }];
    // A merge that settles a conflict by taking one side has no line of its own for the reviewer to see.
    return theirs ? [{ ...commit, ref: `${theirs}..${commit.id}` }] : [];
  });
  return { repo, base, head, commits: new Map(commits.map((commit) => [commit.id, commit])), due };
}

/** Whether the merge makes to their side just the edits that ours had made, under whatever names the files now have. */
function isCleanMerge(repo: Repo, merge: string, ours: string, theirs: string): boolean {
  const shared = mergeBase(repo, ours, [theirs]) ?? emptyTree(repo);
  const changes = (from: string, to: string) => contentOf(changedFiles(repo, from, to));
  const edits = (content: Content) =>
    content
      .map(([path, fingerprint]) => diffOf(fingerprint) ?? `${path} ${fingerprint}`)
      .sort()
      .join();
  const differing = new Map(changes(theirs, ours));
  return (
    edits(changes(shared, ours).filter(([path]) => differing.has(path))) ===
    edits(changes(theirs, merge))
  );
}

/** How a commit, on the branch or once on it, differs from the base as that was then. */
export function contentAt(
  { repo, base, head }: Branch,
  commit: string,
): { base: string; content: Content } {
  const from = commit === head ? base : (mergeBase(repo, commit, [base]) ?? base);
  return { base: from, content: contentOf(changedFiles(repo, from, commit)) };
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

/** The files that the branch's other commits left otherwise than one of its commits has them. */
export function changedAfter(branch: Branch, id: string): string[] {
  const earlier = ancestry(branch, id);
  const blobs = new Map<string, { before: string; after: string }>();
  for (const commit of branch.due.filter((due) => !earlier.has(due.id))) {
    for (const { path, before, after } of commit.files)
      blobs.set(path, { before: blobs.get(path)?.before ?? before, after });
  }
  return [...blobs].flatMap(([path, { before, after }]) =>
    before !== after && needsReview(path) ? path : [],
  );
}
