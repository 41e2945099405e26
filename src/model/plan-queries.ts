// These are apart from the schemas, so that the quick commands can use them without loading zod.

import type { PlannedTask, Spec } from "./plan.ts";

/** The requirements that no task covers. Only another tool's plan can have any. */
export function unlinkedRequirements(
  spec: Spec | null,
  tasks: PlannedTask[],
): Spec["requirements"] {
  const covered = new Set(tasks.flatMap((task) => task.covers));
  return spec?.requirements.filter(({ id }) => !covered.has(id)) ?? [];
}

/** A plan's path before OpenSpec moved it to its archive. Any other path stays as it is. */
export function unarchivedPath(path: string): string {
  return path.replace(/(?<=(?:^|\/)changes\/)archive\/(?:\d{4}-\d\d-\d\d-)?(?=[^/]+\/)/, "");
}

/** "Task 4", with the plan's own label if that has another number: "Task 4 (Phase 3.1)". */
export function taskName({ id, label }: Pick<PlannedTask, "id" | "label">): string {
  if (!label || label.replace(/^task ?/i, "") === String(id)) return `Task ${id}`;
  return `Task ${id} (${label}${/^(?:task|\d)/i.test(label) ? " in the plan" : ""})`;
}
