import type { RunPlan, Trial } from "../gate/plan.ts";
import { judgeControl } from "../gate/rules/control.ts";
import { listOf } from "../text.ts";
import { runTrial } from "./check-target.ts";
import type { CommandResult, Seen } from "./results.ts";
import { AS_IT_IS, Lab, type Subject } from "./sandbox/pool.ts";
import { auditSuite } from "./suite-audit.ts";
import { Versions } from "./versions.ts";

export interface Execution {
  /** Swap files in the checkout itself, and not in a copy. */
  inPlace: boolean;
  /** Copy the working tree as it is, and not the commit. */
  uncommitted?: boolean;
  /** The whole environment of the commands. */
  env: NodeJS.ProcessEnv;
  /** Gets a line before each step: which task, which step. */
  onProgress: (line: string) => void;
  /** Gets the commands' output as it comes. */
  onOutput?: (chunk: Buffer) => void;
}

/** The old code may be slower than the new, which is what some changes are for, but not without end. */
const oldCodeLimit = ({ ms }: Seen) => 60 + ms / 50;

export async function execute(
  facts: Subject,
  plan: RunPlan,
  execution: Execution,
): Promise<CommandResult[]> {
  if (plan.commands.length === 0) return [];
  return Lab.with(facts, plan, execution, async (lab) => {
    const jobs = plan.commands.map((command) => ({
      command,
      label: `${whose(plan.trials, command)}, as it is`,
    }));
    const controls = await lab.runAll(AS_IT_IS, jobs);
    const results = jobs.map(
      ({ command }, index): CommandResult => ({
        command,
        control: controls[index] as Seen,
        trials: [],
      }),
    );
    if (plan.controlOnly) return results;
    const versions = await Versions.of(facts.repo, facts.checkout.changes, lab.place.root);
    await prove(lab, versions, plan.trials, results);
    const suite = results.find(({ command }) => command === plan.suites[0]);
    if (suite && !suite.control.inBuild && ["passed", "no-tests"].includes(suite.control.outcome)) {
      Object.assign(suite, await auditSuite({ ...suite, lab, versions, config: facts.config }));
    }
    return results;
  });
}

async function prove(
  lab: Lab,
  versions: Versions,
  all: Trial[],
  results: CommandResult[],
): Promise<void> {
  const byCommand = new Map(results.map((result) => [result.command, result]));
  const resultOf = ({ command }: Trial) => byCommand.get(command) as CommandResult;
  const trials = all.filter(
    (trial) => trial.exemption === null && !judgeControl(trial, resultOf(trial).control),
  );
  const needed = [...new Set(trials.map(resultOf))];
  if (needed.length === 0) return;
  const jobs = needed.map(({ command, control }) => {
    return {
      command,
      label: `${whose(trials, command)}, on the old code`,
      timeoutSeconds: oldCodeLimit(control),
    };
  });
  const olds = await lab.runAll({ swap: await versions.oldSource() }, jobs);
  for (const [index, result] of needed.entries()) result.old = olds[index];
  for (const trial of trials) {
    const { control, old, trials: tried } = resultOf(trial);
    tried.push(await runTrial(lab, versions, trial, control, old as Seen));
  }
}

function whose(trials: Trial[], command: string): string {
  const ids = trials.filter((trial) => trial.command === command).map(({ id }) => id);
  return ids.length > 0 ? `Task ${listOf(ids)}` : "the suite";
}
