import type { Daemon } from "../daemon/client.ts";
import { isCompact, type Job, type JobComment } from "../daemon/schemas.ts";
import { redactComment } from "./answers.ts";
import { type ReviewSeverity, SEVERITIES } from "./labels.ts";
import { type ParsedReview, parseReview } from "./parse.ts";

export interface DownloadedReview extends ParsedReview {
  comments: JobComment[];
}

export interface DownloadOptions {
  daemon: Daemon;
  /** Reviews are large, so one is downloaded only if it may have a finding of these severities. */
  severities: readonly ReviewSeverity[];
  redact: (text: string) => string;
}

const MAX_COMMENT = 1000;

/** Returns the reviews of those jobs that have one. */
export async function downloadReviews(
  { daemon, severities, redact }: DownloadOptions,
  jobs: Job[],
): Promise<Map<Job, DownloadedReview>> {
  const entries = await daemon.map(jobs, async (job): Promise<[Job, DownloadedReview][]> => {
    if (job.status !== "done") return [];
    if (isKnownToLack(job, severities))
      return [[job, { at: undefined, closed: false, findings: [], comments: [] }]];
    const reply = await daemon.review(job.id);
    const review = reply && parseReview(job, reply, redact);
    if (!review || review.isBlank) return [];
    const raw = review.findings.length > 0 ? await daemon.comments(job.id) : [];
    const comments = raw.map(({ responder, response, created_at }) => ({
      responder: redact(responder).slice(0, 100),
      response: redactComment(response.slice(0, 20 * MAX_COMMENT), redact).slice(0, MAX_COMMENT),
      created_at,
    }));
    return [[job, { ...review, comments }]];
  });
  return new Map(entries.flat());
}

/** Whether the daemon's counts show that a job has no finding of these severities. */
function isKnownToLack(job: Job, severities: readonly ReviewSeverity[]): boolean {
  const counts = job.finding_counts;
  if (!counts || counts.approximate || isCompact(job)) return false;
  const explainsVerdict = job.verdict === "P" || SEVERITIES.some((severity) => counts[severity]);
  return explainsVerdict && severities.every((severity) => counts[severity] === 0);
}

/**
 * Maps each closed review with findings to the `compact` job that replaced it, if there is one.
 * Adds the reviews of those compact jobs to `reviews`.
 */
export async function followCompacts(
  options: DownloadOptions,
  reviews: Map<Job, DownloadedReview>,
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
