import { isCounted, isMatched } from "../ledger/rules/runs.ts";
import { plannedOf, type Task, type TestRun, type Work } from "../ledger/work.ts";

// The shapes that --json prints. Other programs rely on them, so they are built key by key and do
// not follow changes to the internal state.

export function taskJson(task: Task) {
  const { id, title, doneWhen, notes, settings, hasDefaultVerify, ...planned } = plannedOf(task);
  const { status, ruling, evidence } = task;
  return {
    id,
    title,
    status,
    ...planned,
    runs: evidence.runs.map(runJson),
    reviews: evidence.reviews.map(({ ts, verdict, by, findings, note }, index) => {
      return { ts, round: index + 1, verdict, by, findings, note };
    }),
    ruling: ruling && { ts: ruling.ts, kind: ruling.kind, by: ruling.by, reason: ruling.reason },
    startedAt: task.startedAt ?? undefined,
    doneAt: task.doneAt ?? undefined,
    refusals: task.tally.refusals || undefined,
  };
}

function runJson(run: TestRun) {
  return {
    ts: run.ts,
    cmd: run.cmd,
    expect: run.expect,
    exit: run.exit,
    ok: isCounted(run),
    match: run.match,
    matched: run.match === null ? null : isMatched(run),
    tail: run.why.join("\n"),
    outcome: run.outcome,
    counts: run.counts,
  };
}

export function stateJson(work: Work) {
  const { plan, rules, finished } = work;
  return {
    version: 1,
    id: work.id,
    kind: plan.path === null ? "quick" : "plan",
    plan: {
      path: plan.path,
      format: plan.format,
      title: plan.title,
      sha: work.sha,
      spec: plan.spec?.path ?? null,
      specSha: work.specSha,
      testCommand: plan.testCommand,
    },
    rules: { tdd: rules.tdd, maxReviewRounds: rules.maxReviewRounds },
    startedAt: work.start.ts,
    tasks: work.tasks.map(taskJson),
    history: work.syncs.map(({ ts, changes, reason }) => {
      return { ts, event: "sync", changes: changes.map(({ text }) => text), reason };
    }),
    finished: finished && {
      ts: finished.ts,
      cmd: finished.cmd,
      exit: finished.exit,
      ok: true,
      remaining: finished.remaining,
      planCommand: finished.planCommand,
      overridden: finished.planCommand !== null && finished.planCommand !== finished.cmd,
    },
    abandonedBecause: work.abandoned?.reason,
  };
}
