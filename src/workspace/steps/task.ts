import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal, UsageError } from "../../errors.ts";
import { localFolder } from "../../fs/local.ts";
import { MAX_TEXT_MB, peekText } from "../../fs/read.ts";
import { findObjects, readObjects } from "../../git/objects.ts";
import { isMerging } from "../../git/refs.ts";
import { withLocalObjects } from "../../git/scratch.ts";
import { hasKnownComments, layoutHash } from "../../languages/comments.ts";
import { classifier, looksLikeData } from "../../languages/file-kinds.ts";
import { writtenLines } from "../../ledger/lines.ts";
import { filesOf } from "../../ledger/rules/claims.ts";
import { dependencyGap, previewClose } from "../../ledger/rules/closing.ts";
import { type Branch, type Emptiness, emptinessOf } from "../../ledger/rules/empty-task.ts";
import { verifyOf } from "../../ledger/rules/runs.ts";
import { isOpen, type Task, type Work } from "../../ledger/work.ts";
import { AS_BASE, blobOf, type Content, DELETED } from "../../model/fingerprint.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import type { Project } from "../project.ts";
import { openTaskOf, refuseDrift, type Session, taskOf } from "../session.ts";
import { record } from "../store/record.ts";
import { readTree, type WorkingTree } from "../tree.ts";
import { type CheckpointGaps, FIX_THE_GAPS } from "./next.ts";

export interface CloseOptions {
  /** Why the task is done although it changed no code. */
  reason?: string;
  /** Runs the task's Verify command, and records the result. */
  runVerify: (task: Task) => Promise<void>;
  checkpoints: CheckpointGaps;
}

/**
 * Closes a task and claims its files. A passing run that is missing or stale is made first. If
 * other evidence is missing, the refusal is recorded instead.
 */
export async function closeTask(
  session: Session,
  task: Task,
  options: CloseOptions,
): Promise<{ work: Work; tree: WorkingTree }> {
  const { project } = session;
  const { id } = task;
  const refusal = (code: string, gaps: string[]) =>
    new Refusal(code, `Task ${id} cannot be marked done yet:`, FIX_THE_GAPS, gaps);
  await refuseDrift(project, session.work);
  // Until a merge is committed, the changes that it brings in would look like this task's own.
  if (isMerging(project.repo)) {
    throw refusal("merge-in-progress", [
      "a merge is under way; commit it, or run `git merge --abort`",
    ]);
  }
  const waiting = dependencyGap(session.work, task);
  if (waiting) throw refusal("dependency-open", [waiting]);

  let attempt = await tryToClose(session, id, options, verifyOf(task) !== null);
  if (attempt.needsRun) {
    await options.runVerify(taskOf(attempt.work, id));
    attempt = await tryToClose(session, id, options, false);
  }
  if (attempt.gaps.length > 0) throw refusal("evidence-missing", attempt.gaps);
  return attempt;
}

async function tryToClose(
  session: Session,
  id: number,
  { reason, checkpoints }: CloseOptions,
  mayRun: boolean,
) {
  const { project } = session;
  const scrub = (text: string) => redactorFor(project.root).prose(text);
  let found!: { tree: WorkingTree; gaps: string[]; needsRun: boolean };
  const work = await record(project, session, async (current) => {
    const task = openTaskOf(current, id);
    // The tree is read under the lock, so that two tasks that close at once cannot claim one file.
    const tree = await readTree(project, current);
    const { claims, gaps: missing } = previewClose(current, task, tree);
    found = { tree, gaps: [], needsRun: mayRun && missing.some(({ kind }) => kind === "green") };
    if (found.needsRun) return { drafts: [] };
    const claimed = [...filesOf(task), ...claims.map(([path]) => path)];
    const empty = emptinessOf(current, task, claimed, branchOf(project, current, tree));
    const why = reason === undefined ? task.closes.at(-1)?.reason : scrub(reason);
    found.gaps = [
      ...missing.map((gap) => gap.message),
      ...(empty?.isCertain && why === undefined ? [emptyTaskGap(id, empty)] : []),
      ...(await checkpoints(project, current, tree, { at: "done", task })),
    ];
    if (found.gaps.length > 0)
      return { drafts: [{ type: "refused", task: id, gaps: found.gaps.map(scrub) }] };
    const details = {
      layouts: layoutsOf(project.root, claims, tree),
      lines: linesOf(project, claims, tree),
      reason: empty ? why : undefined,
    };
    return { drafts: [{ type: "done", task: id, claims, ...details }], after: tree.works };
  });
  return { ...found, work };
}

function emptyTaskGap(id: number, { problem }: Emptiness): string {
  return (
    `it ${problem}; make its change, or if none is needed, run \`sp done ${id} --reason ` +
    `"<why>"\``
  );
}

function branchOf({ root }: Project, { rules }: Work, { snapshot }: WorkingTree): Branch {
  return {
    kindOf: classifier(rules),
    changed: snapshot.changes.map(({ path }) => path),
    missing: (paths) => paths.filter((path) => !existsSync(join(root, path))),
  };
}

/**
 * What `sp why` needs: the lines that differ from how the last task, or the base, left each file.
 */
function linesOf(project: Project, claims: Content, tree: WorkingTree): Content | undefined {
  const claimed = new Set(claims.map(([path]) => path));
  const files = tree.snapshot.changes.filter(
    ({ path, kind, after }) => claimed.has(path) && after && kind !== "support",
  );
  const repo = withLocalObjects(project.repo, localFolder(project.root));
  const blobs = files.map(({ path, before, renamedFrom }) => {
    const left = tree.claims.get(path)?.fingerprint ?? AS_BASE;
    return left === AS_BASE
      ? (before ?? renamedFrom)?.blob
      : left === DELETED
        ? undefined
        : blobOf(left);
  });
  const present = findObjects(
    repo,
    blobs.flatMap((blob) => blob ?? []),
  ).flatMap((object) =>
    object?.type === "blob" && object.size <= MAX_TEXT_MB * 2 ** 20 ? object.id : [],
  );
  const texts = new Map(
    readObjects(repo, present).map((bytes, index) => [present[index], bytes.toString()]),
  );
  const lines = files.flatMap(({ path }, index): Content => {
    const before = blobs[index] === undefined ? "" : texts.get(blobs[index]);
    const after = peekText(join(project.root, path));
    const written =
      before === undefined || after === undefined || after.includes("\0")
        ? undefined
        : writtenLines(before, after);
    return written === undefined ? [] : [[path, written]];
  });
  return lines.length > 0 ? lines : undefined;
}

/** Lets the gate tell a formatter's run from new code, if these versions are never committed. */
function layoutsOf(root: string, claims: Content, { snapshot }: WorkingTree): Content | undefined {
  const claimed = new Set(claims.map(([path]) => path));
  const layouts = snapshot.changes
    .filter(
      ({ path, kind, after }) =>
        claimed.has(path) &&
        kind !== "support" &&
        after &&
        (hasKnownComments(path) || looksLikeData(path)),
    )
    .map(({ path }): Content[number] => [path, layoutHash(path, peekText(join(root, path)) ?? "")]);
  return layouts.length > 0 ? layouts : undefined;
}

export async function reopenTask(session: Session, { id }: Task, why?: string): Promise<Work> {
  const { project } = session;
  const reason = why === undefined ? null : redactorFor(project.root).prose(why);
  const { works } = await readTree(project, session.work);
  return record(project, session, (current) => {
    if (isOpen(taskOf(current, id))) {
      throw new UsageError(
        "task-open",
        `Task ${id} is not closed`,
        `run \`sp show ${id}\` to see its steps`,
      );
    }
    return { drafts: [{ type: "reopen", task: id, reason }], after: works };
  });
}
