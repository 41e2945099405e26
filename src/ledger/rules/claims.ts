import { matcher } from "../../fs/glob.ts";
import {
  AS_BASE,
  blobOf,
  type Content,
  DELETED,
  diffOf,
  type Fingerprint,
  matches,
} from "../../model/fingerprint.ts";
import { MAX_GLOB } from "../../model/limits.ts";
import type { Close, Task, Work } from "../work.ts";

/** A file that a closed task changed. `n` is the counter of the `done` event. */
export interface Claim {
  fingerprint: Fingerprint;
  work: Work;
  task: Task;
  n: number;
}

/** Every close of these works' tasks, in the order in which they happened. */
export function closesOf(works: Work[]): { work: Work; task: Task; close: Close }[] {
  return works
    .flatMap((work) =>
      work.tasks.flatMap((task) => task.closes.map((close) => ({ work, task, close }))),
    )
    .sort((a, b) => a.close.n - b.close.n);
}

/** For each file, the last task that claimed it, and the content that it had then. */
export function latestClaims(works: Work[]): Map<string, Claim> {
  const claims = new Map<string, Claim>();
  for (const { work, task, close } of closesOf(works)) {
    for (const [path, fingerprint] of close.claims)
      claims.set(path, { fingerprint, work, task, n: close.n });
  }
  return claims;
}

/** Every file that a task has claimed. */
export function filesOf(task: Task): string[] {
  return [...new Set(task.closes.flatMap((close) => close.claims.map(([path]) => path)))];
}

/** The blobs that the merge base has at these paths. */
export type BaseBlobs = (paths: string[]) => (string | undefined)[];

/**
 * Compares the changed files with the claims. `open` lists the changes that no claim matches,
 * including claimed files that were reverted. `moved` gives the new path of each claimed file that
 * the base branch has renamed.
 */
export function compareClaims(
  claims: Map<string, Pick<Claim, "fingerprint">>,
  changed: Content,
  baseBlobs: BaseBlobs,
): { open: Content; moved: Map<string, string> } {
  const now = new Map(changed);
  const unchanged = [...claims].filter(
    ([path, claim]) => !now.has(path) && claim.fingerprint !== AS_BASE,
  );
  const blobs = baseBlobs(unchanged.map(([path]) => path));
  const oldPathByDiff = new Map<string | undefined, string>();
  const open = new Map<string, Fingerprint>();
  for (const [index, [path, { fingerprint }]] of unchanged.entries()) {
    // The base branch may contain the same change by now, as when a parent branch is merged.
    if ((blobs[index] ?? DELETED) === blobOf(fingerprint)) continue;
    open.set(path, AS_BASE);
    if (blobs[index] === undefined && diffOf(fingerprint))
      oldPathByDiff.set(diffOf(fingerprint), path);
  }
  const unclaimed = changed.filter(
    ([path, fingerprint]) => !matches(claims.get(path)?.fingerprint, fingerprint),
  );
  // If the base branch renamed a claimed file, a rebase carries the change to the new name.
  const candidates = unclaimed
    .filter(([, fingerprint]) => oldPathByDiff.has(diffOf(fingerprint)))
    .map(([path]) => path);
  const candidateBlobs = baseBlobs(candidates);
  const inBase = new Set(candidates.filter((_, index) => candidateBlobs[index]));
  const moved = new Map<string, string>();
  for (const [path, fingerprint] of unclaimed) {
    const from = oldPathByDiff.get(diffOf(fingerprint)) as string;
    if (inBase.has(path) && open.delete(from)) moved.set(from, path);
    else open.set(path, fingerprint);
  }
  return { open: [...open], moved };
}

/** Tests whether another active task lists a file under `Files:` and this task does not. */
export function belongsToOtherTask(work: Work, task: Task): (path: string) => boolean {
  // Another tool's plan only mentions files, which is too little to go by before work has begun.
  const isUnderWay = ({ status, tally }: Task) =>
    status === "active" && (!work.plan.format || tally.runs > 0);
  const others = work.tasks.filter((other) => other !== task && isUnderWay(other));
  if (others.length === 0) return () => false;
  const theirs = fileListMatcher(others.flatMap((other) => other.files));
  const ours = fileListMatcher(task.files);
  return (path) => theirs(path) && !ours(path);
}

/**
 * Tests a path against `Files:` entries. Each entry is also compared literally, because real paths
 * such as app/[id].ts look like globs.
 */
export function fileListMatcher(entries: string[]): (path: string) => boolean {
  const literal = new Set(entries.map((entry) => entry.replace(/^\.\/|\/$/g, "")));
  const isMatch = matcher(
    entries.filter((entry) => /[*?{]/.test(entry) && entry.length <= MAX_GLOB),
  );
  return (path) => {
    const parts = path.split("/");
    return (
      parts.some((_, index) => literal.has(parts.slice(0, index + 1).join("/"))) || isMatch(path)
    );
  };
}
