import { Refusal } from "../errors.ts";
import { commitOf, mergeBase } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";

/**
 * After a pull request's base is changed, GitHub keeps its test merge with the old base until the
 * next push. `tips` are the known tips of the base branch.
 */
export function refuseStaleMerge(repo: Repo, head: string, base: string, tips: string[]): void {
  const parent = commitOf(repo, "HEAD^2") === head ? commitOf(repo, "HEAD^1") : undefined;
  if (!parent || tips.some((tip) => mergeBase(repo, tip, [parent]) === parent)) return;
  throw new Refusal(
    "stale-merge",
    `GitHub's test merge was not made with ${base}, as happens after a change of base branch`,
    "push a commit, even an empty one, so that GitHub makes a new merge",
  );
}
