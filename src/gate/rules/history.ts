import { closesOf } from "../../ledger/rules/claims.ts";
import type { Tree } from "../../ledger/rules/closing.ts";
import type { Task, Work } from "../../ledger/work.ts";
import { AS_BASE, blobOf, DELETED, type Fingerprint } from "../../model/fingerprint.ts";

/** A file that a task claimed, with the blobs that the task found and left there. Git may no longer have those. */
export interface TaskFile {
  path: string;
  /** Null when no earlier task had claimed it. */
  found: string | null;
  left: string;
  /** Whether another task claimed it too. */
  isShared: boolean;
}

export const isGone = (fingerprint: Fingerprint | undefined): boolean =>
  fingerprint === AS_BASE || fingerprint === DELETED;

/** For each task, the files that it claimed, by path. */
export function claimHistory(works: Work[]): Map<Task, Map<string, TaskFile>> {
  const history = new Map(
    works.flatMap((work) => work.tasks.map((task) => [task, new Map<string, TaskFile>()])),
  );
  const standing = new Map<string, TaskFile>();
  for (const { task, close } of closesOf(works)) {
    const files = history.get(task) as Map<string, TaskFile>;
    for (const [path, fingerprint] of close.claims) {
      const last = standing.get(path);
      const file = files.get(path) ?? {
        path,
        found: last?.left ?? null,
        left: "",
        isShared: false,
      };
      file.left = blobOf(fingerprint);
      if (last && last !== file) last.isShared = file.isShared = true;
      files.set(path, file);
      standing.set(path, file);
    }
  }
  return history;
}

/** Follows a task's file to where the base has moved it, or a later task has, as it was. */
export function renames({ works, claims, moved }: Tree): (file: TaskFile) => TaskFile {
  const claimed = closesOf(works).flatMap(({ close }) => close.claims);
  const lastPathOf = new Map(
    claimed.filter(([, left]) => !isGone(left)).map(([path, left]) => [blobOf(left), path]),
  );
  return (file) => {
    const byTask = isGone(claims.get(file.path)?.fingerprint)
      ? lastPathOf.get(file.left)
      : undefined;
    return { ...file, path: moved.get(file.path) ?? byTask ?? file.path };
  };
}
