import type { Daemon } from "../daemon/client.ts";
import type { Job, JobComment } from "../daemon/schemas.ts";
import { redactComment } from "./answers.ts";
import { type ParsedReview, parseReview } from "./parse.ts";

export interface DownloadOptions {
  daemon: Daemon;
  redact: (text: string) => string;
}

const MAX_COMMENT = 2000;

/** Returns the reviews of those jobs that have one. */
export async function downloadReviews(
  { daemon, redact }: DownloadOptions,
  jobs: Job[],
): Promise<Map<Job, ParsedReview>> {
  const entries = await daemon.map(jobs, async (job): Promise<[Job, ParsedReview][]> => {
    const reply = job.status === "done" ? await daemon.review(job.id) : undefined;
    const review = reply && parseReview(job, reply, redact);
    return review && !review.isBlank ? [[job, review]] : [];
  });
  return new Map(entries.flat());
}

export async function downloadComments(
  { daemon, redact }: DownloadOptions,
  jobs: Job[],
): Promise<Map<Job, JobComment[]>> {
  const sanitize = ({ responder, response, created_at }: JobComment) => ({
    responder: redact(responder).slice(0, 100),
    response: redactComment(response.slice(0, 10 * MAX_COMMENT), redact).slice(0, MAX_COMMENT),
    created_at,
  });
  return new Map(
    await daemon.map(
      jobs,
      async (job) => [job, (await daemon.comments(job.id)).map(sanitize)] as const,
    ),
  );
}

/**
 * Maps each closed review with findings to the `compact` job that replaced it, if there is one.
 * Adds the reviews of those compact jobs to `reviews`.
 */
export async function followCompacts(
  options: DownloadOptions,
  reviews: Map<Job, ParsedReview>,
  compacts: Job[],
): Promise<Map<Job, Job>> {
  const replacedBy = new Map<Job, Job>();
  const candidates = () =>
    [...reviews].flatMap(([job, { closed, findings }]) =>
      closed && findings[0] && !replacedBy.has(job) ? job : [],
    );
  const oldest = Math.min(...candidates().map((job) => job.id));
  const later = compacts.filter((compact) => compact.id > oldest);
  for (const [compact, review] of await downloadReviews(options, later)) {
    // A compact review that lists no sources may contain any finding of its branch. If it has no
    // findings either, nothing shows that it looked at them.
    const isSource = (job: Job) =>
      review.sourceJobs?.includes(job.id) ??
      (review.findings.length > 0 &&
        (compact.branch === job.branch || compact.git_ref.startsWith("compact-all-")));
    const sources = candidates().filter((job) => job.id < compact.id && isSource(job));
    for (const job of sources) replacedBy.set(job, compact);
    if (sources.length > 0) reviews.set(compact, review);
  }
  return replacedBy;
}
