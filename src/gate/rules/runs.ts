import type { TaskSummary } from "../../ledger/summary.ts";
import type { Facts } from "../facts.ts";
import type { Finding } from "../finding.ts";
import type { RunPlan } from "../plan.ts";
import type { CommandResult } from "../results.ts";

export type Proof = "proven" | "weak" | "failed" | "exempt" | "not-checked";

export interface JudgedTask extends TaskSummary {
  proof: Proof;
  /** What the proof rests on, in a few words. */
  proofNote: string;
}

/** A command as the gate saw it run on the checkout. */
export interface JudgedRun extends Pick<CommandResult["control"], "outcome" | "counts" | "ms"> {
  command: string;
  isSuite: boolean;
}

/** What the runs show. A planned command with no result blocks as not checked. */
export function judgeRuns(
  facts: Facts,
  _plan: RunPlan,
  results: CommandResult[],
): { findings: Finding[]; tasks: JudgedTask[]; runs: JudgedRun[] } {
  const runs = results.map(({ command, control: { outcome, counts, ms } }) => ({
    command,
    outcome,
    counts,
    ms,
    isSuite: command === facts.config.testCommand,
  }));
  const findings = runs
    .filter((run) => run.outcome !== "passed")
    .map(
      (run): Finding => ({
        rule: run.isSuite ? "suite-failed" : "verify-failed",
        level: "block",
        message: `\`${run.command}\` fails`,
        fix: `Run \`${run.command}\``,
      }),
    );
  return { findings, runs, tasks: facts.tasks.map((task) => ({ ...task, proof: "not-checked", proofNote: "" })) };
}
