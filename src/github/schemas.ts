import * as z from "zod/mini";

// The parts of GitHub's replies and events that sp reads.

export const CommitId = z.string().check(z.regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/));
export const User = z.nullish(z.object({ login: z.string(), type: z.optional(z.string()) }));
const association = z._default(z.string(), "NONE");

export const PullRequest = z.object({
  number: z.int(),
  user: User,
  title: z.optional(z.string()),
  state: z.optional(z.string()),
  merged: z.nullish(z.boolean()),
  body: z.nullish(z.string()),
  head: z.object({ sha: CommitId, ref: z.optional(z.string()) }),
  base: z.object({ sha: z.optional(CommitId), ref: z.string() }),
});
export type PullRequest = z.infer<typeof PullRequest>;

export const PullReview = z.object({
  user: User,
  author_association: association,
  state: z.string(),
  commit_id: z.nullable(z.string()),
});
export type PullReview = z.infer<typeof PullReview>;

export const IssueComment = z.object({
  id: z.number(),
  user: User,
  author_association: association,
  body: z.optional(z.string()),
  created_at: z.optional(z.string()),
  updated_at: z.optional(z.string()),
});
export type IssueComment = z.infer<typeof IssueComment>;
