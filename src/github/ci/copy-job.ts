// Decides which parts of a CI job are copied into the job that runs a pull request's code.

import { commandsIn } from "../../languages/toolchains/index.ts";
import type { JobSetup, WorkflowStep } from "../steps.ts";
import { type CiStep, textOf } from "./jobs.ts";
import type { TestJob } from "./test-jobs.ts";

/** Any other action is left out, since it may publish, comment or log in. */
const SETS_UP = new RegExp(
  "setup|install|toolchain|(?:flutter|mise|asdf|nix|uv|pixi)-action|get-cmake|apt-pkgs|" +
    "postgres|mysql|mariadb|redis|mongo|couchdb|elasticsearch|rabbitmq|kafka|memcached",
  "i",
);
/** The gate has its own checkout, and a cache could answer for other code. */
const NOT_NEEDED =
  /^actions\/(?:checkout|upload)|(?<!apt-pkgs.*)cache(?!-apt)|harden-runner|lint|matcher|valid/i;
const CHECKS_STYLE = new RegExp(
  "\\b(?:\\w*lint\\w*|\\w*fmt|format\\w*|prettier|biome|clippy|vet|audit|analy[sz]e|style\\w*|" +
    "type-?check|types|mypy|pyright|ruff|flake8|black|isort|pre-commit|rubocop|standardrb|" +
    "brakeman|phpstan|psalm|php-?cs\\S*|credo|dialyzer|codecov|sonar\\S*|noEmit|check|docs?)\\b",
  "i",
);
const INSTALLS = /\b(?:install|sync|add|get|ci|restore)\b/;
/** GitHub's own runners. A pull request's code must not reach a self-hosted one by default. */
const HOSTED = /^(?:ubuntu|macos)-(?:latest|[\d.]+)$/i;

export interface CopiedJob extends JobSetup {
  /** What the job has and the copy lacks, where that may matter. */
  leftOut: string[];
}

export function copyJob({ job, before, step }: TestJob): CopiedJob {
  const wanted = before.filter((one) => !isIrrelevant(one));
  const checkout = before.find(({ uses }) => uses?.startsWith("actions/checkout"));
  // The scripts and variables of a job that checks out into another folder have the wrong paths.
  const isElsewhere = checkout?.isUnknown || checkout?.with?.path !== undefined;
  const canCopy = ({ uses, isUnknown }: CiStep) =>
    !isUnknown && (uses ? SETS_UP.test(uses) : !isElsewhere);
  const copied = wanted.filter(canCopy);
  const missing = [job, ...copied, step].flatMap((part) => part.missing);
  const isHosted = HOSTED.test(job.runsOn);
  return {
    runsOn: isHosted ? job.runsOn : undefined,
    container: job.container,
    services: job.services,
    env: allowingWarnings(isElsewhere ? {} : job.env),
    testEnv: allowingWarnings(step.env),
    checkout: { submodules: checkout?.with?.submodules, lfs: checkout?.with?.lfs },
    steps: copied.flatMap(withoutReading),
    leftOut: [
      ...(isHosted || !job.runsOn ? [] : [`the runner ${job.runsOn}`]),
      ...(isElsewhere ? Object.keys(job.env).map((name) => `the variable ${name}`) : []),
      ...[...new Set(missing)].map((name) => `${name}, which is a secret or is computed`),
      ...wanted.filter((one) => !canCopy(one)).map((one) => `the step "${titleOf(one)}"`),
    ],
  };
}

/** A mutant often leaves something unused, and must still compile. */
function allowingWarnings(env: Record<string, string> = {}): Record<string, string> {
  const entries = Object.entries(env).flatMap(([name, value]) => {
    const rest = value.replace(/(?:-D ?|--deny[ =])warnings|-Werror(?!\S)/g, "");
    return rest === value ? [[name, value]] : rest.trim() ? [[name, rest.trim()]] : [];
  });
  return Object.fromEntries(entries);
}

export const titleOf = (step: WorkflowStep): string =>
  step.name ?? textOf(step).trim().split("\n", 1).join("");

function isIrrelevant({ uses, run = "" }: CiStep): boolean {
  if (uses) return NOT_NEEDED.test(uses.replace(/@.*/, ""));
  const commands = commandsIn(run.replace(/\\\n/g, " "));
  const checksStyle = commands.some((command) => CHECKS_STYLE.test(command));
  // An output is only for later steps, and those that read one are not copied.
  const onlyReports = /GITHUB_OUTPUT|::set-output|::add-matcher|git diff|git status/.test(run);
  return (checksStyle || onlyReports) && !commands.some((command) => INSTALLS.test(command));
}

/** The step as it is written into the workflow. */
function withoutReading({ missing: _, isUnknown: __, ...step }: CiStep): WorkflowStep[] {
  // This edits a tracked go.work.sum, and `go test` downloads what it needs.
  const run = step.run?.replace(/^ *(?:go mod download|\(cd \S+ && go mod download\))$\n?/gm, "");
  return run?.trim() === "" ? [] : [{ ...step, run }];
}
