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

/** For each file, the last task to claim it and how it left it. */
export function standingClaims(works: Work[]): Map<string, Claim> {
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
 * `open` are the changes that no closed task left as they now are, among them claimed files that went back to the
 * base's. `moved` gives the new path of each claimed file that the base has renamed.
 */
export function compareClaims(
  claims: Map<string, Pick<Claim, "fingerprint">>,
  changed: Content,
  baseBlobs: BaseBlobs,
): { open: Content; moved: Map<string, string> } {
  const now = new Map(changed);
  const gone = [...claims].filter(
    ([path, claim]) => !now.has(path) && claim.fingerprint !== AS_BASE,
  );
  const blobs = baseBlobs(gone.map(([path]) => path));
  const movable = new Map<string | undefined, string>();
  const open = new Map<string, Fingerprint>();
  for (const [index, [path, { fingerprint }]] of gone.entries()) {
    // The base may have taken in the same change, as when a branch below this one merges.
    if ((blobs[index] ?? DELETED) === blobOf(fingerprint)) continue;
    open.set(path, AS_BASE);
    if (blobs[index] === undefined && diffOf(fingerprint)) movable.set(diffOf(fingerprint), path);
  }
  const unclaimed = changed.filter(
    ([path, fingerprint]) => !matches(claims.get(path)?.fingerprint, fingerprint),
  );
  // The base may have renamed the file, and a rebase taken the claimed change along. Then the base has the new name.
  const alike = unclaimed
    .filter(([, fingerprint]) => movable.has(diffOf(fingerprint)))
    .map(([path]) => path);
  const alikeBlobs = baseBlobs(alike);
  const inBase = new Set(alike.filter((_, index) => alikeBlobs[index]));
  const moved = new Map<string, string>();
  for (const [path, fingerprint] of unclaimed) {
    const from = movable.get(diffOf(fingerprint)) as string;
    if (inBase.has(path) && open.delete(from)) moved.set(from, path);
    else open.set(path, fingerprint);
  }
  return { open: [...open], moved };
}

/** Whether a file belongs to another active task: that one lists it under `Files:`, and this one does not. */
export function isAnothers(work: Work, task: Task): (path: string) => boolean {
  const others = work.tasks.filter((other) => other !== task && other.status === "active");
  if (others.length === 0) return () => false;
  const theirs = lists(others.flatMap((other) => other.files));
  const ours = lists(task.files);
  return (path) => theirs(path) && !ours(path);
}

/** A `Files:` entry is first of all a path as typed, since real ones such as app/[id].ts look like globs. */
export function lists(entries: string[]): (path: string) => boolean {
  const plain = new Set(entries.map((entry) => entry.replace(/^\.\/|\/$/g, "")));
  const isMatch = matcher(
    entries.filter((entry) => /[*?{]/.test(entry) && entry.length <= MAX_GLOB),
  );
  return (path) => {
    const parts = path.split("/");
    return (
      parts.some((_, index) => plain.has(parts.slice(0, index + 1).join("/"))) || isMatch(path)
    );
  };
}
