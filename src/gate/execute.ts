import { matcher } from "../fs/glob.ts";
import { classifier, isCode } from "../languages/file-kinds.ts";
import type { Config } from "../model/config.ts";
import { prove } from "../proof/prove.ts";
import type { Checkout, ProofRequest, RunSettings, Target } from "../proof/request.ts";
import type { CommandReport } from "../proof/results.ts";
import { quoteWords } from "../runner/shell.ts";
import { commandEnvironment } from "./environment.ts";
import type { Range } from "./facts.ts";
import type { RunPlan } from "./plan.ts";
import { judgeControl } from "./rules/control.ts";

/** The settings that an entry point chooses. The rest come from the config. */
export type Execution = Omit<RunSettings, "env" | "testReports" | keyof Config["gate"]>;

/** Has proof run a plan. */
export function execute(
  checkout: Checkout & Partial<Pick<Range, "kindOf">>,
  config: Config,
  { commands, suites, checks, controlOnly, isOneTask, isRevert }: RunPlan,
  execution: Execution,
  knownControls?: ProofRequest["knownControls"],
): Promise<CommandReport[]> {
  const { build, jobs, timeoutSeconds } = config.gate;
  const checkOf = new Map(checks.map((check) => [check.target.key, check]));
  const suite = controlOnly || isOneTask || isRevert ? undefined : suites[0];
  const { kindOf = classifier(config) } = checkout;
  return prove(
    checkout,
    {
      commands,
      knownControls,
      targets: checks.map(({ target }) => target),
      shouldProve({ key }, control) {
        const check = checkOf.get(key);
        return !controlOnly && check?.exemption === null && !judgeControl(check, control);
      },
      suite: suite ? { command: suite, kindOf } : undefined,
      project: { suites, kindOf, isDeclaredSource: matcher(config.paths.source) },
      functions: {
        shouldCheck({ key }, control) {
          const check = checkOf.get(key);
          return !controlOnly && check !== undefined && !judgeControl(check, control);
        },
        seconds: config.gate.proofSeconds,
        commandFor: (target) => testFilesCommand(config, target),
      },
    },
    {
      ...execution,
      build,
      jobs,
      timeoutSeconds,
      testReports: config.testReports,
      env: commandEnvironment(process.env),
    },
  );
}

/** Helpers and fixtures are left out, since a runner may fail on a file that contains no test. */
function testFilesCommand(config: Config, { tests }: Target): string | undefined {
  const files = tests
    .map(({ path }) => path)
    .filter(
      (path) =>
        isCode(path) && /(?:\b|_)(?:test|spec)s?(?:\b|_)[^/]*$/.test(path.replace(/.*\//, "")),
    )
    .map((path) => (path.startsWith("-") ? `./${path}` : path));
  if (files.length === 0) return undefined;
  return config.testFilesCommand?.replaceAll("{files}", () => quoteWords(files));
}
