import { isCounted, isGreen, isMatched, isRed } from "../ledger/rules/runs.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import { findTask, isOpen, type Review, type TestRun, type Work } from "../ledger/work.ts";
import type { Event, EventOf } from "../model/events.ts";
import { taskName, unlinkedRequirements } from "../model/plan-queries.ts";
import type { RoborevFinding } from "../model/roborev.ts";
import { describeFinding, describeRecord } from "../roborev/findings/describe.ts";
import { historyOf } from "../roborev/records/history.ts";
import { plural } from "../text.ts";
import { blocks, code, fence, list, prose, section, text } from "./markdown.ts";
import { renderTaskTable } from "./task-table.ts";
import {
  describeResult,
  describeReview,
  describeTestFirst,
  formatDuration,
  PROOF_LABELS,
  REVIEWERS,
} from "./wording.ts";

type TaskEvent = Extract<Event, { task: number }>;

const INTRODUCTION =
  "`sp finish` wrote this from the ledger in the same folder. All of it is **declared**: it was " +
  "recorded on the author's machine. `sp gate` re-checks what it can, and never reads this file.";
const SKIP_FORMATTERS = ["dprint-ignore-file", "markdownlint-disable", "prettier-ignore-start"]
  .map((directive) => `<!-- ${directive} -->`)
  .join("\n");
const RULINGS = {
  accept: "Open findings accepted",
  defer: "Deferred",
  "accept-mutants": "Surviving mutants accepted",
};

/** Renders report.md, a readable account of everything in a work's ledger. */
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
  const findingsOfJobs = historyOf([work]).reviews.flatMap(({ job, findings }) =>
    findings.map((finding) => ({ ...finding, job })),
  );
  const unfixed = findingsOfJobs.filter(
    ({ state, reason }) =>
      state === "waived" || state === "closed" || (state === "fixed" && reason),
  );
  return `${blocks(
    `# ${prose(plan.title)}`,
    SKIP_FORMATTERS,
    INTRODUCTION,
    overview(work),
    renderTaskTable({ works, tasks, approval: null }),
    section("## Exceptions", list([...tasks.flatMap(exceptions), ...unfixed.map(roborevFinding)])),
    ...tasks.map((task) => taskSection(work, task, histories.get(task.id) ?? [])),
    ...removed.map(([task, history]) =>
      section(`## Task ${task} (later removed from the plan)`, timeline(history, null)),
    ),
    section("## Changes to the plan, spec and rules", list(work.syncs.map(sync))),
    section("## roborev", list(work.roborev.map(checkpoint))),
    section("The last state of every finding:", list(findingsOfJobs.map(roborevFinding))),
    section(
      "## Runs of the full suite",
      list(events.flatMap((event) => (event.type === "finish" ? suiteRun(event) : []))),
    ),
    "<!-- prettier-ignore-end -->",
  )}\n`;
}

function time(ts: string): string {
  return text(ts.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):.*Z$/, "$1 $2 UTC"));
}

function overview({ plan, rules, start, finished, tasks }: Work): string {
  const named = (label: string, ids: (string | number)[]) =>
    ids.length > 0 ? `${label} ${prose(ids.join(", "))}` : [];
  const risky = Object.entries(rules.riskPaths).map(
    ([glob, risk]) => `; ${code(glob)} is ${risk} risk`,
  );
  const rounds = plural(rules.maxReviewRounds, "review round");
  return list(
    [
      plan.path === null ? "A quick task, with no plan" : `Plan: ${code(plan.path)}`,
      plan.spec ? `Spec: ${code(plan.spec.path)}` : [],
      `Rules: test-first ${rules.tdd ? "on" : "off"}; at most ${rounds}${risky.join("")}`,
      `Started: ${time(start.ts)}, on ${code(start.branch)}`,
      start.reason
        ? `**The plan asks for less than its approved version**: ${prose(start.reason)}`
        : [],
      finished ? `Finished: ${suiteRun(finished)}` : [],
      named(
        "Done in earlier work: Task",
        tasks.flatMap(({ id, shippedIn }) => (shippedIn ? id : [])),
      ),
      named(
        "Still to come: Task",
        tasks.filter(isOpen).map(({ id }) => id),
      ),
      named(
        "Requirements that are not linked to a task:",
        unlinkedRequirements(plan.spec, tasks).map(({ id }) => id),
      ),
    ].flat(),
  );
}

function resultAndTime(run: TestRun | EventOf<"finish">): string {
  return `${describeResult(run)}${run.exit === 0 ? " (exit 0)" : ""}, ${formatDuration(run.ms)}`;
}

function suiteRun(run: EventOf<"finish">): string {
  const { ts, cmd, planCommand, why } = run;
  const overridden =
    planCommand !== null && planCommand !== cmd
      ? `, **overridden** in place of ${code(planCommand)}`
      : "";
  const line = `${time(ts)}, ${code(cmd)}${overridden}: ${resultAndTime(run)}`;
  return why.length > 0 ? `${line}\n${fence(why)}` : line;
}

function exceptions({
  id,
  deferred,
  noCodeReason,
  review,
  testFirst,
  testFirstReason,
  mutantsAccepted,
}: TaskSummary): string[] {
  const reasons: [string, string | null | undefined][] = [
    ["was deferred", deferred],
    ["was closed with no change to source or tests", noCodeReason],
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
  const reason = testFirstReason ? ` (${prose(testFirstReason)})` : "";
  const outcomes = `${runs.filter(isRed).length} failing, ${runs.filter(isGreen).length} passing`;
  const rounds = summary.review ? `, in ${plural(summary.review.rounds, "round")}` : "";
  const facts = [
    `Status: ${status}${took >= 0 ? `, after ${formatDuration(took)}` : ""}; ${risk} risk`,
    verify === null ? [] : `Verify command: ${code(verify)}`,
    `Tests: ${describeTestFirst(summary)}${reason}; ${plural(runs.length, "run")}: ${outcomes}`,
    `Review: ${describeReview(summary)}${rounds}`,
    tally?.refusals ? `Times that \`sp done\` refused: ${tally.refusals}` : [],
    paths("Files", [...files.source, ...files.test, ...files.support]),
    paths("**Source files that the plan did not list**", unlisted),
  ];
  return blocks(
    `## ${prose(`${taskName(summary)}: ${title}`)}`,
    list(facts.flat()),
    section("What happened:", timeline(history, verify)),
  );
}

function timeline(history: TaskEvent[], verify: string | null): string {
  let round = 0;
  const describe = (event: TaskEvent): string | [] => {
    switch (event.type) {
      case "begin":
        return [];
      case "run":
        return run(event, verify);
      case "prove":
        return `**Replayed** on the old code: ${PROOF_LABELS[event.proof]}`;
      case "review":
        return review(event, ++round);
      case "rule":
        return `**${RULINGS[event.kind]}** by ${REVIEWERS[event.by]}: ${prose(event.reason)}`;
      case "refused":
        return `**\`sp done\` refused**\n${list(event.gaps.map(prose))}`;
      case "done":
        return (
          "**Closed**, " +
          `${time(event.ts)}${event.reason ? `, with no code: ${prose(event.reason)}` : ""}`
        );
      case "reopen":
        return `**Reopened**, ${time(event.ts)}${event.reason ? `: ${prose(event.reason)}` : ""}`;
    }
  };
  return list(history.flatMap(describe));
}

function run(event: TestRun, verify: string | null): string {
  const { cmd, expect, match, failed, why } = event;
  // A run that fails counts as a failing run even if it was expected to pass.
  const label = (isRed(event) && "Failing run") || (isGreen(event) && "Passing run");
  const remarks = [
    resultAndTime(event),
    match !== null && `${code(match)} ${isMatched(event) ? "was" : "was not"} in the output`,
    !isCounted(event) && `**not counted**${label ? " as a passing run" : ""}`,
  ].filter(Boolean);
  const command = code(cmd) + (cmd === verify ? "" : " (not the task's Verify command)");
  return [
    `**${label || "Run"}**, expected to ${expect}: ${command}: ${remarks.join("; ")}`,
    list(failed.map((name) => `failed: ${text(name)}`)),
    why.length > 0 && fence(why),
  ]
    .filter(Boolean)
    .join("\n");
}

function review({ verdict, by, note, findings, notChecked }: Review, round: number): string {
  const items = findings.map(({ severity, issue, file, line, fix }) => {
    const location = file ? ` (${code(line ? `${file}:${line}` : file)})` : "";
    return `${severity}: ${prose(issue)}${location}${fix ? `; suggested: ${prose(fix)}` : ""}`;
  });
  const outcome = verdict === "approve" ? "approved" : "changes requested";
  const remark = note ? `. ${prose(note)}` : "";
  const head = `**Review ${round}** by ${REVIEWERS[by]}: ${outcome}${remark}`;
  return [head, list([...items, ...notChecked.map((what) => `not checked: ${prose(what)}`)])]
    .filter(Boolean)
    .join("\n");
}

function sync({ ts, changes, reason }: Work["syncs"][number]): string {
  const items = changes.map(
    (change) => `${prose(change.text)}${change.easier ? " (**makes the work easier**)" : ""}`,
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
  const because = reason ? ` (${prose(reason)})` : "";
  return `roborev job ${job}, **${state}**: ${prose(describeFinding(finding))}${because}`;
}
