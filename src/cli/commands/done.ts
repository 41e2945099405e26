import { Refusal } from "../../errors.ts";
import { isMerging } from "../../git/refs.ts";
import { tryClose } from "../../ledger/rules/closing.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { dependencyGap, nextStep, roborevGaps } from "../../report/advice.ts";
import { describeRecord } from "../../roborev/findings/describe.ts";
import { bulleted, listOf } from "../../text.ts";
import { openLive, openTaskOf, refuseDrift, taskOf } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { paint, say } from "../output.ts";

export const run: Run = async (call) => {
  const session = await openLive(call);
  const { project } = session;
  const asked = openTaskOf(session.work, call.args[0]);
  const heading = `Task ${asked.id} cannot be marked done yet:`;
  await refuseDrift(project, session.work);
  // Until the merge is committed, what it brings in would pass for this task's own change.
  if (isMerging(project.repo))
    throw new Refusal(
      bulleted(heading, ["a merge is under way; commit it, or run `git merge --abort`"]),
    );
  const waiting = dependencyGap(session.work, asked);
  if (waiting) throw new Refusal(bulleted(heading, [waiting]));
  let gaps: string[] = [];
  const work = await record(project, session, async (now) => {
    const task = openTaskOf(now, call.args[0]);
    // Read under the lock, so that two tasks that close at once do not both claim a file.
    const tree = await readTree(project, now);
    const closing = tryClose(now, task, tree);
    gaps = [
      ...closing.gaps.map((gap) => gap.message),
      ...(await roborevGaps(project, now, tree, { at: "done", task })),
    ];
    if (gaps.length === 0)
      return {
        drafts: [{ type: "done", task: task.id, claims: closing.claims }],
        after: tree.works,
      };
    return {
      drafts: [
        {
          type: "refused",
          task: task.id,
          gaps: gaps.map((gap) => redactorFor(project.root).prose(gap)),
        },
      ],
    };
  });
  if (gaps.length > 0) throw new Refusal(bulleted(heading, gaps));
  const claimed =
    taskOf(work, call.args[0])
      .closes.at(-1)
      ?.claims.map(([path]) => path) ?? [];
  const records = work.roborev
    .map((event) => describeRecord(event.record))
    .filter(({ tasks }) => tasks.includes(asked.id));
  const jobs = [...new Set(records.flatMap((described) => described.jobs))];
  const reviewed = jobs.length > 0 ? ` roborev jobs: ${jobs.join(", ")}.` : "";
  say(
    `Task ${asked.id} is ${paint("green", "done")}. It claims ${listOf(claimed, 6) || "no file"}.${reviewed}\n${nextStep(work)}`,
  );
  return 0;
};
