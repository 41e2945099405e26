import { localFolder } from "../fs/files.ts";
import type { Version } from "../git/changes.ts";
import { blobsAt, findObjects } from "../git/objects.ts";
import { gitBytes } from "../git/run.ts";
import { treeOf, withLocalObjects } from "../git/scratch.ts";
import { closesOf } from "../ledger/rules/claims.ts";
import { tryClose } from "../ledger/rules/closing.ts";
import { isOpen, type Task, type Work } from "../ledger/work.ts";
import { AS_BASE, blobOf, DELETED, type Fingerprint } from "../model/fingerprint.ts";
import type { Project } from "./project.ts";
import type { WorkingTree } from "./tree.ts";

/** A patch from each file as the task found it (an earlier task's claim, else the base) to how the task leaves it. */
export function taskDiff(project: Project, work: Work, task: Task, tree: WorkingTree): Buffer {
  const open = isOpen(task) ? tryClose(work, task, tree).claims : [];
  const left = new Map([...task.closes.flatMap((close) => close.claims), ...open]);
  const paths = [...left.keys()];
  const local = localFolder(project.root);
  const repo = withLocalObjects(project.repo, local);
  const changes = new Map(tree.snapshot.changes.map((change) => [change.path, change]));
  const unchanged = blobsAt(repo, tree.snapshot.base, paths).map((blob) =>
    blob ? { mode: "100644", blob } : null,
  );

  const side = (fingerprints: Map<string, Fingerprint>, nearest: "before" | "after"): string => {
    const wanted = paths.map((path) => fingerprints.get(path) ?? AS_BASE);
    const objects = findObjects(
      repo,
      wanted.map((fingerprint) => (/^[0-9a-f]{40}/.test(fingerprint) ? blobOf(fingerprint) : "?")),
    );
    const files = paths.flatMap((path, index): [string, Version][] => {
      const change = changes.get(path);
      const version = change
        ? change[wanted[index] === AS_BASE ? "before" : nearest]
        : unchanged[index];
      // A claimed blob that was never committed is not in a colleague's clone; the nearest version stands in for it.
      const claimed = objects[index]?.type === "blob" && {
        mode: (version ?? change?.after)?.mode ?? "100644",
        blob: objects[index].id,
      };
      const shown = claimed || version;
      return shown && wanted[index] !== DELETED ? [[path, shown]] : [];
    });
    return treeOf(project.repo, local, files);
  };
  const trees = [side(foundBy(task, tree), "before"), side(left, "after")];
  return gitBytes(repo, [
    "-c",
    "core.quotePath=false",
    "diff-tree",
    "-p",
    "-M",
    "--stat=120",
    "--no-ext-diff",
    ...trees,
  ]);
}

/** How other tasks had left each file when this one first claimed it, or by now if it has not. */
function foundBy(task: Task, tree: WorkingTree): Map<string, Fingerprint> {
  const found = new Map<string, Fingerprint>();
  const taken = new Set<string>();
  for (const { task: closer, close } of closesOf(tree.works)) {
    for (const [path, fingerprint] of close.claims) {
      if (closer === task) taken.add(path);
      else if (!taken.has(path)) found.set(path, fingerprint);
    }
  }
  return found;
}
