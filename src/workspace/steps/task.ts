import { join } from "node:path";
import { Refusal, UsageError } from "../../errors.ts";
import { peekText } from "../../fs/read.ts";
import { isMerging } from "../../git/refs.ts";
import { layoutHash } from "../../languages/comments.ts";
import { isCode } from "../../languages/file-kinds.ts";
import { dependencyGap, previewClose } from "../../ledger/rules/closing.ts";
import { isOpen, type Task, type Work } from "../../ledger/work.ts";
import type { Content } from "../../model/fingerprint.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { openTaskOf, refuseDrift, type Session, taskOf } from "../session.ts";
import { record } from "../store/record.ts";
import { readTree, type WorkingTree } from "../tree.ts";
import { type CheckpointGaps, FIX_THE_GAPS } from "./next.ts";

/** Closes a task and claims its files. If evidence is missing, the refusal is recorded instead. */
export async function closeTask(
  session: Session,
  task: Task,
  checkpoints: CheckpointGaps,
): Promise<Work> {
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

  let gaps: string[] = [];
  const work = await record(project, session, async (current) => {
    const closing = openTaskOf(current, id);
    // The tree is read under the lock, so that two tasks that close at once cannot claim one file.
    const tree = await readTree(project, current);
    const { claims, gaps: missing } = previewClose(current, closing, tree);
    gaps = [
      ...missing.map((gap) => gap.message),
      ...(await checkpoints(project, current, tree, { at: "done", task: closing })),
    ];
    if (gaps.length === 0) {
      const layouts = layoutsOf(project.root, claims, tree);
      return { drafts: [{ type: "done", task: id, claims, layouts }], after: tree.works };
    }
    const scrubbed = gaps.map((gap) => redactorFor(project.root).prose(gap));
    return { drafts: [{ type: "refused", task: id, gaps: scrubbed }] };
  });
  if (gaps.length > 0) throw refusal("evidence-missing", gaps);
  return work;
}

/** Lets the gate tell a formatter's run from new code, if these versions are never committed. */
function layoutsOf(root: string, claims: Content, { snapshot }: WorkingTree): Content | undefined {
  const claimed = new Set(claims.map(([path]) => path));
  const layouts = snapshot.changes
    .filter(
      ({ path, kind, after }) => claimed.has(path) && kind !== "support" && after && isCode(path),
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
