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

/** The formats of other tools, which are read where they are. */
export const PlanFormat = z.enum(["superpowers", "spec-kit", "kiro", "openspec"]);
export type PlanFormat = z.infer<typeof PlanFormat>;

/** What a user can set with flags, where there is no document of sp's own to edit. */
export const TaskSettings = z.object({
  verify: z.optional(z.string()),
  risk: z.optional(Risk),
  /** Turns test-first off, for this reason. */
  noTddReason: z.optional(z.string()),
});
export type TaskSettings = z.infer<typeof TaskSettings>;

export const Item = z.object({
  /** Its label, such as "T012", or else its first words. */
  id: z.string(),
  /** Its first words, if it has a label. */
  text: z.optional(z.string()),
  isOptional: z.optional(z.boolean()),
});
export type Item = z.infer<typeof Item>;

export const PlannedTask = z.object({
  id: z.int(),
  title: z.string(),
  covers: z.array(z.string()),
  /** Null if the task names no command, and the project has none to fall back on. */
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
  /** What another tool's plan calls the task, such as "Phase 3.1" or "Task 10a". */
  label: z.optional(z.string()),
  /** Its checkboxes or steps. `notes` has their whole text. */
  items: z.optional(z.array(Item)),
  /** The fields above already include these. They are kept to be applied to an edited plan. */
  settings: z.optional(TaskSettings),
  /** Set if `verify` is the full suite only because the task has no command of its own. */
  hasDefaultVerify: z.optional(z.boolean()),
  /** The id of the earlier work on this plan that did the task. */
  shippedIn: z.optional(z.string()),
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
  /** Absent for sp's own format. */
  format: z.optional(PlanFormat),
});
export type Plan = z.infer<typeof Plan>;
