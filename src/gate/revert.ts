import { workOfPath } from "../fs/layout.ts";
import { changedFiles } from "../git/changes.ts";
import { type MergedChange, mergedChanges } from "../git/history.ts";
import { fileAt, findObjects } from "../git/objects.ts";
import { matches } from "../model/fingerprint.ts";
import type { Range } from "./facts.ts";

/** How many of the last changes to the same files are compared. */
const MAX_CANDIDATES = 200;
const MAX_COMPARISONS = 20;
const SIZED_PATHS = 3;
/** More paths than this would not fit on every system's command line. */
const MAX_PATHS = 100;

/**
 * The merged change that a range undoes exactly, but for prose. A pull request that was merged by
 * rebase is several commits in a row, and is named by the last. A revert of a revert is found too.
 */
export function revertedChange({ repo, commit, mergeBase, changes, kindOf }: Range) {
  const code = changes.filter(({ kind }) => kind !== "ignored").map(({ path }) => path);
  const ledgers = changes.map(({ path }) => path).filter(workOfPath);
  const compared = [...code, ...ledgers];
  if (compared.length === 0) return undefined;
  const history = mergedChanges(repo, mergeBase, MAX_CANDIDATES, compared.slice(0, MAX_PATHS));
  const runs = runsOf(history, new Set(compared), (path) => kindOf(path) !== "ignored");
  // A file shrinks by as much as it grew, which rules out most changes without a diff.
  const sample = compared.slice(0, SIZED_PATHS);
  const ranges = [{ parent: commit, commit: mergeBase }, ...runs];
  const names = ranges.flatMap((range) =>
    [range.parent, range.commit].flatMap((id) => sample.map((path) => fileAt(repo, id, path))),
  );
  const sizes = findObjects(repo, runs.length > 0 ? names : []).map((blob) => blob?.size ?? 0);
  const growthOf = (index: number) => {
    const own = sizes.slice(2 * index * sample.length, 2 * (index + 1) * sample.length);
    return sample.map((_, at) => (own[sample.length + at] ?? 0) - (own[at] ?? 0)).join();
  };
  const candidates = runs.filter((_, index) => growthOf(index + 1) === growthOf(0));
  if (candidates.length === 0) return undefined;
  const fingerprints = (from: string, to: string) =>
    new Map(changedFiles(repo, from, to).map(({ path, fingerprint }) => [path, fingerprint]));
  const undone = fingerprints(commit, mergeBase);
  const now = new Map(changes.map(({ path, fingerprint }) => [path, fingerprint]));
  return candidates.slice(0, MAX_COMPARISONS).find(({ parent, commit: last }) => {
    const done = fingerprints(parent, last);
    const back = fingerprints(last, parent);
    // Both directions are compared, since a fingerprint may match by the new content alone.
    return compared.every(
      (path) => matches(done.get(path), undone.get(path)) && matches(back.get(path), now.get(path)),
    );
  });
}

/**
 * Each run of commits in a row that changes all of these files and no other code, as one change.
 */
function runsOf(history: MergedChange[], wanted: Set<string>, isCode: (path: string) => boolean) {
  return history.flatMap((last, start) => {
    const runs: MergedChange[] = [];
    const seen = new Set<string>();
    let expected = last.commit;
    for (const { commit, parent, paths } of history.slice(start, start + MAX_COMPARISONS)) {
      if (commit !== expected || paths.some((path) => isCode(path) && !wanted.has(path))) break;
      for (const path of paths) if (wanted.has(path)) seen.add(path);
      if (seen.size === wanted.size) runs.push({ ...last, parent });
      expected = parent;
    }
    return runs;
  });
}
