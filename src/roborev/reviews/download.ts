import type { Daemon } from "../daemon/client.ts";
import type { Comment, Job } from "../daemon/schemas.ts";
import { SEVERITIES } from "./labels.ts";
import { type Review, readReview } from "./parse.ts";

export interface Read extends Review {
  comments: Comment[];
}

/** A review comes with its prompt and diff, so it is downloaded only if it may have a finding of these severities. */
export interface Reader {
  daemon: Daemon;
  severities: readonly (typeof SEVERITIES)[number][];
  clean: (text: string) => string;
}

const MAX_COMMENT = 1000;
const NOTHING: Read = {
  at: undefined,
  closed: false,
  findings: [],
  isBlank: false,
  isOfNothing: false,
  floor: undefined,
  sources: undefined,
  comments: [],
};

/** The reviews of those jobs that have one. */
export async function readReviews(
  { daemon, severities, clean }: Reader,
  jobs: Job[],
): Promise<Map<Job, Read>> {
  const read = await daemon.each(jobs, async (job): Promise<[Job, Read][]> => {
    if (job.status !== "done") return [];
    const counts =
      job.job_type === "compact" || job.finding_counts?.approximate
        ? undefined
        : job.finding_counts;
    const isExplained = job.verdict === "P" || SEVERITIES.some((severity) => counts?.[severity]);
    if (counts && isExplained && severities.every((severity) => counts[severity] === 0))
      return [[job, NOTHING]];
    const reply = await daemon.review(job.id);
    if (!reply) return [];
    const review = readReview(job, reply, clean);
    const comments = (review.findings.length > 0 ? await daemon.comments(job.id) : []).map(
      (comment) => ({
        ...comment,
        responder: clean(comment.responder).slice(0, 100),
        response: clean(comment.response.slice(0, 20 * MAX_COMMENT)).slice(0, MAX_COMMENT),
      }),
    );
    return review.isBlank ? [] : [[job, { ...review, comments }]];
  });
  return new Map(read.flat());
}

/** The `compact` reviews that took in a review with findings, by the job that each took. Adds them to `reviews`. */
export async function followCompacts(
  reader: Reader,
  reviews: Map<Job, Read>,
  compacts: Job[],
): Promise<Map<Job, Job>> {
  const takenBy = new Map<Job, Job>();
  const candidates = () =>
    [...reviews].filter(([job, read]) => read.closed && read.findings[0] && !takenBy.has(job));
  const oldest = Math.min(...candidates().map(([job]) => job.id));
  const later = compacts.filter((compact) => compact.id > oldest);
  for (const [compact, read] of await readReviews(reader, later)) {
    const isSource = (job: Job) =>
      read.sources?.includes(job.id) ??
      // With no list of sources it may hold any finding of its branch, but cannot be said to have dismissed one.
      (read.findings.length > 0 &&
        (compact.branch === job.branch || compact.git_ref.startsWith("compact-all-")));
    const sources = candidates().filter(([job]) => job.id < compact.id && isSource(job));
    for (const [job] of sources) takenBy.set(job, compact);
    if (sources.length > 0) reviews.set(compact, read);
  }
  return takenBy;
}
