import { Refusal, UsageError } from "../../errors.ts";
import { findTask } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { Daemon } from "../../roborev/daemon/client.ts";
import { type Survey, type Surveyed, survey } from "../../roborev/fetch-reviews.ts";
import { describeFinding, short } from "../../roborev/findings/describe.ts";
import { isBlocking, isUnresolved, sortFindings } from "../../roborev/findings/policy.ts";
import { COMMENTER, fileOf, formatAnswer, type Resolved } from "../../roborev/findings/resolve.ts";
import { localSubject } from "../../roborev/workflow/context.ts";
import { notCommitted } from "../../roborev/workflow/requirements.ts";
import { settle, unfinished } from "../../roborev/workflow/wait.ts";
import { bulleted, listOf } from "../../text.ts";
import type { Run } from "../call.ts";
import { findPlace, recordSurvey, tasksAt, uncommittedAt, whatNext } from "../checkpointing.ts";
import { say, sayJson, warn } from "../output.ts";

const MAX_REASON = 800;

export const run: Run = async (call) => {
  const { fixed, waive, base, json } = call.flags;
  if (!fixed === (waive === undefined))
    throw new UsageError('give exactly one of `--fixed` and `--waive "<why>"`');
  const place = await findPlace(call);
  const { project, on } = place;
  const reason = waive && redactorFor(project.root).prose(waive);
  if (reason && reason.length > MAX_REASON)
    throw new UsageError(`a reason has ${MAX_REASON} characters at most; shorten it`);
  const daemon = await Daemon.open();
  const subject = localSubject(project, on, base);
  const { branch, history, policy } = subject;
  let found = await survey(daemon, subject);
  let { review, finding } = pick(found, call.args[0] ?? "");
  const origin = history.origins.get(finding.id);
  const task =
    on && ((origin?.work === on.work.id && origin.task) || tasksAt(on.work, undefined).at(-1));
  let text = reason;
  if (!text) {
    const refuse = (gaps: string[]) =>
      new Refusal(bulleted(`${finding.id} cannot be marked fixed yet:`, gaps));
    const uncommitted = uncommittedAt(place, on && task ? findTask(on.work, task) : undefined);
    if (uncommitted.length > 0)
      throw refuse([`${notCommitted(uncommitted)}; commit the fix, then run this again`]);
    const none = refuse([
      `no commit has changed anything since job ${review.job}; commit the fix, then run this again`,
    ]);
    if (review.live?.changedSince()?.length === 0) throw none;
    found = await settle(daemon, subject, {
      timeoutSeconds: project.config.roborev.timeoutSeconds,
      onProgress: warn,
    });
    const problems = unfinished(found, project.root);
    if (problems.length > 0) throw refuse(problems);
    ({ review, finding } = pick(found, finding.id));
    const changed = review.live?.changedSince();
    // Where this clone lacks the reviewed commit, all that shows a later one is a review queued later.
    if (
      !changed &&
      !found.finished.some(
        (job) => job.id !== review.live?.id && isAfter(job.enqueued_at, review.at),
      )
    )
      throw none;
    text = fileOf(finding, changed ?? []) ?? "by a later commit, itself reviewed";
  }

  const how = reason ? "waived" : "fixed";
  Object.assign(finding, { state: how, reason });
  const rest = review.findings.filter((other) => isUnresolved(other, policy));
  const hasBlocking = review.findings.some((other) => isBlocking(other, policy));
  const isLast = !rest.some((other) => !hasBlocking || isBlocking(other, policy));
  if (review.live) {
    await daemon.comment(
      review.live.id,
      COMMENTER,
      formatAnswer({ id: finding.id, how, text, isLast }, task, branch.head),
    );
    if (isLast) await daemon.setClosed(review.live.id, true);
  } else warn(`job ${review.job} ran on another machine, so the answer stands only in the ledger`);
  await recordSurvey(place, subject, found, task);

  const { unresolved, blockers } = sortFindings(found.reviews, policy);
  const closed = review.live !== undefined && (isLast || review.live.closed);
  if (json)
    sayJson({
      id: finding.id,
      state: how,
      job: review.job,
      closed,
      commit: branch.head,
      findings: unresolved,
    });
  else {
    say(
      `${finding.id} is ${how} at ${short(branch.head)}${closed ? `, and review ${review.job} is closed` : ""}.`,
    );
    const next = blockers[0]
      ? bulleted("Still blocking:", blockers.map(describeFinding))
      : await whatNext(place, task);
    if (next) say(next);
  }
  return 0;
};

function isAfter(time: string | null | undefined, other: string | undefined): boolean {
  return Date.parse(time ?? "") >= Date.parse(other ?? "");
}

function pick(
  { reviews, pending, withdrawn }: Survey,
  typed: string,
): { review: Surveyed; finding: Resolved } {
  const id = `f-${typed.trim().toLowerCase().replace(/^f-/, "")}`;
  for (const review of reviews) {
    const finding = review.findings.find((one) => one.id === id);
    if (finding?.state === "moved")
      throw new Refusal(`${id} was moved ${finding.reason}; \`sp checkpoint\` lists it there`);
    if (
      finding &&
      !review.live &&
      [...pending, ...withdrawn].some((job) => job.id === review.job)
    ) {
      throw new Refusal(
        `the review with ${id} is being rerun, which replaces its findings; run \`sp checkpoint\``,
      );
    }
    if (finding) return { review, finding };
  }
  const open = reviews.flatMap(({ findings }) =>
    findings.flatMap((one) => (one.state === "open" ? one.id : [])),
  );
  const others = open.length > 0 ? ` (open: ${listOf(open, 6)})` : "";
  throw new UsageError(
    `no review of this branch has a finding "${typed}"${others}; \`sp checkpoint\` lists them`,
  );
}
