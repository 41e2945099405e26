// A Verify command can pass on another task's work, so passing it does not show that a task was
// done.

import type { FileKind } from "../../model/file-kind.ts";
import { listOf } from "../../text.ts";
import type { Task, Work } from "../work.ts";
import { fileListMatcher, filesOf } from "./claims.ts";

/** The branch on which a task closes. */
export interface Branch {
  kindOf: (path: string) => FileKind;
  /** Every file that it changes, documents included. */
  changed: string[];
  /** Those of these paths that it does not have. */
  missing: (paths: string[]) => string[];
}

export interface Emptiness {
  /** Continues "Task 2 ...". */
  problem: string;
  /** False if the task may have been done in documents or configuration. */
  isCertain: boolean;
}

/** Other tools' plans have tasks such as "Checkpoint" or "Documentation", which need no code. */
const NEEDS_NO_CODE = new RegExp(
  String.raw`\b(?:check|verif|valid|review|test|final|polish|clean|doc|readme|manual|qa\b|` +
    "deploy|release|prepar|research|investigat|archiv|commit)|验证|测试|检查|文档|検証|確認|テスト",
  "i",
);

const isCodeIn =
  ({ kindOf }: Branch) =>
  (path: string) =>
    ["source", "test"].includes(kindOf(path));

/** Why a task that claims these files looks as if it was not done, or null if it does not. */
export function emptinessOf(
  work: Work,
  task: Task,
  claimed: string[],
  branch: Branch,
): Emptiness | null {
  const isCode = isCodeIn(branch);
  if (claimed.some(isCode)) return onlyTests(work, task, claimed, branch);
  const neverCreated = missingFiles(task, branch);
  const alone = coveredAlone(work, task, isCode);
  const faults = [
    alone.length > 0 ? `is all that covers ${listOf(alone)}` : [],
    neverCreated.length > 0 ? `never created ${listOf(neverCreated)}` : [],
  ].flat();
  const documents = branch.changed.filter(
    (path) => branch.kindOf(path) === "ignored" && !isPlanFile(work, path),
  );
  const others = [...claimed, ...documents];
  const isDoneInOthers = others.some(fileListMatcher(task.files));
  if (faults.length === 0) {
    // Such a plan may link no requirement and list no file, so only its title says what it is for.
    const isIdle = work.plan.format && claimed.length === 0 && !isDoneInOthers;
    return isIdle && !NEEDS_NO_CODE.test(task.title)
      ? { problem: "changed no source or test file", isCertain: false }
      : null;
  }
  const problem = `changed no source or test file, although it ${faults.join(", and ")}`;
  if (neverCreated.length > 0) return { problem, isCertain: true };
  return isDoneInOthers
    ? null
    : { problem, isCertain: others.length === 0 || task.files.length > 0 };
}

/** The task's requirements that no other task covers with a file of this sort. */
function coveredAlone(work: Work, task: Task, counts: (path: string) => boolean): string[] {
  const coveredByOthers = new Set(
    work.tasks
      .filter((other) => other.id !== task.id && (other.shippedIn || filesOf(other).some(counts)))
      .flatMap((other) => other.covers),
  );
  return task.covers.filter((id) => !coveredByOthers.has(id));
}

/** A test needs no proof, so one that checks nothing could stand in for a whole feature. */
function onlyTests(
  work: Work,
  task: Task,
  claimed: string[],
  { kindOf }: Branch,
): Emptiness | null {
  const isSource = (path: string) => kindOf(path) === "source";
  const isForTests = task.files.length > 0 && !task.files.some(isSource);
  if (isForTests || NEEDS_NO_CODE.test(task.title)) return null;
  if (!claimed.every((path) => kindOf(path) === "test")) return null;
  const alone = coveredAlone(work, task, isSource);
  const problem = `changed only tests, although it is all that covers ${listOf(alone)}`;
  return alone.length > 0 ? { problem, isCertain: false } : null;
}

/** The plan, its spec and the other files in its folder, and sp's own files. */
function isPlanFile({ plan }: Work, path: string): boolean {
  const folder = plan.format && plan.path?.match(/^(.+\/)tasks\.md$/)?.[1];
  if (path === plan.path || path === plan.spec?.path) return true;
  return /^(?:\.superpowers|openspec)\//.test(path) || Boolean(folder && path.startsWith(folder));
}

/** The source and test files that a task lists by name, and that do not exist. */
export function missingFiles(task: Task, branch: Branch): string[] {
  // A plan may give a path from a package's folder. A file that the branch deletes is changed too.
  const isChanged = (listed: string) =>
    branch.changed.some((path) => `/${path}`.endsWith(`/${listed}`));
  const named = task.files.filter((path) => /\.\w+$/.test(path) && !/[*?{]/.test(path));
  return branch.missing(named.filter((path) => isCodeIn(branch)(path) && !isChanged(path)));
}
