import { randomUUID } from "node:crypto";
import * as core from "@actions/core";
import type { Execution } from "../gate/execute.ts";
import type { Annotation } from "../report/annotations.ts";
import { clip, oneLine } from "../report/markdown.ts";
import { stripControlCodes } from "../runner/control-codes.ts";

// The runner obeys `::name::` at the start of a line and `##[name]` anywhere in one. All that the Action prints goes
// through here.

const MAX_STEP_MB = 4;
const LEVELS = { block: core.error, warn: core.warning, note: core.notice };

function defused(text: string): string {
  return stripControlCodes(text).replaceAll("##[", "## [");
}

export function log(text: string): void {
  core.info(defused(text).replace(/^([^\S\n]*):(?=:)/gm, "$1: "));
}

export function annotate({ level, title, message, file, line }: Annotation): void {
  LEVELS[level](defused(message), { title, file: file && defused(file), startLine: line });
}

export function warn(message: string): void {
  annotate({ level: "warn", title: "sp gate", message });
}

/** Shows each step's output in a group of its own, with the runner told not to obey any of it. */
export async function showingSteps<Result>(
  work: (hooks: Pick<Execution, "onProgress" | "onOutput">) => Promise<Result>,
): Promise<Result> {
  let step: { key: string; room: number } | undefined;
  const end = () => {
    if (!step) return;
    core.info(
      `\n${step.room < 0 ? `(output past ${MAX_STEP_MB} MB is left out)\n` : ""}::${step.key}::`,
    );
    core.endGroup();
  };
  const begin = (title: string) => {
    end();
    step = { key: randomUUID(), room: MAX_STEP_MB * 2 ** 20 };
    core.startGroup(defused(clip(oneLine(title), 300)));
    core.info(`::stop-commands::${step.key}`);
    return step;
  };
  const onOutput = (chunk: Buffer) => {
    const current = step ?? begin("Output");
    if (current.room > 0) process.stdout.write(chunk.subarray(0, current.room));
    current.room -= chunk.length;
  };
  try {
    return await work({ onProgress: begin, onOutput });
  } finally {
    end();
  }
}
