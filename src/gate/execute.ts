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
  { commands, suites: [suite], checks, controlOnly }: RunPlan,
  execution: Execution,
): Promise<CommandReport[]> {
  const { build, jobs, timeoutSeconds } = config.gate;
  const checkOf = new Map(checks.map((check) => [check.target.key, check]));
  return prove(
    checkout,
    {
      commands,
      targets: checks.map(({ target }) => target),
      shouldProve({ key }, control) {
        const check = checkOf.get(key);
        return !controlOnly && check?.exemption === null && !judgeControl(check, control);
      },
      suite: suite && !controlOnly ? { command: suite, kindOf: classifier(config) } : undefined,
    },
    { ...execution, build, jobs, timeoutSeconds, env: commandEnvironment(process.env) },
  );
}
