import * as z from "zod/mini";

const content = z.array(z.tuple([z.string(), z.string()]));
const text = z.optional(z.string());

export const RoborevFinding = z.object({
  id: z.string(),
  /** "unknown" is a failing review in which no finding could be read. It always blocks. */
  severity: z.enum(["critical", "high", "medium", "low", "unknown"]),
  problem: z.string(),
  location: text,
  /**
   * "closed" means closed in roborev with no reason and no fix. "moved" means that a `compact`
   * review replaced this one and lists the finding again.
   */
  state: z.enum(["open", "fixed", "waived", "closed", "moved"]),
  reason: text,
});
export type RoborevFinding = z.infer<typeof RoborevFinding>;

export const RecordedReview = z.object({
  job: z.int(),
  /** Identifies the job on any daemon. `job` is only valid on the daemon that ran it. */
  uuid: text,
  /** The commit, range or label under review when it was first recorded. */
  ref: z.string(),
  /** The digest of that commit's patch. */
  digest: text,
  /** When the review finished. */
  at: text,
  findings: z.array(RoborevFinding),
});
export type RecordedReview = z.infer<typeof RecordedReview>;

/** A ledger record. `seen` and `reviews` contain only what changed since earlier checkpoints. */
export const RoborevRecord = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("checkpoint"),
    tasks: z.array(z.int()),
    branch: z.string(),
    commit: z.string(),
    /** Whether every commit had a finished review. If not, `jobs` and `seen` are empty. */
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
