import type { TaskSummary } from "../../ledger/summary.ts";
import type { Finding } from "../../model/finding.ts";
import type { CommandResult, Seen } from "../../proof/results.ts";
import type { Facts } from "../facts.ts";
import type { RunPlan } from "../plan.ts";
import { type Judgement, judgeTrial } from "./proof.ts";
import { judgeSuites } from "./suite.ts";

export type { Proof } from "./proof.ts";

export interface JudgedTask extends TaskSummary, Pick<Judgement, "proof" | "proofNote"> {}

/** A command as the gate saw it run on the checkout. */
export interface JudgedRun extends Pick<Seen, "outcome" | "counts" | "ms"> {
  command: string;
  isSuite: boolean;
}

/** What the runs show. A planned command with no result blocks as not checked. */
export function judgeRuns(
  facts: Pick<Facts, "base" | "config" | "proposed" | "tree" | "checkout" | "tasks">,
  plan: RunPlan,
  all: CommandResult[],
): { findings: Finding[]; tasks: JudgedTask[]; runs: JudgedRun[] } {
  // Results come from jobs that ran the change's code. A command that was not planned, or came twice, has none.
  const isSole = (command: string) =>
    all.filter((result) => result.command === command).length === 1;
  const believed = all.filter(({ command }) => plan.commands.includes(command) && isSole(command));
  const results = new Map(believed.map((result) => [result.command, result]));
  const findings = judgeSuites(facts, plan, results);
  const tasks = facts.tasks.map((task): JudgedTask => {
    const trial = plan.trials.find(({ work, id }) => work === task.work && id === task.id);
    if (!trial) return { ...task, ...untried(task) };
    const { findings: found, ...proof } = judgeTrial(
      trial,
      results.get(trial.command),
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
  return { findings, tasks, runs };
}

function untried({ status, verify }: TaskSummary): Pick<Judgement, "proof" | "proofNote"> {
  if (status === "deferred") return { proof: "exempt", proofNote: "it was deferred" };
  if (status !== "done") return { proof: "not-checked", proofNote: "it is still open" };
  return {
    proof: "not-checked",
    proofNote: verify === null ? "it has no Verify" : "another shard runs it",
  };
}
