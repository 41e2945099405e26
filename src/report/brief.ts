import { posix } from "node:path";
import { isCounted, verifyOf } from "../ledger/rules/runs.ts";
import { isOpen, type Task, type Work } from "../ledger/work.ts";
import type { ReviewFinding } from "../model/events.ts";
import { taskName, unlinkedRequirements } from "../model/plan-queries.ts";
import { describeRecord } from "../roborev/findings/describe.ts";
import { bulleted, escapeControls, listOf, plural } from "../text.ts";
import type { Project } from "../workspace/project.ts";
import { describeResult } from "./wording.ts";

const RUNS_SHOWN = 5;
const UNLINKED_SHOWN = 20;

/** Everything that someone who has not read the plan needs in order to do one task. */
export function briefOf({ config }: Project, work: Work, task: Task): string {
  const { spec, format, path } = work.plan;
  const testFirst = work.rules.tdd && task.testFirst;
  const needsCheckpoint = config.roborev.enabled && config.roborev.mode === "task";
  const isCovered = (id: string) => task.covers.includes(id);
  const requirements = (spec?.requirements ?? [])
    .filter(({ id }) => isCovered(id))
    .map(({ id, text }) => `- ${id}: ${hangingIndent(text)}`);
  const checks = (spec?.checks ?? [])
    .filter(({ covers }) => covers.some(isCovered))
    .map(({ id, covers, text }) => `- ${id} (${covers.join(", ")}): ${hangingIndent(text)}`);
  const unlinked = unlinkedRequirements(spec, work.tasks).map(({ id }) => id);
  const evidence = evidenceOf(work, task);
  return [
    fieldsOf(task, testFirst).join("\n"),
    spec?.goal && `Goal of the feature: ${hangingIndent(spec.goal)}`,
    task.notes &&
      hangingIndent(`${format ? `From ${escapeControls(path ?? "")}` : "Notes"}:\n${task.notes}`),
    requirements.length > 0 && ["Requirements:", ...requirements].join("\n"),
    checks.length > 0 &&
      [format === "kiro" ? "User stories:" : "Acceptance checks:", ...checks].join("\n"),
    unlinked.length > 0 &&
      "Requirements that are not linked to a task, and may apply: " +
        `${listOf(unlinked, UNLINKED_SHOWN)}. ` +
        `Their text is in ${escapeControls(posix.dirname(path ?? ""))}.`,
    evidence.length > 0 && bulleted("Evidence so far:", evidence),
    isOpen(task) && bulleted("Steps:", stepsOf(task, testFirst, needsCheckpoint)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A document's text keeps its lines, and is indented so that it cannot pass for sp's own. */
function hangingIndent(text: string): string {
  return text.replace(/\n(?=.)/g, "\n  ");
}

function fieldsOf(task: Task, testFirst: boolean): string[] {
  const whyOff = escapeControls(task.testFirstReason ?? "tdd is off");
  const testFirstText = testFirst ? "yes" : `no (${whyOff})`;
  return [
    escapeControls(`${taskName(task)}: ${task.title}`),
    "Status: " +
      `${task.status}${task.shippedIn ? `, in ${escapeControls(task.shippedIn)}` : ""}. Risk: ` +
      `${task.risk}. Test-first: ${testFirstText}.`,
    task.verify ? `Verify: ${hangingIndent(task.verify)}` : [],
    task.doneWhen ? `Done when: ${hangingIndent(task.doneWhen)}` : [],
    task.files.length > 0 ? `Files: ${escapeControls(task.files.join(", "))}` : [],
    task.depends.length > 0 ? `Depends: ${task.depends.join(", ")}` : [],
  ].flat();
}

function evidenceOf(work: Work, { id, evidence, ruling }: Task): string[] {
  const { runs, replays, reviews } = evidence;
  const review = reviews.at(-1);
  const note = review?.note ? ` (${review.note})` : "";
  const checkpoints = work.roborev
    .map((event) => describeRecord(event.record))
    .filter(({ tasks }) => tasks.includes(id));
  return [
    runs.length > RUNS_SHOWN ? plural(runs.length - RUNS_SHOWN, "earlier run") : [],
    runs.slice(-RUNS_SHOWN).map((run) => {
      const result = `${describeResult(run)}${isCounted(run) ? "" : "; not counted"}`;
      return `\`${run.cmd}\`, expected to ${run.expect}: ${result}`;
    }),
    replays.slice(-1).map((replay) => `replayed on the old code: ${replay.proof}`),
    review ? `review ${reviews.length}, by ${review.by}: ${review.verdict}${note}` : [],
    review?.findings.map(describeFinding) ?? [],
    ruling ? `ruling by ${ruling.by}: ${ruling.kind} (${ruling.reason})` : [],
    checkpoints.map(({ text }) => `roborev: ${text}`),
  ].flat();
}

function describeFinding({ severity, issue, file, line }: ReviewFinding): string {
  const location = line ? `${file}:${line}` : file;
  return `${severity}: ${issue}${file ? ` (${location})` : ""}`;
}

function stepsOf(task: Task, testFirst: boolean, needsCheckpoint: boolean): string[] {
  const { id, risk } = task;
  const hasVerify = verifyOf(task) !== null;
  const ownCommand = ' --test-cmd "<command for this task\'s tests>"';
  const command = task.hasDefaultVerify ? ownCommand : hasVerify ? "" : " -- <command>";
  const [reviewer, by] =
    risk === "high"
      ? ["Have someone else review", "agent|user"]
      : ["Have a sub-agent (or, without one, yourself) review", "agent|self"];
  const verdict = risk === "low" ? "" : ` --verdict approve|changes --by ${by}`;
  return [
    testFirst && task.closes.length === 0
      ? `Write the test, and see it fail: \`sp test ${id} --expect fail${command}\``
      : [],
    hasVerify
      ? `Make the change. To try the tests before you close the task: \`sp test ${id} ` +
        "--expect pass`"
      : `Make the change, and see the tests pass: \`sp test ${id} --expect pass${command}\``,
    testFirst && hasVerify ? `Check that the tests notice the code: \`sp prove ${id}\`` : [],
    risk === "low" ? [] : `${reviewer} \`sp diff ${id}\``,
    needsCheckpoint ? `Commit, and wait for roborev: \`sp checkpoint ${id}\`` : [],
    `Close the task, which runs Verify if need be: \`sp done ${id}${verdict}\``,
  ].flat();
}
