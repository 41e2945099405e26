import { counts, isMatched } from "../ledger/rules/runs.ts";
import type { Task, Work } from "../ledger/work.ts";

// The shapes that --json prints. They are a promise to programs, and change less freely than the state behind them.

export function taskJson(task: Task) {
  const {
    id,
    title,
    status,
    risk,
    testFirst,
    testFirstReason,
    depends,
    covers,
    verify,
    files,
    ruling,
  } = task;
  return {
    ...{ id, title, status, risk, testFirst, testFirstReason, depends, covers, verify, files },
    runs: task.evidence.runs.map((run) => {
      const { ts, cmd, expect, exit, match, outcome } = run;
      const matched = match === null ? null : isMatched(run);
      return {
        ts,
        cmd,
        expect,
        exit,
        ok: counts(run),
        match,
        matched,
        tail: run.why.join("\n"),
        outcome,
        counts: run.counts,
      };
    }),
    reviews: task.evidence.reviews.map(({ ts, verdict, by, findings, note }, index) => {
      return { ts, round: index + 1, verdict, by, findings, note };
    }),
    ruling: ruling && { ts: ruling.ts, kind: ruling.kind, by: ruling.by, reason: ruling.reason },
    startedAt: task.startedAt ?? undefined,
    doneAt: task.doneAt ?? undefined,
    refusals: task.tally.refusals || undefined,
  };
}

export function stateJson({
  id,
  plan,
  sha,
  specSha,
  rules,
  start,
  tasks,
  syncs,
  finished,
  abandoned,
}: Work) {
  return {
    version: 1,
    id,
    kind: plan.path === null ? "quick" : "plan",
    plan: {
      path: plan.path,
      title: plan.title,
      sha,
      spec: plan.spec?.path ?? null,
      specSha,
      testCommand: plan.testCommand,
    },
    rules: { tdd: rules.tdd, maxReviewRounds: rules.maxReviewRounds },
    startedAt: start.ts,
    tasks: tasks.map(taskJson),
    history: syncs.map(({ ts, changes, reason }) => ({
      ts,
      event: "sync",
      changes: changes.map(({ text }) => text),
      reason,
    })),
    finished: finished && {
      ...{
        ts: finished.ts,
        cmd: finished.cmd,
        exit: finished.exit,
        ok: true,
        planCommand: finished.planCommand,
      },
      overridden: finished.planCommand !== null && finished.planCommand !== finished.cmd,
    },
    abandonedBecause: abandoned?.reason,
  };
}
