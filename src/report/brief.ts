import { counts, verifyOf } from "../ledger/rules/runs.ts";
import { isOpen, type Task, type Work } from "../ledger/work.ts";
import { describeRecord } from "../roborev/findings/describe.ts";
import { bulleted, plural } from "../text.ts";
import type { Project } from "../workspace/project.ts";
import { describeResult } from "./wording.ts";

const RUNS_SHOWN = 5;

/** All that someone with no memory of the plan needs to do one task. */
export function briefOf({ config }: Project, work: Work, task: Task): string {
  const { spec } = work.plan;
  const testFirst = work.rules.tdd && task.testFirst;
  const section = (heading: string, items: string[] = []) =>
    items.length > 0 ? bulleted(heading, items) : "";
  const fields = [
    `Task ${task.id}: ${task.title}`,
    `Status: ${task.status}. Risk: ${task.risk}. Test-first: ${testFirst ? "yes" : `no (${task.testFirstReason ?? "tdd is off"})`}.`,
    task.verify && `Verify: ${task.verify}`,
    task.doneWhen && `Done when: ${task.doneWhen}`,
    task.files.length > 0 && `Files: ${task.files.join(", ")}`,
    task.depends.length > 0 && `Depends: ${task.depends.join(", ")}`,
  ];
  const requirements = spec?.requirements.filter(({ id }) => task.covers.includes(id));
  const checks = spec?.checks.filter(({ covers }) => covers.some((id) => task.covers.includes(id)));
  return [
    fields.filter(Boolean).join("\n"),
    spec && `Goal of the feature: ${spec.goal}`,
    task.notes,
    section(
      "Requirements:",
      requirements?.map(({ id, text }) => `${id}: ${text}`),
    ),
    section(
      "Acceptance checks:",
      checks?.map(({ id, covers, text }) => `${id} (${covers.join(", ")}): ${text}`),
    ),
    section("Evidence so far:", evidenceOf(work, task)),
    section(
      "Steps:",
      isOpen(task)
        ? stepsOf(task, testFirst, config.roborev.enabled && config.roborev.mode === "task")
        : [],
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function evidenceOf(work: Work, task: Task): string[] {
  const { runs, replays, reviews } = task.evidence;
  const review = reviews.at(-1);
  const checkpoints = work.roborev
    .map((event) => describeRecord(event.record))
    .filter(({ tasks }) => tasks.includes(task.id));
  return [
    runs.length > RUNS_SHOWN ? plural(runs.length - RUNS_SHOWN, "earlier run") : [],
    runs
      .slice(-RUNS_SHOWN)
      .map(
        (run) =>
          `\`${run.cmd}\`, expected to ${run.expect}: ${describeResult(run)}${counts(run) ? "" : "; not counted"}`,
      ),
    replays.slice(-1).map((replay) => `replayed on the old code: ${replay.proof}`),
    review
      ? `review ${reviews.length}, by ${review.by}: ${review.verdict}${review.note ? ` (${review.note})` : ""}`
      : [],
    review?.findings.map(
      ({ severity, issue, file, line }) =>
        `${severity}: ${issue}${file ? ` (${file}${line ? `:${line}` : ""})` : ""}`,
    ) ?? [],
    task.ruling ? `ruling by ${task.ruling.by}: ${task.ruling.kind} (${task.ruling.reason})` : [],
    checkpoints.map(({ text }) => `roborev: ${text}`),
  ].flat();
}

function stepsOf(task: Task, testFirst: boolean, checkpoint: boolean): string[] {
  const { id, risk } = task;
  const command = verifyOf(task) === null ? " -- <command>" : "";
  const reviewer = risk === "high" ? "by someone else" : "by a sub-agent, or failing that yourself";
  return [
    testFirst && task.closes.length === 0
      ? `Write the test, and see it fail: \`sp test ${id} --expect fail${command}\``
      : [],
    `Make the change, and see the tests pass: \`sp test ${id} --expect pass${command}\``,
    risk === "low"
      ? []
      : `Have \`sp diff ${id}\` reviewed ${reviewer}: \`sp review ${id} --verdict approve|changes --by ${risk === "high" ? "agent|user" : "agent|self"}\``,
    checkpoint ? `Commit, and wait for roborev: \`sp checkpoint ${id}\`` : [],
    `Close it: \`sp done ${id}\``,
  ].flat();
}
