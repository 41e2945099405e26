import {
  describeFinding,
  describeJobs,
  howToRespond,
  shortId,
} from "../../roborev/findings/describe.ts";
import { type ListedFinding, withoutRepeats } from "../../roborev/findings/policy.ts";
import { runCheckpoint, skipCheckpoint } from "../../roborev/workflow/checkpoint.ts";
import { bulleted, escapeControls, plural } from "../../text.ts";
import { taskOf } from "../../workspace/session.ts";
import type { Run } from "../call.ts";
import { openCheckpointContext } from "../checkpointing.ts";
import { paint, say, sayJson } from "../output.ts";

export const run: Run = async (call) => {
  const { skip, base, json } = call.flags;
  const context = await openCheckpointContext(call);
  const work = context.current?.work;
  const task = work && call.args[0] !== undefined ? taskOf(work, call.args[0]) : undefined;
  if (skip !== undefined) {
    const skipped = await skipCheckpoint(context, skip, task);
    if (json) sayJson({ ok: true, skipped });
    else say("Skipped. You can continue, but the gate blocks until `sp checkpoint` passes.");
    return 0;
  }
  const result = await runCheckpoint(context, task, base);
  const { ok, commit, jobs, uncovered, problems, unresolved, resolved } = result;
  const [blockers, notes] = [withoutRepeats(result.blockers), withoutRepeats(result.notes)];
  if (json) {
    sayJson({ ok, commit, jobs, uncovered, problems, findings: unresolved, resolved });
    return ok ? 0 : 1;
  }
  const outcome = ok ? paint("green", "passed") : paint("red", "did not pass");
  const total = result.reviewableCount;
  const reviewed = `${total - uncovered.length} of ${plural(total, "commit")} reviewed`;
  const jobList = jobs.length > 0 ? ` (${describeJobs(jobs)})` : "";
  const [first] = blockers;
  const parts = [
    `The checkpoint at ${shortId(commit)} ${outcome}: ${reviewed}${jobList}.`,
    problems.length > 0 && bulleted("Not finished:", problems),
    first && listFindings("Blocking findings:", blockers),
    notes.length > 0 && listFindings("Notes, which do not block:", notes),
    first && `For each blocking finding, ${howToRespond(blockers.length > 1 ? "<id>" : first.id)}.`,
    first && work && "The ledger now has them. Include it in your next commit.",
    ok && (await context.whatNext?.(task?.id)),
  ];
  say(parts.filter(Boolean).join("\n"));
  return ok ? 0 : 1;
};

function listFindings(heading: string, findings: ListedFinding[]): string {
  const lines = findings.flatMap((finding) => {
    const { job, reason, fix } = finding;
    const item = `- ${describeFinding(finding)} (job ${job}${reason ? `; ${reason}` : ""})`;
    return fix ? [item, `  Suggested: ${fix}`] : item;
  });
  return [heading, ...lines].map(escapeControls).join("\n");
}
