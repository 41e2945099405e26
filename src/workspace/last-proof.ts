// A task's latest `sp prove` result is kept for its reviewer. It is a log, and no rule reads it.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { LOCAL } from "../fs/layout.ts";
import { replaceLocalFile } from "../fs/local.ts";
import { peekText } from "../fs/read.ts";
import { verifyOf } from "../ledger/rules/runs.ts";
import type { Task, Work } from "../ledger/work.ts";

/** `patch` is the task's change, as proof ran on it. */
export function saveLastProof(
  root: string,
  work: Work,
  task: Task,
  patch: Buffer,
  lines: string[],
): void {
  replaceLocalFile(root, fileOf(work, task), [digestOf(task, patch), ...lines].join("\n"));
}

/** The result is stale if the task's patch or Verify command has changed since. */
export function readLastProof(
  root: string,
  work: Work,
  task: Task,
  patch: Buffer,
): { lines: string[]; isStale: boolean } | undefined {
  const [digest, ...lines] = peekText(join(root, LOCAL, fileOf(work, task)))?.split("\n") ?? [];
  return lines.length > 0 ? { lines, isStale: digest !== digestOf(task, patch) } : undefined;
}

function fileOf(work: Work, task: Task): string {
  return `logs/${work.id}.proof-${task.id}.txt`;
}

function digestOf(task: Task, patch: Buffer): string {
  return createHash("sha256")
    .update(`${verifyOf(task)}\0`)
    .update(patch)
    .digest("hex");
}
