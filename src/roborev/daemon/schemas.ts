import * as z from "zod/mini";

// What the daemon sends, from 0.55 on. Fields come and go between versions, and Go writes an empty list as null.

const text = z.nullish(z.string());
const count = z.int();

export const Job = z.object({
  id: z.int(),
  /** The same on every daemon that syncs the job, as `id` is not. 0.55 gives it only in a list. */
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
  prompt: z.optional(z.transform((prompt) => Boolean(prompt))),
  finding_counts: z.catch(
    z.nullish(
      z.object({
        critical: count,
        high: count,
        medium: count,
        low: count,
        approximate: z.optional(z.boolean()),
      }),
    ),
    undefined,
  ),
});
export type Job = z.infer<typeof Job>;

export function endsOf({
  git_ref,
}: Pick<Job, "git_ref">): { start: string | undefined; end: string } | undefined {
  const [, start, end] = /^(?:([0-9a-f]{40,64}\^?)\.\.)?([0-9a-f]{40,64})$/.exec(git_ref) ?? [];
  return end ? { start, end } : undefined;
}

export function isPending({ status }: Job): boolean {
  return status === "queued" || status === "running";
}

export const JobPage = z.object({
  jobs: z.nullable(z.array(Job)),
  has_more: z.optional(z.boolean()),
  next_cursor: text,
});

export const Enqueued = z.union([z.object({ skipped: z.literal(true), reason: text }), Job]);

export const ReviewReply = z.object({
  id: z.optional(z.int()),
  uuid: text,
  created_at: text,
  closed: z.optional(z.boolean()),
  verdict_bool: z.nullish(z.union([z.int(), z.boolean()])),
  output: text,
  prompt: text,
  structured_output: z.optional(z.unknown()),
});
export type ReviewReply = z.infer<typeof ReviewReply>;

export const Comment = z.object({ responder: z.string(), response: z.string(), created_at: text });
export type Comment = z.infer<typeof Comment>;

export const Comments = z.object({ responses: z.nullish(z.array(Comment)) });

/** The body of a refusal, in the daemon's own shape or its framework's. */
export const Problem = z.object({ error: text, detail: text });
