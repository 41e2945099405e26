import { randomUUID } from "node:crypto";
import * as core from "@actions/core";
import type { Execution } from "../gate/execute.ts";
import type { Annotation } from "../report/annotations.ts";
import { clip, oneLine } from "../report/markdown.ts";
import { stripControlCodes } from "../runner/control-codes.ts";

// The runner treats `::name::` at the start of a line, and `##[name]` anywhere in one, as a
// workflow command. Everything that the Action prints goes through this file, so that text from a
// pull request cannot issue one.

const MAX_STEP_MB = 4;
const LEVELS = { block: core.error, warn: core.warning, note: core.notice };
/**
 * The problem matchers that set-up actions add. They ignore `stop-commands`, and would make error
 * annotations of the failures that the gate causes on purpose. No command lists them.
 */
const MATCHERS = `tsc eslint-stylish eslint-compact python go java javac csc dotnet-format deno-lint
  clippy rustfmt rust-compiler rust-formatter rust-panic cargo-common cargo-test cargo-fmt
  phpunit php_native_error php_native_warning
  elixir-mixCompileError elixir-mixCompileWarning elixir-mixTestFailure`.split(/\s+/);

function withoutCommands(text: string): string {
  return stripControlCodes(text).replaceAll("##[", "## [");
}

export function log(text: string): void {
  core.info(withoutCommands(text).replace(/^([^\S\n]*):(?=:)/gm, "$1: "));
}

export function annotate({ level, title, message, file, line, endLine }: Annotation): void {
  LEVELS[level](withoutCommands(message), {
    title,
    file: file && withoutCommands(file),
    startLine: line,
    endLine,
  });
}

export function warn(message: string): void {
  annotate({ level: "warn", title: "sp gate", message });
}

/** Shows each step's output in its own log group, with workflow commands turned off. */
export async function withStepLogs<Result>(
  work: (hooks: Pick<Execution, "onProgress" | "onOutput">) => Promise<Result>,
): Promise<Result> {
  for (const owner of MATCHERS) core.info(`::remove-matcher owner=${owner}::`);
  let step: { resumeToken: string; bytesLeft: number } | undefined;
  const end = () => {
    if (!step) return;
    const cutOff = step.bytesLeft < 0 ? `(output past ${MAX_STEP_MB} MB is left out)\n` : "";
    core.info(`\n${cutOff}::${step.resumeToken}::`);
    core.endGroup();
  };
  const begin = (title: string) => {
    end();
    step = { resumeToken: randomUUID(), bytesLeft: MAX_STEP_MB * 2 ** 20 };
    core.startGroup(withoutCommands(clip(oneLine(title), 300)));
    core.info(`::stop-commands::${step.resumeToken}`);
    return step;
  };
  const onOutput = (chunk: Buffer) => {
    const current = step ?? begin("Output");
    if (current.bytesLeft > 0) process.stdout.write(chunk.subarray(0, current.bytesLeft));
    current.bytesLeft -= chunk.length;
  };
  try {
    return await work({ onProgress: begin, onOutput });
  } finally {
    end();
  }
}
