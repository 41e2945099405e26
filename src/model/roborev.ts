import * as z from "zod/mini";

const content = z.array(z.tuple([z.string(), z.string()]));
const text = z.optional(z.string());

/** The code that a finding points at, as hashes that any clone can compare with its own. */
export const Anchor = z.object({
  /** From the repository's root. */
  path: z.string(),
  /** The file as it was reviewed, without comments and spacing. */
  content: z.string(),
  /** A hash of each line, with spaces between. A finding about a whole file has none. */
  lines: text,
  /** Such as "2/3", if the file has those lines more than once. */
  copy: text,
  /** Whether one of those lines is a comment. */
  hasComment: z.optional(z.boolean()),
});
export type Anchor = z.infer<typeof Anchor>;

export const RoborevFinding = z.object({
  id: z.string(),
  /** "unknown" is text that looks like a finding and could not be read. It always blocks. */
  severity: z.enum(["critical", "high", "medium", "low", "unknown"]),
  problem: z.string(),
  location: text,
  /**
   * "closed" means closed in roborev with no reason and no fix. "moved" means that a `compact`
   * review replaced this one and lists the finding again.
   */
  state: z.enum(["open", "fixed", "waived", "closed", "moved"]),
  /** On a fixed finding, it says why the fix is in another file. */
  reason: text,
  anchor: z.optional(Anchor),
  /** The commit that fixed it, or at which it was waived. */
  commit: text,
  /** The id of the finding of an earlier review that this one raises again. */
  repeats: text,
  /** The id of the finding whose waiver also holds for this one. */
  waivedWith: text,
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
    /** Waivers that name a place instead of a review's finding. */
    waivers: z.optional(z.array(RoborevFinding)),
  }),
  z.object({
    kind: z.literal("skip"),
    tasks: z.array(z.int()),
    reason: z.string().check(z.regex(/\S/)),
    seen: content,
  }),
]);
export type RoborevRecord = z.infer<typeof RoborevRecord>;
