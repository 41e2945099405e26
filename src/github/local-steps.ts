// How a workflow's steps are run on a developer's machine, which is not thrown away afterwards.

import { delimiter, join } from "node:path";
import { programsIn } from "../languages/toolchains/index.ts";
import type { CiStep } from "./ci/jobs.ts";
import { UNPACKED_ACTION } from "./workflows.ts";

const CHANGES_THE_SYSTEM = /^(?:sudo|apt(?:-get)?|brew|docker(?:-compose)?|nvm|rustup|pyenv)$/;

const unlessInstalled = (program: string, install: string) => `command -v ${program} || ${install}`;
const NEW_ENVIRONMENT =
  'python3 -m venv "$RUNNER_TEMP/venv" && echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"';

/** What these actions do besides installing a toolchain, given their inputs. */
const ACTIONS: Record<string, (inputs: NonNullable<CiStep["with"]>) => string | undefined> = {
  "actions/checkout": () => "",
  "actions/setup-python": () =>
    `${NEW_ENVIRONMENT}\n${unlessInstalled("pipx", '"$RUNNER_TEMP/venv/bin/pip" install pipx')}`,
  "astral-sh/setup-uv": () =>
    unlessInstalled("uv", `{ ${NEW_ENVIRONMENT} && "$RUNNER_TEMP/venv/bin/pip" install uv; }`),
  "pnpm/action-setup": ({ version, run_install }) => {
    const pnpm = `npm install --global pnpm@${/^[\d.]+/.exec(String(version))?.[0] ?? 10}`;
    return run_install && run_install !== "false" ? `${pnpm} && pnpm install` : pnpm;
  },
  "oven-sh/setup-bun": () => unlessInstalled("bun", "npm install --global bun"),
  "ruby/setup-ruby": (inputs) => (inputs["bundler-cache"] ? "bundle install" : undefined),
  "ramsey/composer-install": () => "composer install --no-interaction",
};

/** The script that does a step's work here. Undefined if there is none, empty if none is needed. */
export function localScript({ uses, run = "", with: inputs = {}, isUnknown }: CiStep) {
  if (uses) return new Map(Object.entries(ACTIONS)).get(uses.replace(/@.*/, ""))?.(inputs);
  if (run.includes(UNPACKED_ACTION)) return "";
  return isUnknown || programsIn(run).some((name) => CHANGES_THE_SYSTEM.test(name))
    ? undefined
    : run;
}

/** The runner's variables, and those that send what a step installs globally into `temp`. */
export function scratchVariables(workspace: string, temp: string): NodeJS.ProcessEnv {
  const bin = join(temp, "bin");
  const files = ["ENV", "PATH", "OUTPUT", "STEP_SUMMARY"].map((name) => [
    `GITHUB_${name}`,
    join(temp, name),
  ]);
  return {
    ...Object.fromEntries(files),
    ...{ CI: "true", GITHUB_WORKSPACE: workspace, RUNNER_TEMP: temp, RUNNER_OS: "Linux" },
    ...{ npm_config_prefix: temp, CARGO_INSTALL_ROOT: temp, GOBIN: bin, VIRTUAL_ENV: undefined },
    ...{ PIPX_HOME: join(temp, "pipx"), PIPX_BIN_DIR: bin, BUNDLE_PATH: join(temp, "gems") },
    GIT_CONFIG_GLOBAL: join(temp, "gitconfig"),
    PATH: [bin, process.env.PATH].join(delimiter),
  };
}
