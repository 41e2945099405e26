import { counts, isGreen, isMatched, isRed } from "../ledger/rules/runs.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import { findTask, type Review, type Run, type Work } from "../ledger/work.ts";
import type { Event, EventOf } from "../model/events.ts";
import type { RoborevFinding } from "../model/roborev.ts";
import { describeFinding, describeRecord } from "../roborev/findings/describe.ts";
import { historyOf } from "../roborev/records/history.ts";
import { plural } from "../text.ts";
import { blocks, code, fence, list, prose, section, text } from "./markdown.ts";
import { traceTable } from "./task-table.ts";
import {
  describeResult,
  describeReview,
  describeTestFirst,
  duration,
  PROOFS,
  REVIEWERS,
} from "./wording.ts";

type TaskEvent = Extract<Event, { task: number }>;

const RULINGS = {
  accept: "Open findings accepted",
  defer: "Deferred",
  "accept-mutants": "Surviving mutants accepted",
};

/** report.md: all that the ledger says of a piece of work. */
export function renderWork({
  work,
  events,
  tasks,
}: {
  work: Work;
  events: Event[];
  tasks: TaskSummary[];
}): string {
  const { id, plan } = work;
  const histories = new Map<number, TaskEvent[]>();
  for (const event of events) {
    if ("task" in event && !histories.get(event.task)?.push(event))
      histories.set(event.task, [event]);
  }
  const removed = [...histories].filter(([task]) => !findTask(work, task));
  const works = [{ id, title: plan.title, requirements: plan.spec?.requirements ?? [] }];
  const found = historyOf([work]).reviews.flatMap(({ job, findings }) =>
    findings.map((one) => ({ ...one, job })),
  );
  const unfixed = found.filter(({ state }) => state === "waived" || state === "closed");
  return `${blocks(
    `# ${prose(plan.title)}`,
    "Written by `sp finish` from the ledger beside this file. All of it is **declared**: it was recorded on the author's machine. `sp gate` checks again what it can, and never reads this file.",
    overview(work),
    traceTable({ works, tasks, approval: null }),
    section("## Exceptions", list([...tasks.flatMap(exceptions), ...unfixed.map(roborevFinding)])),
    ...tasks.map((task) => taskSection(work, task, histories.get(task.id) ?? [])),
    ...removed.map(([task, history]) =>
      section(`## Task ${task}, since removed from the plan`, story(history, null)),
    ),
    section("## Changes to the plan, spec and rules", list(work.syncs.map(sync))),
    section("## roborev", list(work.roborev.map(checkpoint))),
    section("Every finding, as it last stood:", list(found.map(roborevFinding))),
    section(
      "## Runs of the full suite",
      list(events.flatMap((event) => (event.type === "finish" ? suiteRun(event) : []))),
    ),
  )}\n`;
}

function time(ts: string): string {
  return text(ts.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):.*Z$/, "$1 $2 UTC"));
}

function overview({ plan, rules, start, finished }: Work): string {
  const risky = Object.entries(rules.riskPaths).map(
    ([glob, risk]) => `; ${code(glob)} is ${risk} risk`,
  );
  return list(
    [
      plan.path === null ? "A quick task, with no plan" : `Plan: ${code(plan.path)}`,
      plan.spec ? `Spec: ${code(plan.spec.path)}` : [],
      `Rules: test-first ${rules.tdd ? "on" : "off"}; at most ${plural(rules.maxReviewRounds, "review round")}${risky.join("")}`,
      `Started: ${time(start.ts)}, on ${code(start.branch)}`,
      finished ? `Finished: ${suiteRun(finished)}` : [],
    ].flat(),
  );
}

function suiteRun(run: EventOf<"finish">): string {
  const { ts, cmd, planCommand, exit, ms, why } = run;
  const overridden =
    planCommand !== null && planCommand !== cmd
      ? `, **overridden** in place of ${code(planCommand)}`
      : "";
  const line = `${time(ts)}, ${code(cmd)}${overridden}: ${describeResult(run)}${exit === 0 ? " (exit 0)" : ""}, ${duration(ms)}`;
  return why.length > 0 ? `${line}\n${fence(why)}` : line;
}

function exceptions({
  id,
  deferred,
  review,
  testFirst,
  testFirstReason,
  mutantsAccepted,
}: TaskSummary): string[] {
  const reasons: [string, string | null | undefined][] = [
    ["was deferred", deferred],
    ["closed with its review's findings accepted", review?.accepted],
    [
      "changed source with test-first off",
      testFirst === "off" ? (testFirstReason ?? "tdd is off in the config") : null,
    ],
    ["has surviving mutants accepted", mutantsAccepted],
  ];
  return reasons.flatMap(([what, reason]) =>
    reason ? `Task ${id} ${what}: ${prose(reason)}` : [],
  );
}

function taskSection(work: Work, summary: TaskSummary, history: TaskEvent[]): string {
  const { id, title, status, risk, verify, files, unlisted, testFirstReason } = summary;
  const { startedAt, doneAt, tally } = findTask(work, id) ?? {};
  const runs = history.filter((event) => event.type === "run");
  const took = Date.parse(doneAt ?? "") - Date.parse(startedAt ?? "");
  const paths = (label: string, all: string[]) =>
    all.length > 0 ? `${label}: ${all.map(code).join(", ")}` : [];
  const facts = [
    `Status: ${status}${took >= 0 ? `, after ${duration(took)}` : ""}; ${risk} risk`,
    verify === null ? [] : `Verify: ${code(verify)}`,
    `Tests: ${describeTestFirst(summary)}${testFirstReason ? ` (${prose(testFirstReason)})` : ""}; ${runs.filter(isRed).length} red and ${runs.filter(isGreen).length} green of ${plural(runs.length, "run")}`,
    `Review: ${describeReview(summary)}${summary.review ? `, in ${plural(summary.review.rounds, "round")}` : ""}`,
    tally?.refusals ? `Refused closes: ${tally.refusals}` : [],
    paths("Files", [...files.source, ...files.test, ...files.support]),
    paths("**Source claimed outside its `Files:`**", unlisted),
  ];
  return blocks(
    `## Task ${id}: ${prose(title)}`,
    list(facts.flat()),
    section("What happened:", story(history, verify)),
  );
}

function story(history: TaskEvent[], verify: string | null): string {
  let round = 0;
  const tell = (event: TaskEvent): string | [] => {
    switch (event.type) {
      case "begin":
        return [];
      case "run":
        return run(event, verify);
      case "prove":
        return `**Replayed** on the old code: ${PROOFS[event.proof]}`;
      case "review":
        return review(event, ++round);
      case "rule":
        return `**${RULINGS[event.kind]}** by ${REVIEWERS[event.by]}: ${prose(event.reason)}`;
      case "refused":
        return `**Close refused**\n${list(event.gaps.map(prose))}`;
      case "done":
        return `**Closed**, ${time(event.ts)}`;
      case "reopen":
        return `**Reopened**, ${time(event.ts)}${event.reason ? `: ${prose(event.reason)}` : ""}`;
    }
  };
  return list(history.flatMap(tell));
}

function run(event: Run, verify: string | null): string {
  const { cmd, expect, match, failed, why, exit, ms } = event;
  // A failure where a pass was expected is a red too.
  const label = (isRed(event) && "Red") || (isGreen(event) && "Green");
  const remarks = [
    `${describeResult(event)}${exit === 0 ? " (exit 0)" : ""}, ${duration(ms)}`,
    match !== null && `${code(match)} ${isMatched(event) ? "was" : "was not"} in the output`,
    !counts(event) && `**not counted**${label ? " as a green" : ""}`,
  ];
  return [
    `**${label || "Run"}**, expected to ${expect}: ${code(cmd)}${cmd === verify ? "" : " (not its Verify)"}: ${remarks.filter(Boolean).join("; ")}`,
    list(failed.map((name) => `failed: ${text(name)}`)),
    why.length > 0 && fence(why),
  ]
    .filter(Boolean)
    .join("\n");
}

function review({ verdict, by, note, findings, notChecked }: Review, round: number): string {
  const items = findings.map(({ severity, issue, file, line, fix }) => {
    const place = file ? ` (${code(line ? `${file}:${line}` : file)})` : "";
    return `${severity}: ${prose(issue)}${place}${fix ? `; suggested: ${prose(fix)}` : ""}`;
  });
  const head = `**Review ${round}** by ${REVIEWERS[by]}: ${verdict === "approve" ? "approved" : "changes asked for"}${note ? `. ${prose(note)}` : ""}`;
  return [head, list([...items, ...notChecked.map((what) => `not checked: ${prose(what)}`)])]
    .filter(Boolean)
    .join("\n");
}

function sync({ ts, changes, reason }: Work["syncs"][number]): string {
  const items = changes.map(
    (change) => `${prose(change.text)}${change.easier ? " (**easier**)" : ""}`,
  );
  return [`${time(ts)}${reason ? `, because: ${prose(reason)}` : ""}`, list(items)]
    .filter(Boolean)
    .join("\n");
}

function checkpoint({ ts, record }: EventOf<"roborev">): string {
  const { tasks, text: words } = describeRecord(record);
  return `${time(ts)}${tasks.length > 0 ? `, Task ${tasks.join(", ")}` : ""}: ${prose(words)}`;
}

function roborevFinding(finding: RoborevFinding & { job: number }): string {
  const { job, state, reason } = finding;
  return `roborev job ${job}, **${state}**: ${prose(describeFinding(finding))}${reason ? ` (${prose(reason)})` : ""}`;
}
