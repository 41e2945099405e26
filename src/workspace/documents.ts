import { createHash } from "node:crypto";
import { isAbsolute, join } from "node:path";
import { Refusal } from "../errors.ts";
import { readText } from "../fs/read.ts";
import type { EventOf } from "../model/events.ts";
import { checkPlan, type ReadFile } from "../plan/check.ts";
import type { Project } from "./project.ts";

/** A plan as the ledger records it, with the hashes of the documents that it came from. */
export type PlanSource = Pick<EventOf<"start">, "plan" | "sha" | "specSha">;

export function readerOf(root: string): ReadFile {
  return (path) => readText(join(root, path), path);
}

/** Reads a plan that work may follow: inside the project, free of errors, and approved. */
export function approvedPlan({ root, warn }: Project, path: string, text: string): PlanSource {
  const read = readerOf(root);
  const { plan, approved, errors, warnings } = checkPlan(path, text, read);
  if (!plan) {
    throw new Refusal(
      "plan-invalid",
      `${path} has errors:`,
      "fix them, and run the command again",
      errors,
    );
  }
  if (!approved) {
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
  for (const warning of warnings) warn(warning);
  const sha = (content = "") => createHash("sha256").update(content).digest("hex");
  return { plan, sha: sha(text), specSha: plan.spec && sha(read(plan.spec.path)) };
}
