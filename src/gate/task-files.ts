import { closesOf } from "../ledger/rules/claims.ts";
import type { Tree } from "../ledger/rules/closing.ts";
import type { Task } from "../ledger/work.ts";
import { AS_BASE, blobOf, DELETED, type Fingerprint } from "../model/fingerprint.ts";
import type { TargetFile } from "../proof/request.ts";

export const isGone = (fingerprint: Fingerprint | undefined): boolean =>
  fingerprint === AS_BASE || fingerprint === DELETED;

/** For each task, the files that it claimed, by path. */
export function claimHistory({ works, open }: Tree): Map<Task, Map<string, TargetFile>> {
  const history = new Map(
    works.flatMap((work) => work.tasks.map((task) => [task, new Map<string, TargetFile>()])),
  );
  const latest = new Map<string, TargetFile>();
  for (const { task, close } of closesOf(works)) {
    const files = history.get(task) as Map<string, TargetFile>;
    for (const [path, fingerprint] of close.claims) {
      const last = latest.get(path);
      const file = files.get(path) ?? {
        path,
        found: last?.left ?? null,
        left: "",
        isShared: false,
      };
      file.left = blobOf(fingerprint);
      if (last && last !== file) last.isShared = file.isShared = true;
      files.set(path, file);
      latest.set(path, file);
    }
  }
  // A file that changed after its last task closed is shared with that change.
  for (const [path] of open) Object.assign(latest.get(path) ?? {}, { isShared: true });
  return history;
}

/** Follows a task's file to its new path, if the base or a later task has moved it unchanged. */
export function renames({ works, claims, moved }: Tree): (file: TargetFile) => TargetFile {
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
