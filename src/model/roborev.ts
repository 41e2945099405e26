import * as z from "zod/mini";

const content = z.array(z.tuple([z.string(), z.string()]));
const text = z.optional(z.string());

export const ReviewFinding = z.object({
  id: z.string(),
  /** "unknown" stands for a failing review in which no finding could be read. It always blocks. */
  severity: z.enum(["critical", "high", "medium", "low", "unknown"]),
  problem: z.string(),
  location: text,
  /** "closed": in roborev, with no reason and no fix. "moved": into a `compact` review, which lists it again. */
  state: z.enum(["open", "fixed", "waived", "closed", "moved"]),
  reason: text,
});
export type ReviewFinding = z.infer<typeof ReviewFinding>;

export const RecordedReview = z.object({
  job: z.int(),
  /** The job's. Its id means something only on the daemon that ran it. */
  uuid: text,
  /** The commit, range or label that it was of when it was first recorded, and that commit's patch digest. */
  ref: z.string(),
  digest: text,
  /** When it finished. */
  at: text,
  findings: z.array(ReviewFinding),
});
export type RecordedReview = z.infer<typeof RecordedReview>;

/** What the ledger keeps of roborev. `seen` and `reviews` hold only what differs from the checkpoints before. */
export const RoborevRecord = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("checkpoint"),
    tasks: z.array(z.int()),
    branch: z.string(),
    commit: z.string(),
    /** Whether every commit had a finished review. Only then are there `jobs` and `seen`. */
    covered: z.boolean(),
    jobs: z.array(z.int()),
    seen: content,
    reviews: z.array(RecordedReview),
  }),
  z.object({
    kind: z.literal("skip"),
    tasks: z.array(z.int()),
    reason: z.string().check(z.regex(/\S/)),
    seen: content,
  }),
]);
export type RoborevRecord = z.infer<typeof RoborevRecord>;
