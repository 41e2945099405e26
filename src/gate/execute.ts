import { matcher } from "../fs/glob.ts";
import { classifier } from "../languages/file-kinds.ts";
import type { Config } from "../model/config.ts";
import { prove } from "../proof/prove.ts";
import type { Checkout, RunSettings } from "../proof/request.ts";
import type { CommandReport } from "../proof/results.ts";
import { commandEnvironment } from "./environment.ts";
import type { RunPlan } from "./plan.ts";
import { judgeControl } from "./rules/control.ts";

/** The settings that an entry point chooses. The rest come from the config. */
export type Execution = Omit<RunSettings, "env" | keyof Config["gate"]>;

/** Has proof run a plan. */
export function execute(
  checkout: Checkout,
  config: Config,
  { commands, suites, checks, controlOnly, isOneTask }: RunPlan,
  execution: Execution,
): Promise<CommandReport[]> {
  const { build, jobs, timeoutSeconds } = config.gate;
  const checkOf = new Map(checks.map((check) => [check.target.key, check]));
  const suite = controlOnly || isOneTask ? undefined : suites[0];
  const kindOf = classifier(config);
  return prove(
    checkout,
    {
      commands,
      targets: checks.map(({ target }) => target),
      shouldProve({ key }, control) {
        const check = checkOf.get(key);
        return !controlOnly && check?.exemption === null && !judgeControl(check, control);
      },
      suite: suite ? { command: suite, kindOf } : undefined,
      project: { suites, kindOf, isDeclaredSource: matcher(config.paths.source) },
    },
    { ...execution, build, jobs, timeoutSeconds, env: commandEnvironment(process.env) },
  );
}
