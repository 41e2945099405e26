// What the daemon writes and sends, from roborev 0.55 on. Most fields are optional because they
// differ between versions, and lists are nullable because Go writes an empty list as null.
import * as z from "zod/mini";

const text = z.nullish(z.string());
const optionalText = z.optional(z.string());
const flag = z.optional(z.boolean());

export const RuntimeFile = z.object({
  pid: z.int(),
  network: optionalText,
  /** Renamed to `address` after 0.56. */
  addr: optionalText,
  address: optionalText,
  metadata: z.nullish(
    z.object({ alternate_network: optionalText, alternate_address: optionalText }),
  ),
});

export const Ping = z.object({
  service: z.literal("roborev"),
  version: optionalText,
  pid: z.optional(z.int()),
});

export const Job = z.object({
  id: z.int(),
  /** Unlike `id`, it is the same on all daemons that sync the job. 0.55 sends it only in lists. */
  uuid: text,
  /** A commit, a range "start..end", or a label. */
  git_ref: z.string(),
  branch: text,
  repo_path: text,
  job_type: text,
  review_type: text,
  panel_role: text,
  status: z.string(),
  verdict: text,
  patch_id: text,
  min_severity: text,
  enqueued_at: text,
  error: text,
  skip_reason: text,
  output_prefix: text,
  /** Prompts are large, so this keeps only whether the daemon sent one. */
  prompt: z.optional(z.transform((prompt) => Boolean(prompt))),
});
export type Job = z.infer<typeof Job>;

/** The commit that a job reviews, or the ends of its range. `end` is "" for a label. */
export function rangeOf({ git_ref }: Pick<Job, "git_ref">): {
  start: string | undefined;
  end: string;
} {
  const [, start, end = ""] =
    /^(?:([0-9a-f]{40,64}\^?)\.\.)?([0-9a-f]{40,64})$/.exec(git_ref) ?? [];
  return { start, end };
}

export function isPending({ status }: Job): boolean {
  return status === "queued" || status === "running";
}

/** The findings of any other type of review count, but it is too narrow to cover a commit. */
export function isGeneral({ review_type }: Job): boolean {
  return ["", "default", "exhaustive"].includes(review_type ?? "");
}

export function isCompact({ job_type }: Job): boolean {
  return job_type === "compact";
}

export const JobPage = z.object({
  jobs: z.nullable(z.array(Job)),
  has_more: flag,
  next_cursor: text,
});
export type JobPage = z.infer<typeof JobPage>;

export const EnqueueReply = z.union([z.object({ skipped: z.literal(true), reason: text }), Job]);

export const ReviewReply = z.object({
  id: z.optional(z.int()),
  uuid: text,
  created_at: text,
  closed: flag,
  verdict_bool: z.nullish(z.union([z.int(), z.boolean()])),
  output: text,
  prompt: text,
  structured_output: z.optional(z.unknown()),
});
export type ReviewReply = z.infer<typeof ReviewReply>;

const JobComment = z.object({ responder: z.string(), response: z.string(), created_at: text });
export type JobComment = z.infer<typeof JobComment>;

export const CommentsReply = z.object({ responses: z.nullish(z.array(JobComment)) });

/** The daemon's own errors use `error`, and those of its web framework use `detail`. */
export const ErrorReply = z.object({ error: text, detail: text });
