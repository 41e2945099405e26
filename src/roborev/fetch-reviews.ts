import { readPatches } from "../git/patches.ts";
import { differences } from "../model/fingerprint.ts";
import type { RecordedReview } from "../model/roborev.ts";
import { redactorFor } from "../redaction/redactor.ts";
import { type Branch, changedAfter, contentAt, type ReviewableCommit } from "./coverage/branch.ts";
import { Coverage, coverByContent } from "./coverage/coverage.ts";
import { type BranchJobs, findJobs } from "./coverage/find-jobs.ts";
import type { BranchHints } from "./coverage/list-jobs.ts";
import { promptsContain } from "./coverage/prompt-diffs.ts";
import type { Daemon } from "./daemon/client.ts";
import { isPending, type Job, rangeOf } from "./daemon/schemas.ts";
import { isBlocking, type ReviewPolicy } from "./findings/policy.ts";
import { type ResolvedFinding, resolveFindings } from "./findings/resolve.ts";
import type { CheckpointHistory } from "./records/history.ts";
import { downloadReviews, followCompacts } from "./reviews/download.ts";
import { SEVERITIES } from "./reviews/labels.ts";

/** A branch whose reviews are wanted, and what git and the ledger know about it. */
export interface ReviewQuery {
  root: string;
  branch: Branch;
  history: CheckpointHistory;
  hints: BranchHints;
  policy: ReviewPolicy;
  /** Whether a review that was recorded on another machine covers a commit. */
  trustsLedger: boolean;
  /** Whether to download findings that do not block. */
  includesNotes: boolean;
}

export interface CurrentReview extends RecordedReview {
  findings: ResolvedFinding[];
  /** Undefined if this daemon does not have the review, or is rerunning it. */
  live?: { id: number; closed: boolean; changedSince: () => string[] | undefined };
}

/** The state of a branch's reviews. */
export interface BranchReviews {
  reviews: CurrentReview[];
  /** The finished jobs that count towards coverage. */
  finished: Job[];
  /** `isFiltered` means that `lastJob` finished, but was told to leave out a blocking severity. */
  uncovered: { commit: ReviewableCommit; lastJob: Job | undefined; isFiltered: boolean }[];
  pending: Job[];
  /** Jobs that were recorded with findings, and whose rerun then gave no review. */
  failedReruns: Job[];
  /** The reviewed commits are gone, and only the ledger says that they had the branch's content. */
  isCoverageDeclared: boolean;
}

/** The findings of these reviews count, but they are too narrow to cover a commit. */
const NARROW_REVIEW_TYPES = ["design", "security"];

/** Asks the daemon for the reviews of a branch. It only reads. */
export async function fetchReviews(daemon: Daemon, query: ReviewQuery): Promise<BranchReviews> {
  const { root, branch, history, policy } = query;
  const ids = branch.reviewable.map(({ id }) => id);
  const patches = readPatches(branch.repo, ids);
  const jobs = await findJobs(daemon, branch, patches, query.hints, history.reviews);
  const coverage = new Coverage(branch, patches, jobs);
  const isRelevant = (job: Job) => coverage.commitsOf(job).length > 0 || jobs.recorded.has(job);
  // A range can end on the branch and still contain no commit that needs a review.
  const own = jobs.reviews.filter(
    (job) => isRelevant(job) || !branch.commits.has(rangeOf(job).end),
  );
  const severities = query.includesNotes ? SEVERITIES : policy.blocking;
  const options = { daemon, severities, redact: (text: string) => redactorFor(root).prose(text) };
  const downloaded = await downloadReviews(options, [...own, ...jobs.compacts.filter(isRelevant)]);
  // roborev's hook also reviews ledger-only commits. A squash must not make those reviews count.
  for (const [job, { hasNothingToReview }] of downloaded)
    if (hasNothingToReview && !isRelevant(job)) downloaded.delete(job);
  const replacedBy = await followCompacts(options, downloaded, jobs.compacts);

  const isFiltered = (job: Job | undefined) => {
    const min = job && downloaded.get(job)?.minSeverity;
    return (
      !!min && policy.blocking.some((one) => SEVERITIES.indexOf(one) > SEVERITIES.indexOf(min))
    );
  };
  const general = own.filter((job) => !NARROW_REVIEW_TYPES.includes(job.review_type ?? ""));
  const finished = general.filter((job) => downloaded.has(job) && !isFiltered(job));
  const found = { jobs, coverage, finished };
  const { uncovered, isCoverageDeclared } = await findUncovered(daemon, query, found);
  const lastJobs = new Map<string, Job>();
  for (const job of [...general, ...general.filter(isPending)])
    for (const id of coverage.commitsOf(job)) lastJobs.set(id, job);

  // Reviewers give paths from the repository's root, which may be above the project's.
  const fromRepoRoot = (path: string) => branch.repo.prefix + path;
  const paths = branch.reviewable.flatMap((commit) => commit.files.map(({ path }) => path));
  const files = [...new Set(paths)].map(fromRepoRoot);
  const changedSince = (job: Job): string[] | undefined => {
    const source = [...replacedBy].findLast(([, compact]) => compact === job)?.[0];
    if (source) return changedSince(source);
    const commit = coverage.commitsOf(job).at(-1);
    if (commit) return changedAfter(branch, commit).map(fromRepoRoot);
    const { end } = rangeOf(job);
    if (!coverage.formerCommits.has(end)) return undefined;
    const [before, after] = [contentAt(branch, end), contentAt(branch, branch.head)];
    return differences(before.content, after.content).map(fromRepoRoot);
  };
  const hasBlocker = (job: Job) =>
    !!downloaded.get(job)?.findings.some((finding) => isBlocking(finding, policy));
  const reviews = [...downloaded].map(([job, review]): CurrentReview => {
    const [recorded, compact] = [jobs.recorded.get(job), replacedBy.get(job)];
    const live = { id: job.id, closed: review.closed, changedSince: () => changedSince(job) };
    const findings = resolveFindings({
      ...review,
      compact: compact && { job: compact.id, blocks: hasBlocker(compact) },
      changedSince: live.changedSince,
      files,
      isCovered: uncovered.length === 0,
      recordedAsFixed:
        recorded?.findings.flatMap((one) => (one.state === "fixed" ? one.id : [])) ?? [],
    });
    const identity = { job: job.id, uuid: job.uuid || undefined, ref: job.git_ref };
    const origin = recorded ?? { ...identity, digest: coverage.digestOf(job) };
    return { ...origin, at: review.at, findings, live };
  });
  const rerun = [...jobs.recorded].filter(([job]) => !downloaded.has(job));
  const onThisDaemon = new Set(jobs.recorded.values());
  return {
    reviews: [
      ...structuredClone(history.reviews.filter((review) => !onThisDaemon.has(review))),
      ...rerun.map(([, review]) => reopened(review)),
      ...reviews,
    ],
    finished,
    uncovered: uncovered.map((commit) => {
      const lastJob = lastJobs.get(commit.id);
      return { commit, lastJob, isFiltered: isFiltered(lastJob) };
    }),
    pending: [...new Set([...own, ...jobs.recorded.keys()])].filter(isPending),
    failedReruns: rerun.flatMap(([job, { findings }]) =>
      findings[0] && !isPending(job) ? job : [],
    ),
    isCoverageDeclared,
  };
}

/** Until a rerun has replaced a review, its findings are open and their answers do not count. */
function reopened(review: RecordedReview): RecordedReview {
  const open = { state: "open", reason: "its review was rerun" } as const;
  return { ...review, findings: review.findings.map((finding) => ({ ...finding, ...open })) };
}

/**
 * Finds the uncovered commits. The ledger's fingerprints count only where git cannot tell what was
 * reviewed, and only if the daemon does not contradict them.
 */
async function findUncovered(
  daemon: Daemon,
  { branch, history, hints, trustsLedger }: ReviewQuery,
  { jobs, coverage, finished }: { jobs: BranchJobs; coverage: Coverage; finished: Job[] },
): Promise<{ uncovered: ReviewableCommit[]; isCoverageDeclared: boolean }> {
  const byGit = { uncovered: coverage.uncovered(finished), isCoverageDeclared: false };
  const onMissingCommits = finished.filter((job) => {
    const { end } = rangeOf(job);
    return !branch.commits.has(end) && !coverage.formerCommits.has(end);
  });
  const ranElsewhere = jobs.recorded.size < history.reviews.length;
  const mayUseLedger =
    history.reviewed.size > 0 &&
    jobs.reviews.every((job) => job.status === "done" || !jobs.recorded.has(job)) &&
    (ranElsewhere ? trustsLedger : onMissingCommits.length > 0);
  if (!mayUseLedger) return byGit;
  const { uncovered, match } = coverByContent(branch, byGit.uncovered, [history.reviewed]);
  if (match === undefined) return byGit;
  if (ranElsewhere) return { uncovered, isCoverageDeclared: true };
  const prompts = await daemon.map(
    finished,
    async ({ id }) => (await daemon.review(id))?.prompt ?? "",
  );
  const shown = promptsContain(branch, match, prompts);
  const isThisBranch = onMissingCommits.some(
    (job) => !job.branch || hints.names.includes(job.branch),
  );
  if (shown === "no" || (shown === "unknown" && !isThisBranch)) return byGit;
  return { uncovered, isCoverageDeclared: shown === "unknown" };
}
