import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { Refusal, UsageError } from "../errors.ts";
import { findNamed } from "../fs/named.ts";
import { listFolder, readText } from "../fs/read.ts";
import { readTextAt } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { namesAt } from "../git/trees.ts";
import type { EventOf } from "../model/events.ts";
import { type PlanFiles, type PlanReading, planFileOf, readPlan } from "../plan/read.ts";
import type { Project } from "./project.ts";

/** A plan as the ledger records it, with the hashes of the documents that it came from. */
export type PlanSource = Pick<EventOf<"start">, "plan" | "sha" | "specSha">;

export function filesOnDisk(root: string): PlanFiles {
  const top = realpathSync(root);
  return {
    read: (path) => readText(resolve(top, path), path),
    list: (folder) => listFolder(resolve(top, folder)),
  };
}

export function filesInCommit(repo: Repo, commit: string): PlanFiles {
  // Telling a plan's format and reading it ask for the same files.
  const texts = new Map<string, string | undefined>();
  return {
    read(path) {
      if (!texts.has(path)) texts.set(path, readTextAt(repo, commit, path));
      return texts.get(path);
    },
    list: (folder) => namesAt(repo, commit, folder),
  };
}

/** The file with the tasks of the plan that a user named, by a file or by its folder. */
export function namedPlan(root: string, cwd: string, typed: string): string {
  const files = filesOnDisk(root);
  const path = planFileOf(findNamed(root, cwd, typed), files);
  if (files.read(path) !== undefined) return path;
  throw new UsageError(
    "no-such-file",
    `${typed} is a folder with no tasks.md`,
    "name the plan's file",
  );
}

/**
 * Reads a plan that work may follow: inside the project, free of errors, and not a draft. Another
 * tool's plan has no status, so the caller sees to its approval.
 */
export function usablePlan(
  { root }: Project,
  path: string,
): Pick<PlanReading, "warnings" | "ticked"> & { source: PlanSource } {
  const files = filesOnDisk(root);
  const reading = readPlan(path, files);
  if (!reading) {
    throw new Refusal(
      "plan-missing",
      `${path} is missing`,
      "restore it, or run `sp sync <new path>` if it has moved",
    );
  }
  const { plan, approved, errors, warnings, ticked } = reading;
  if (!plan) {
    throw new Refusal(
      "plan-invalid",
      `${path} has errors:`,
      "fix them, and run the command again",
      errors,
    );
  }
  if (!approved && !plan.format) {
    throw new Refusal(
      "plan-not-approved",
      `${path} is a draft`,
      "once the user approves it, set `Status: approved`",
    );
  }
  const outside = [path, plan.spec?.path].find(
    (file) => file && (file.startsWith("../") || isAbsolute(file)),
  );
  if (outside) {
    throw new Refusal(
      "plan-outside-project",
      `${outside} is outside the project, where the gate cannot read it`,
      "move it inside",
    );
  }
  const sha = (file: string) =>
    createHash("sha256")
      .update(files.read(file) ?? "")
      .digest("hex");
  return {
    source: { plan, sha: sha(path), specSha: plan.spec && sha(plan.spec.path) },
    warnings,
    ticked,
  };
}
