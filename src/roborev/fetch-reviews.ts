import { readPatches } from "../git/patches.ts";
import { differences } from "../model/fingerprint.ts";
import type { RecordedReview } from "../model/roborev.ts";
import { redactorFor } from "../redaction/redactor.ts";
import { type Branch, changedAfter, contentAt, type Due } from "./coverage/branch.ts";
import { Coverage, coverByContent } from "./coverage/coverage.ts";
import { findJobs, type Jobs, type Leads } from "./coverage/find-jobs.ts";
import { wasShown } from "./coverage/prompt-diffs.ts";
import type { Daemon } from "./daemon/client.ts";
import { endsOf, isPending, type Job } from "./daemon/schemas.ts";
import { isBlocking, type Policy } from "./findings/policy.ts";
import { type Resolved, resolve } from "./findings/resolve.ts";
import type { History } from "./records/history.ts";
import { followCompacts, type Read, type Reader, readReviews } from "./reviews/download.ts";
import { SEVERITIES } from "./reviews/labels.ts";

/** A branch, and all that is known of it without roborev. */
export interface Subject {
  root: string;
  branch: Branch;
  history: History;
  leads: Omit<Leads, "recorded">;
  policy: Policy;
  /** Whether reviews recorded on another machine cover a commit. */
  acceptsRecorded: boolean;
  /** Whether findings that do not block are worth downloading. */
  wantsNotes: boolean;
}

export interface Surveyed extends RecordedReview {
  findings: Resolved[];
  /** Undefined if this daemon does not have it, or is redoing it. */
  live?: { id: number; closed: boolean; changedSince: () => string[] | undefined };
}

/** Where a branch stands with roborev. */
export interface Survey {
  reviews: Surveyed[];
  /** The finished reviews that count as cover. */
  finished: Job[];
  /** Each with the last job that tried, and whether that one was finished but would have left out a blocking finding. */
  uncovered: { commit: Due; attempt: Job | undefined; isFiltered: boolean }[];
  pending: Job[];
  /** Recorded with findings, and since rerun to no result. */
  withdrawn: Job[];
  /** Only the ledger says that the reviewed commits, which are gone, add up to the branch. */
  isCoverDeclared: boolean;
}

/** Reviews with a narrower brief. Their findings count, but they cover no commit. */
const SPECIAL = ["design", "security"];

export async function survey(daemon: Daemon, subject: Subject): Promise<Survey> {
  const { root, branch, history, policy } = subject;
  const patches = readPatches(
    branch.repo,
    branch.due.map(({ id }) => id),
  );
  const jobs = await findJobs(daemon, branch, patches, {
    ...subject.leads,
    recorded: history.reviews,
  });
  const severities = subject.wantsNotes ? SEVERITIES : policy.blocking;
  const reader: Reader = { daemon, severities, clean: (text) => redactorFor(root).prose(text) };
  const coverage = new Coverage(branch, patches, jobs);
  // A range may end on the branch and hold nothing of it that needs a review.
  const own = jobs.own.filter(
    (job) =>
      coverage.commitsOf(job)[0] ||
      jobs.recorded.has(job) ||
      !branch.commits.has(endsOf(job)?.end ?? ""),
  );
  const read = await readReviews(reader, [
    ...own,
    ...jobs.compacts.filter((job) => jobs.recorded.has(job)),
  ]);
  for (const job of own) {
    // roborev's hook also reviews commits of the ledger alone. A squash must not make those reviews count.
    if (read.get(job)?.isOfNothing && !coverage.commitsOf(job)[0] && !jobs.recorded.has(job))
      read.delete(job);
  }
  const takenBy = await followCompacts(reader, read, jobs.compacts);
  const general = own.filter((job) => !SPECIAL.includes(job.review_type ?? ""));
  const finished = general.filter((job) => read.has(job) && !hidesBlocking(read.get(job), policy));
  const { uncovered, isCoverDeclared } = await cover(daemon, subject, { jobs, coverage, finished });
  const attempts = new Map(
    [...general, ...general.filter(isPending)].flatMap((job) =>
      coverage.commitsOf(job).map((id) => [id, job] as const),
    ),
  );

  const { prefix } = branch.repo;
  const files = [
    ...new Set(branch.due.flatMap((commit) => commit.files.map(({ path }) => prefix + path))),
  ];
  const changedSince = (job: Job): string[] | undefined => {
    const source = [...takenBy].findLast(([, compact]) => compact === job)?.[0];
    if (source) return changedSince(source);
    const [commit, end = ""] = [coverage.commitsOf(job).at(-1), endsOf(job)?.end];
    if (commit) return changedAfter(branch, commit).map((path) => prefix + path);
    if (!coverage.former.has(end)) return undefined;
    return differences(contentAt(branch, end).content, contentAt(branch, branch.head).content).map(
      (path) => prefix + path,
    );
  };
  const reviews = [...read].map(([job, review]): Surveyed => {
    const [recorded, compact] = [jobs.recorded.get(job), takenBy.get(job)];
    const live = { id: job.id, closed: review.closed, changedSince: () => changedSince(job) };
    const findings = resolve({
      ...review,
      compact: compact && {
        job: compact.id,
        blocks: !!read.get(compact)?.findings.some((one) => isBlocking(one, policy)),
      },
      changedSince: live.changedSince,
      files,
      isCovered: uncovered.length === 0,
      wereFixed: recorded?.findings.flatMap(({ id, state }) => (state === "fixed" ? id : [])) ?? [],
    });
    const origin = {
      job: job.id,
      uuid: job.uuid || undefined,
      ref: job.git_ref,
      digest: coverage.digestOf(job),
    };
    return { ...(recorded ?? origin), at: review.at, findings, live };
  });
  const unread = [...jobs.recorded].filter(([job]) => !read.has(job));
  const known = new Set(jobs.recorded.values());
  return {
    reviews: [
      ...structuredClone(history.reviews.filter((review) => !known.has(review))),
      ...unread.map(([, review]) => voided(review)),
      ...reviews,
    ],
    finished,
    uncovered: uncovered.map((commit) => {
      const attempt = attempts.get(commit.id);
      return { commit, attempt, isFiltered: hidesBlocking(attempt && read.get(attempt), policy) };
    }),
    pending: [...new Set([...own, ...jobs.recorded.keys()])].filter(isPending),
    withdrawn: unread.flatMap(([job, { findings }]) =>
      findings.length > 0 && !isPending(job) ? job : [],
    ),
    isCoverDeclared,
  };
}

function hidesBlocking(review: Read | undefined, { blocking }: Policy): boolean {
  const floor = review?.floor;
  return (
    floor !== undefined &&
    blocking.some((severity) => SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(floor))
  );
}

/** Until a rerun has replaced a review, its findings stand and no answer to them does. */
function voided(review: RecordedReview): RecordedReview {
  const findings = review.findings.map((finding) => ({
    ...finding,
    state: "open" as const,
    reason: "its review was rerun",
  }));
  return { ...review, findings };
}

/** The ledger's fingerprints count only where git cannot tell, and only as far as the daemon bears them out. */
async function cover(
  daemon: Daemon,
  { branch, history, leads, acceptsRecorded }: Subject,
  { jobs, coverage, finished }: { jobs: Jobs; coverage: Coverage; finished: Job[] },
): Promise<{ uncovered: Due[]; isCoverDeclared: boolean }> {
  const lacking = coverage.uncovered(finished);
  const refused = { uncovered: lacking, isCoverDeclared: false };
  const claimed = jobs.own.filter((job) => jobs.recorded.has(job));
  const isGone = (job: Job) => {
    const end = endsOf(job)?.end ?? "";
    return !branch.commits.has(end) && !coverage.former.has(end);
  };
  const hasForeign = jobs.recorded.size < history.reviews.length;
  const isBorneOut =
    claimed.every((job) => job.status === "done") && (hasForeign || finished.some(isGone));
  if (history.reviewed.size === 0 || !isBorneOut || (hasForeign && !acceptsRecorded))
    return refused;
  const { uncovered, at } = coverByContent(branch, lacking, [history.reviewed]);
  if (at === undefined) return refused;
  if (hasForeign) return { uncovered, isCoverDeclared: true };
  const prompts = await daemon.each(
    finished,
    async ({ id }) => (await daemon.review(id))?.prompt ?? "",
  );
  const shown = wasShown(branch, at, prompts);
  const isNamed = finished.some(
    (job) => isGone(job) && (!job.branch || leads.names.includes(job.branch)),
  );
  return shown === "no" || (shown === "unknown" && !isNamed)
    ? refused
    : { uncovered, isCoverDeclared: shown !== "yes" };
}
