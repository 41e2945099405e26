import { createHash } from "node:crypto";
import { isAbsolute, join } from "node:path";
import { Refusal } from "../errors.ts";
import { readText } from "../fs/read.ts";
import type { Plan } from "../model/plan.ts";
import { checkPlan } from "../plan/check.ts";
import { bulleted } from "../text.ts";
import type { Project } from "./project.ts";

export function readerOf(root: string): (path: string) => string | undefined {
  return (path) => readText(join(root, path), path);
}

/** A plan that work may follow: in the project, free of errors, and approved. */
export function approvedPlan(
  { root, warn }: Project,
  path: string,
  text: string,
): { plan: Plan; sha: string; specSha: string | null } {
  const read = readerOf(root);
  const { plan, approved, errors, warnings } = checkPlan(path, text, read);
  if (!plan) throw new Refusal(bulleted(`${path} has errors:`, errors));
  if (!approved)
    throw new Refusal(`${path} is a draft; once the user approves it, set \`Status: approved\``);
  const outside = [path, plan.spec?.path].find(
    (file) => file && (file.startsWith("../") || isAbsolute(file)),
  );
  if (outside)
    throw new Refusal(
      `${outside} is outside the project, where the gate cannot read it; move it inside`,
    );
  for (const warning of warnings) warn(warning);
  const sha = (content = "") => createHash("sha256").update(content).digest("hex");
  return { plan, sha: sha(text), specSha: plan.spec && sha(read(plan.spec.path)) };
}
