import { Refusal } from "../../errors.ts";
import { previewClose, withWork } from "../../ledger/rules/closing.ts";
import { acceptProblem, mayReview, rulingAdvice } from "../../ledger/rules/reviews.ts";
import type { Ruling, Task, Work } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { openTaskOf, type Session, taskOf } from "../session.ts";
import { record } from "../store/record.ts";
import { readTree, type WorkingTree } from "../tree.ts";
import type { ReviewInput } from "./review-input.ts";

/** Records a review of the task's files as they are now. */
export async function recordReview(
  session: Session,
  { id }: Task,
  review: ReviewInput,
): Promise<{ work: Work; tree: WorkingTree }> {
  const tree = await readTree(session.project, session.work);
  const work = await record(session.project, session, (current) => {
    const task = openTaskOf(current, id);
    if (!mayReview(task, current.rules, { by: review.by, n: current.clock + 1 })) {
      throw new Refusal(
        "review-limit",
        `Task ${id} has used its ${current.rules.maxReviewRounds} review rounds, ` +
          "so only the user may review it again",
        rulingAdvice(task, previewClose(current, task, withWork(tree, current)).risk),
      );
    }
    return { drafts: [{ type: "review", task: id, ...review, seen: tree.open }] };
  });
  return { work, tree };
}

/** Records an exception with its reason: accepted findings, accepted mutants, or a deferral. */
export async function recordRuling(
  session: Session,
  { id }: Task,
  { kind, by, reason }: Pick<Ruling, "kind" | "by" | "reason">,
): Promise<{ work: Work; tree: WorkingTree }> {
  const { project } = session;
  const tree = await readTree(project, session.work);
  const work = await record(project, session, (current) => {
    const task = kind === "accept-mutants" ? taskOf(current, id) : openTaskOf(current, id);
    if (kind === "accept") {
      const { risk } = previewClose(current, task, withWork(tree, current));
      const obstacle = acceptProblem(task, risk, current.rules, { by, n: current.clock + 1 });
      if (obstacle) {
        const problem = `Task ${id}'s findings cannot be accepted: ${obstacle.problem}`;
        throw new Refusal("accept-not-allowed", problem, obstacle.fix);
      }
    }
    const seen = kind === "accept" ? tree.open : [];
    return {
      drafts: [
        { type: "rule", task: id, kind, by, reason: redactorFor(project.root).prose(reason), seen },
      ],
      after: tree.works,
    };
  });
  return { work, tree };
}
