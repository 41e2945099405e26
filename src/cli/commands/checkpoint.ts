import { Refusal, UsageError } from "../../errors.ts";
import type { Task } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { contentOf } from "../../roborev/content.ts";
import { Daemon } from "../../roborev/daemon/client.ts";
import { survey } from "../../roborev/fetch-reviews.ts";
import {
  describeFinding,
  describeJobs,
  howToRespond,
  short,
} from "../../roborev/findings/describe.ts";
import { type Listed, sortFindings } from "../../roborev/findings/policy.ts";
import { UNDONE } from "../../roborev/findings/resolve.ts";
import { changesFrom } from "../../roborev/records/history.ts";
import { localSubject } from "../../roborev/workflow/context.ts";
import { notCommitted } from "../../roborev/workflow/requirements.ts";
import { settle, unfinished } from "../../roborev/workflow/wait.ts";
import { bulleted, plural } from "../../text.ts";
import { taskOf } from "../../workspace/session.ts";
import type { Run } from "../call.ts";
import {
  findPlace,
  type Place,
  recordRoborev,
  recordSurvey,
  tasksAt,
  uncommittedAt,
  whatNext,
} from "../checkpointing.ts";
import { paint, say, sayJson, warn } from "../output.ts";

export const run: Run = async (call) => {
  const { skip, base, json } = call.flags;
  const place = await findPlace(call);
  const { project, on } = place;
  const task = on && call.args[0] !== undefined ? taskOf(on.work, call.args[0]) : undefined;
  if (skip !== undefined)
    return recordSkip(place, task, redactorFor(project.root).prose(skip), json);
  const daemon = await Daemon.open();
  const subject = localSubject(project, on, base);
  const { branch, policy } = subject;
  const uncommitted = uncommittedAt(place, task);
  if (!on && branch.commits.size === 0 && uncommitted.length === 0) {
    throw new Refusal(
      "this branch has no commit of its own to review; commit your work, or pass `--base <ref>`",
    );
  }
  // Uncommitted work fails the checkpoint whatever the reviews say, so nothing is queued or waited for.
  const waiting = { timeoutSeconds: project.config.roborev.timeoutSeconds, onProgress: warn };
  const found = await (uncommitted.length > 0
    ? survey(daemon, subject)
    : settle(daemon, subject, waiting));
  for (const { live, findings } of found.reviews) {
    if (live?.closed && findings.some(({ reason }) => reason === UNDONE))
      await daemon.setClosed(live.id, false);
  }
  await recordSurvey(place, subject, found, task?.id);

  const problems =
    uncommitted.length > 0
      ? [`${notCommitted(uncommitted)}; commit, then run \`sp checkpoint\` again`]
      : unfinished(found, project.root);
  const { unresolved, resolved, blockers, notes } = sortFindings(found.reviews, policy);
  const ok = problems.length === 0 && blockers.length === 0;
  const jobs = [
    ...new Set([...found.reviews.map(({ job }) => job), ...found.pending.map(({ id }) => id)]),
  ];
  if (json) {
    const uncovered = found.uncovered.map(({ commit }) => commit.id);
    sayJson({ ok, commit: branch.head, jobs, uncovered, problems, findings: unresolved, resolved });
    return ok ? 0 : 1;
  }
  const reviewed = `${branch.due.length - found.uncovered.length} of ${plural(branch.due.length, "commit")} that need a review have one`;
  const result = ok ? paint("green", "passed") : paint("red", "did not pass");
  const [first] = blockers;
  const parts = [
    `The checkpoint at ${short(branch.head)} ${result}: ${reviewed}${jobs.length > 0 ? ` (${describeJobs(jobs)})` : ""}.`,
    problems.length > 0 && bulleted("Not finished:", problems),
    first && bulleted("Blocking findings:", blockers.map(inFull)),
    notes.length > 0 && bulleted("Notes, which do not block:", notes.map(inFull)),
    first && `For each blocking finding, ${howToRespond(blockers.length > 1 ? "<id>" : first.id)}.`,
    ok && (await whatNext(place, task?.id)),
  ];
  say(parts.filter(Boolean).join("\n"));
  return ok ? 0 : 1;
};

function inFull(finding: Listed): string {
  const { job, reason, fix } = finding;
  return `${describeFinding(finding)} (job ${job}${reason ? `; ${reason}` : ""})${fix ? `\n  Suggested: ${fix}` : ""}`;
}

async function recordSkip(
  { project, on }: Place,
  task: Task | undefined,
  reason: string,
  json?: true,
): Promise<0> {
  if (!on)
    throw new UsageError(
      "a skip is recorded in the ledger, and there is no work here; tell the user instead",
    );
  const content = contentOf(on.tree.snapshot.changes);
  await recordRoborev(project, on, (work, { reviewed }) => ({
    kind: "skip",
    tasks: tasksAt(work, task?.id),
    reason,
    seen: changesFrom(reviewed, content),
  }));
  if (json) sayJson({ ok: true, skipped: reason });
  else
    say(
      "The skip is recorded, and the work may go on. The gate blocks until a later `sp checkpoint` covers it.",
    );
  return 0;
}
