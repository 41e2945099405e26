import { localFolder } from "../fs/local.ts";
import type { Version } from "../git/changes.ts";
import { blobsAt, findObjects } from "../git/objects.ts";
import { diffTrees, treeOf, withLocalObjects } from "../git/scratch.ts";
import { classifier, isCode } from "../languages/file-kinds.ts";
import { closesOf, fileListMatcher } from "../ledger/rules/claims.ts";
import { previewClose } from "../ledger/rules/closing.ts";
import { riskAssessor } from "../ledger/rules/risk.ts";
import { isOpen, type Task, type Work } from "../ledger/work.ts";
import type { Rules } from "../model/events.ts";
import { AS_BASE, blobOf, DELETED, type Fingerprint } from "../model/fingerprint.ts";
import type { Project } from "./project.ts";
import type { WorkingTree } from "./tree.ts";

/**
 * The patch of one task. Each file starts as an earlier task left it, or else as the base has it,
 * and ends as this task leaves it. The reviewer of a high-risk task also gets what less risky tasks
 * wrote in the source files that it lists.
 */
export function taskDiff(project: Project, work: Work, task: Task, tree: WorkingTree): Buffer {
  const pending = isOpen(task) ? previewClose(work, task, tree).claims : [];
  const after = new Map([...task.closes.flatMap((close) => close.claims), ...pending]);
  const before = claimsBefore(task, tree);
  for (const [path, fingerprint] of writtenAhead(task, tree, work.rules)) {
    before.delete(path);
    if (!after.has(path)) after.set(path, fingerprint);
  }
  const paths = [...after.keys()];
  const local = localFolder(project.root);
  const repo = withLocalObjects(project.repo, local);
  const changes = new Map(tree.snapshot.changes.map((change) => [change.path, change]));
  const inBase = blobsAt(repo, tree.snapshot.base, paths).map((blob) =>
    blob ? { mode: "100644", blob } : null,
  );

  const treeWith = (fingerprints: Map<string, Fingerprint>, side: "before" | "after"): string => {
    const wanted = paths.map((path) => fingerprints.get(path) ?? AS_BASE);
    const objects = findObjects(
      repo,
      wanted.map((fingerprint) => (/^[0-9a-f]{40}/.test(fingerprint) ? blobOf(fingerprint) : "?")),
    );
    const files = paths.flatMap((path, index): [string, Version][] => {
      if (wanted[index] === DELETED) return [];
      const change = changes.get(path);
      const nearest = change ? change[wanted[index] === AS_BASE ? "before" : side] : inBase[index];
      const object = objects[index];
      // A version that was never committed is missing from other clones, so the nearest is shown.
      if (object?.type !== "blob") return nearest ? [[path, nearest]] : [];
      return [[path, { mode: (nearest ?? change?.after)?.mode ?? "100644", blob: object.id }]];
    });
    return treeOf(project.repo, local, files);
  };
  const extensions = new Set(paths.filter(isCode).flatMap((path) => /\.\w+$/.exec(path) ?? []));
  return diffTrees(
    repo,
    local,
    [treeWith(before, "before"), treeWith(after, "after")],
    [...extensions],
  );
}

/** The files of a high-risk task that, until it first closed, only less risky tasks had changed. */
function writtenAhead(task: Task, tree: WorkingTree, rules: Rules): Map<string, Fingerprint> {
  const files = new Map<string, Fingerprint>();
  if (task.risk !== "high") return files;
  const [isListed, kindOf] = [fileListMatcher(task.files), classifier(rules)];
  const assess = riskAssessor(tree.works, rules);
  const reviewed = new Set<string>();
  for (const { task: closer, close } of closesOf(tree.works)) {
    if (closer === task) break;
    for (const [path, fingerprint] of close.claims) {
      if (assess(closer).risk === "high") reviewed.add(path);
      if (isListed(path) && kindOf(path) === "source") files.set(path, fingerprint);
    }
  }
  return new Map([...files].filter(([path]) => !reviewed.has(path)));
}

/** How other tasks had left each file when this task first claimed it, or by now if it has not. */
function claimsBefore(task: Task, tree: WorkingTree): Map<string, Fingerprint> {
  const earlier = new Map<string, Fingerprint>();
  const claimedByTask = new Set<string>();
  for (const { task: closer, close } of closesOf(tree.works)) {
    for (const [path, fingerprint] of close.claims) {
      if (closer === task) claimedByTask.add(path);
      else if (!claimedByTask.has(path)) earlier.set(path, fingerprint);
    }
  }
  return earlier;
}
