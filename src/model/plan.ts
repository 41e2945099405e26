import * as z from "zod/mini";

// A parsed spec and plan. The ledger stores these shapes, so they are part of its format. They
// contain no line numbers or Markdown layout, so reformatting a document leaves them equal.

export const Risk = z.enum(["low", "normal", "high"]);
export type Risk = z.infer<typeof Risk>;

export const Spec = z.object({
  /** From the root, with forward slashes. */
  path: z.string(),
  title: z.string(),
  goal: z.string(),
  requirements: z.array(z.object({ id: z.string(), text: z.string() })),
  checks: z.array(z.object({ id: z.string(), covers: z.array(z.string()), text: z.string() })),
});
export type Spec = z.infer<typeof Spec>;

export const PlannedTask = z.object({
  id: z.int(),
  title: z.string(),
  covers: z.array(z.string()),
  /** Null only for a quick task that was given no command. */
  verify: z.nullable(z.string()),
  doneWhen: z.string(),
  risk: Risk,
  testFirst: z.boolean(),
  testFirstReason: z.nullable(z.string()),
  depends: z.array(z.int()),
  /** Paths, folders or globs from `Files:`, without remarks such as "(new)". */
  files: z.array(z.string()),
  /** The rest of the task's text, for its brief. Code blocks are kept as they are. */
  notes: z.string(),
});
export type PlannedTask = z.infer<typeof PlannedTask>;

/** A task with the default value of every field. */
export function defaultTask(id: number, title: string): PlannedTask {
  return {
    id,
    title,
    covers: [],
    verify: null,
    doneWhen: "",
    risk: "normal",
    testFirst: true,
    testFirstReason: null,
    depends: [],
    files: [],
    notes: "",
  };
}

export const Plan = z.object({
  /** From the root, with forward slashes. Null for a quick task. */
  path: z.nullable(z.string()),
  title: z.string(),
  testCommand: z.nullable(z.string()),
  spec: z.nullable(Spec),
  tasks: z.array(PlannedTask),
});
export type Plan = z.infer<typeof Plan>;
