import { isCapped } from "../../ledger/rules/reviews.ts";
import { advise } from "../../report/advice.ts";
import { openLive, openTaskOf } from "../../workspace/session.ts";
import { recordReview } from "../../workspace/steps/review.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";
import { reviewFromFlags } from "../review-flags.ts";

export const run: Run = async (call) => {
  const session = await openLive({ ...call, omitClosedEvidence: true });
  const { project } = session;
  const reviewed = openTaskOf(session.work, call.args[0]);
  const review = reviewFromFlags(project.root, call);
  const { work, tree } = await recordReview(session, reviewed, review);
  const task = openTaskOf(work, reviewed.id);
  const { id, tally } = task;
  say(`Task ${id}: recorded review ${tally.reviews}, by ${review.by}: ${review.verdict}.`);
  if (review.verdict === "approve" || isCapped(task, work.rules)) {
    say(await advise(project, work, task, tree));
  } else {
    say(`Next: make the changes, run \`sp test ${id} --expect pass\`, and have them reviewed.`);
  }
  return 0;
};
