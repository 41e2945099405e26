import type { TaskSummary } from "../../ledger/summary.ts";
import type { Finding } from "../../model/finding.ts";
import type { CommandReport, FunctionResult, RunResult } from "../../proof/results.ts";
import type { Facts } from "../facts.ts";
import type { RunPlan } from "../plan.ts";
import type { TaskCheck } from "../task-checks.ts";
import { type Judgement, judgeTask } from "./proof.ts";
import { judgeSuites } from "./suite.ts";

export type { Proof } from "./proof.ts";

export interface JudgedTask extends TaskSummary, Pick<Judgement, "proof" | "proofNote"> {}

export interface JudgedFunction extends FunctionResult {
  work: string | null;
  task: number;
}

/** A command as the gate saw it run on the checkout. */
export interface JudgedRun extends Pick<RunResult, "outcome" | "counts" | "ms"> {
  command: string;
  isSuite: boolean;
  /** Set if a local gate took the run that `sp finish` had just made on the same content. */
  reused?: true;
}

const NO_SUITE: Finding = {
  rule: "not-checked",
  level: "warn",
  message: "This change's tests were not run, because the config has no `testCommand`",
  fix: 'Run `sp config testCommand "<command>"`, and merge that into the base branch',
};

/** What the runs show. A planned command with no result blocks as not checked. */
export function judgeRuns(
  facts: Pick<Facts, "base" | "config" | "proposed" | "tree" | "checkout" | "tasks" | "unrecorded">,
  plan: RunPlan,
  all: CommandReport[],
): { findings: Finding[]; tasks: JudgedTask[]; functions: JudgedFunction[]; runs: JudgedRun[] } {
  // Results come from jobs that ran the change's code. A command that was not planned, or came
  // twice, has none.
  const isUnique = (command: string) =>
    all.filter((result) => result.command === command).length === 1;
  const accepted = all.filter(
    ({ command }) => plan.commands.includes(command) && isUnique(command),
  );
  const results = new Map(accepted.map((result) => [result.command, result]));
  const findings = judgeSuites(facts, plan, results);
  const tasks = facts.tasks.map((task): JudgedTask => {
    const check = plan.checks.find(({ work, id }) => work === task.work && id === task.id);
    if (task.work === null && task.verify === null) {
      const { exemption } = facts.unrecorded;
      if (exemption !== null) return { ...task, proof: "exempt", proofNote: exemption };
      findings.push(NO_SUITE);
    }
    if (!check) return { ...task, ...withoutCheck(task) };
    const { findings: found, ...proof } = judgeTask(
      check,
      results.get(check.target.command),
      plan.controlOnly,
    );
    findings.push(...found);
    return { ...task, ...proof };
  });
  const runs = plan.commands.flatMap((command) => {
    const control = results.get(command)?.control;
    if (!control) return [];
    const { outcome, counts, ms } = control;
    return { command, outcome, counts, ms, isSuite: plan.suites.includes(command) };
  });
  const functions = plan.checks.flatMap((check) =>
    functionsOf(check, results.get(check.target.command)),
  );
  // A task that is blocked for a skipped test needs no warning about it too.
  const isRepeat = ({ rule, work, task }: Finding) =>
    rule === "tests-removed" &&
    findings.some(
      (one) => one.rule === "no-tests-ran" && (!task || (one.work === work && one.task === task)),
    );
  return { findings: findings.filter((one) => !isRepeat(one)), tasks, functions, runs };
}

export function functionsOf(check: TaskCheck, report: CommandReport | undefined): JudgedFunction[] {
  const result = report?.targets.find(({ key }) => key === check.target.key);
  return result?.functions.map((one) => ({ ...one, work: check.work, task: check.id })) ?? [];
}

function withoutCheck({ status, verify }: TaskSummary): Pick<Judgement, "proof" | "proofNote"> {
  if (status === "deferred") return { proof: "exempt", proofNote: "it was deferred" };
  if (status !== "done") return { proof: "not-checked", proofNote: "it is still open" };
  return {
    proof: "not-checked",
    proofNote: verify === null ? "it has no Verify" : "another shard runs it",
  };
}
