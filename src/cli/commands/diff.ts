import { findObjects } from "../../git/objects.ts";
import { gitBytes } from "../../git/repo.ts";
import { treeOf, withLocalObjects } from "../../git/scratch.ts";
import { AS_BASE, blobOf, type Content, DELETED } from "../../ledger/fingerprint.ts";
import { closesOf, filesOf } from "../../ledger/rules/claims.ts";
import { tryClose } from "../../ledger/rules/closing.ts";
import { isOpen } from "../../ledger/work.ts";
import { localFolder } from "../../project/files.ts";
import { readTree } from "../../project/tree.ts";
import type { Run } from "../call.ts";
import { relay, warn } from "../output.ts";
import { openSession, taskOf } from "../session.ts";

/** From each file as the task found it (an earlier task's claim, else the base) to how the task leaves it. */
export const run: Run = async (call) => {
  const { project, work } = await openSession(call);
  const task = taskOf(work, call.args[0]);
  const tree = await readTree(project, work);
  const left = new Map([
    ...task.closes.flatMap((close) => close.claims),
    ...(isOpen(task) ? tryClose(work, task, tree).claims : []),
  ]);
  const found = new Map<string, string>();
  const settled = new Set<string>();
  const own = new Set(filesOf(task));
  for (const { task: closer, close } of closesOf(tree.works)) {
    for (const [path, fingerprint] of close.claims) {
      if (closer === task && own.has(path)) settled.add(path);
      else if (!settled.has(path)) found.set(path, fingerprint);
    }
  }
  const local = localFolder(project.root);
  const repo = withLocalObjects(project.repo, local);
  const paths = [...left.keys()];
  const atBase = findObjects(
    repo,
    paths.map((path) => `${tree.snapshot.base}:${repo.prefix}${path}`),
  ).map((object) => object?.id);
  const changes = new Map(tree.snapshot.changes.map((change) => [change.path, change.after?.blob]));
  const now = paths.map((path, index) => (changes.has(path) ? changes.get(path) : atBase[index]));
  // A claimed blob that was never committed is not in a colleague's clone; the nearest version stands in for it.
  const side = (fingerprints: Map<string, string>, nearest: (string | undefined)[]): string => {
    const wanted = paths.map((path) => fingerprints.get(path) ?? AS_BASE);
    const objects = findObjects(
      repo,
      wanted.map((fingerprint) => (/^[0-9a-f]{40}/.test(fingerprint) ? blobOf(fingerprint) : "?")),
    );
    const files = paths.flatMap((path, index): Content => {
      const kept = objects[index]?.type === "blob" ? objects[index].id : nearest[index];
      const blob = wanted[index] === AS_BASE ? atBase[index] : kept;
      return blob && wanted[index] !== DELETED ? [[path, blob]] : [];
    });
    return treeOf(project.repo, local, files);
  };
  const compare = ["diff-tree", "-p", "-M", "--stat=120", "--no-ext-diff", side(found, atBase), side(left, now)];
  const diff = gitBytes(repo, ["-c", "core.quotePath=false", ...compare]);
  if (diff.length === 0) warn(`Task ${task.id} has changed no source, test or support file`);
  relay("stdout", diff);
  return 0;
};
