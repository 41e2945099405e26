import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { parse as parseVariables } from "dotenv";
import type { Repo } from "../git/repo.ts";
import { withoutResultCaches } from "../languages/installed.ts";
import type { Config } from "../model/config.ts";
import type { CommandResult } from "../model/run.ts";
import type { Launcher } from "../proof/confinement/confinement.ts";
import { runCommand } from "../runner/run.ts";
import { quoteWords } from "../runner/shell.ts";
import { titleOf } from "./ci/copy-job.ts";
import { scratchVariables } from "./local-steps.ts";
import type { WorkflowStep } from "./steps.ts";

interface LocalSettings {
  clone: Repo;
  /** A new folder, for the runner's files and for what steps install. */
  temp: string;
  launcher: Launcher;
  config: Config;
  onProgress: (title: string) => void;
}

const SHOWN_LINES = 15;

/** Runs commands as GitHub's runner does, and passes on the variables that steps set. */
export class LocalRunner {
  private readonly settings: LocalSettings;
  private readonly env: NodeJS.ProcessEnv;

  constructor(settings: LocalSettings, jobEnv: Record<string, string>) {
    this.settings = settings;
    const { clone, temp } = settings;
    mkdirSync(temp);
    this.env = { ...process.env, ...scratchVariables(clone.top, temp), ...this.expand(jobEnv) };
  }

  async runStep(step: WorkflowStep, script: string): Promise<CommandResult> {
    const { GITHUB_ENV = "", GITHUB_PATH = "" } = this.env;
    const file = join(this.settings.temp, "step");
    for (const path of [GITHUB_ENV, GITHUB_PATH]) writeFileSync(path, "");
    writeFileSync(file, this.expand({ script }).script ?? "");
    const { folder = "" } = this.expand({ folder: step["working-directory"] ?? "" });
    const shell = /^(?:ba)?sh\b/.test(step.shell ?? "sh") ? ["bash", "-e"] : [step.shell ?? ""];
    const result = await this.run(titleOf(step), quoteWords([...shell, file]), folder, step);
    const paths = readFileSync(GITHUB_PATH, "utf8").split("\n").filter(Boolean).reverse();
    Object.assign(this.env, parseVariables(readFileSync(GITHUB_ENV)));
    this.env.PATH = [...paths, this.env.PATH].join(delimiter);
    return result;
  }

  runInProject(command: string, step: WorkflowStep): Promise<CommandResult> {
    return this.run(command, command, this.settings.clone.prefix, step);
  }

  private run(title: string, command: string, folder: string, step: WorkflowStep) {
    this.settings.onProgress(title);
    const cwd = resolve(this.settings.clone.top, folder);
    const { launcher, env } = this.settings.launcher(cwd);
    return runCommand({
      ...{ command, cwd, launcher, tailLines: SHOWN_LINES },
      env: withoutResultCaches({ ...this.env, ...this.expand(step.env), ...env }),
      timeoutSeconds: this.settings.config.gate.timeoutSeconds,
      testReports: this.settings.config.testReports,
    });
  }

  private expand(values: Record<string, string> = {}): Record<string, string> {
    const expanded = Object.entries(values).map(([name, value]) => [
      name,
      value
        .replaceAll("${{ github.workspace }}", () => this.settings.clone.top)
        .replaceAll("${{ runner.temp }}", () => this.settings.temp),
    ]);
    return Object.fromEntries(expanded);
  }
}
