import { Refusal } from "../../errors.ts";
import { tryClose } from "../../ledger/rules/closing.ts";
import { isCapped, mayReview, rulingAdvice } from "../../ledger/rules/reviews.ts";
import { advise, withWork } from "../../report/advice.ts";
import { openLive, openTaskOf } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";
import { readReview } from "../review-input.ts";

export const run: Run = async (call) => {
  const session = await openLive(call);
  const { project } = session;
  openTaskOf(session.work, call.args[0]);
  const review = readReview(call, project.root);
  const tree = await readTree(project, session.work);
  const work = await record(project, session, (now) => {
    const task = openTaskOf(now, call.args[0]);
    if (!mayReview(task, now.rules, { by: review.by, n: now.clock + 1 })) {
      const advice = rulingAdvice(task, tryClose(now, task, withWork(tree, now)).risk);
      throw new Refusal(
        `Task ${task.id} has used its ${now.rules.maxReviewRounds} review rounds, and only the user may review it again; ${advice}`,
      );
    }
    return { drafts: [{ type: "review", task: task.id, ...review, seen: tree.open }] };
  });
  const task = openTaskOf(work, call.args[0]);
  say(
    `Task ${task.id}: recorded review ${task.tally.reviews}, by ${review.by}: ${review.verdict}.`,
  );
  if (review.verdict === "approve" || isCapped(task, work.rules))
    say(await advise(project, work, task, tree));
  else
    say(
      `Next: make the changes, run \`sp test ${task.id} --expect pass\`, and have them reviewed.`,
    );
  return 0;
};
