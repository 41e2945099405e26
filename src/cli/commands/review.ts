import { readNamed } from "../../fs/named.ts";
import { readStdin } from "../../fs/read.ts";
import { isCapped } from "../../ledger/rules/reviews.ts";
import { advise } from "../../report/advice.ts";
import { openLive, openTaskOf } from "../../workspace/session.ts";
import { recordReview } from "../../workspace/steps/review.ts";
import { buildReview, parseFindings } from "../../workspace/steps/review-input.ts";
import type { Run } from "../call.ts";
import { say } from "../output.ts";

export const run: Run = async (call) => {
  const session = await openLive({ ...call, omitClosedEvidence: true });
  const { project } = session;
  const reviewed = openTaskOf(session.work, call.args[0]);
  const { findings } = call.flags;
  const file = findings === undefined ? undefined : readFindings(project.root, call.cwd, findings);
  const review = buildReview(project.root, call.flags, file);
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

function readFindings(root: string, cwd: string, name: string) {
  if (name === "-") return parseFindings("stdin", readStdin());
  return parseFindings(name, readNamed(root, cwd, name).text);
}
