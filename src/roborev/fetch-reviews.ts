import { changedFiles } from "../git/changes.ts";
import { readPatches } from "../git/patches.ts";
import { redactorFor } from "../redaction/redactor.ts";
import type { Branch, ReviewableCommit } from "./coverage/branch.ts";
import { Coverage, coverByContent } from "./coverage/coverage.ts";
import { type BranchJobs, findJobs } from "./coverage/find-jobs.ts";
import type { BranchHints } from "./coverage/list-jobs.ts";
import { promptsContain } from "./coverage/prompt-diffs.ts";
import { hiddenFinder, type ShowingRules, type ShownFiles } from "./coverage/shown.ts";
import { type CurrentReview, currentReviews, type NewFix } from "./current-reviews.ts";
import type { Daemon } from "./daemon/client.ts";
import { isGeneral, isPending, type Job, rangeOf } from "./daemon/schemas.ts";
import type { FixOutcome } from "./findings/fixes.ts";
import type { ReviewPolicy } from "./findings/policy.ts";
import type { CheckpointHistory } from "./records/history.ts";
import { downloadComments, downloadReviews, followCompacts } from "./reviews/download.ts";
import { SEVERITIES } from "./reviews/labels.ts";

/** A branch whose reviews are wanted, and what git and the ledger know about it. */
export interface ReviewQuery {
  root: string;
  branch: Branch;
  history: CheckpointHistory;
  hints: BranchHints;
  policy: ReviewPolicy;
  showing: ShowingRules;
  /** Whether a review that was recorded on another machine covers a commit. */
  trustsLedger: boolean;
  newFix?: NewFix;
}

export interface UncoveredCommit {
  commit: ReviewableCommit;
  lastJob: Job | undefined;
  /** `lastJob` finished, but was told to leave out a blocking severity. */
  isFiltered: boolean;
  /** `lastJob` finished, but its reviewer was not shown these files. */
  hidden: string[];
}

/** The state of a branch's reviews. */
export interface BranchReviews {
  reviews: CurrentReview[];
  /** The finished jobs that count towards coverage. */
  finished: Job[];
  uncovered: UncoveredCommit[];
  pending: Job[];
  /** Why each fix that is claimed does not count yet, by the finding's id. */
  unconfirmed: Map<string, FixOutcome>;
  /** Call this after waiving a finding, to waive those that are the same. */
  spreadWaivers: () => void;
  /** What the daemon could not confirm about the coverage, if anything. */
  caveat: string | undefined;
}

type HiddenFinder = ReturnType<typeof hiddenFinder>;

/** Asks the daemon for the reviews of a branch. It only reads. */
export async function fetchReviews(daemon: Daemon, query: ReviewQuery): Promise<BranchReviews> {
  const { root, branch, history, policy } = query;
  const ids = branch.reviewable.map(({ id }) => id);
  const patches = readPatches(branch.repo, ids);
  const jobs = await findJobs(daemon, branch, patches, query.hints, history.reviews);
  const coverage = new Coverage(branch, patches, jobs, history.reviews);
  const isRelevant = (job: Job) => coverage.commitsOf(job).length > 0 || jobs.recorded.has(job);
  // A range can end on the branch and still contain no commit that needs a review.
  const own = jobs.reviews.filter(
    (job) => isRelevant(job) || !branch.commits.has(rangeOf(job).end),
  );
  const options = { daemon, redact: (text: string) => redactorFor(root).prose(text) };
  const downloaded = await downloadReviews(options, [...own, ...jobs.compacts.filter(isRelevant)]);
  // roborev's hook also reviews ledger-only commits. A squash must not make those reviews count.
  for (const [job, { hasNothingToReview }] of downloaded)
    if (hasNothingToReview && !isRelevant(job)) downloaded.delete(job);
  const replacedBy = await followCompacts(options, downloaded, jobs.compacts);
  const all = [...new Set([...own, ...jobs.recorded.keys(), ...downloaded.keys()])];
  // With no ledger, a review that is clean now may have comments about what it said before.
  const mayHaveComments = (job: Job) =>
    !history.last || downloaded.get(job)?.findings[0] || jobs.recorded.get(job)?.findings[0];
  const comments = await downloadComments(options, all.filter(mayHaveComments));

  const isFiltered = (job: Job | undefined) => {
    const min = job && downloaded.get(job)?.minSeverity;
    return (
      !!min && policy.blocking.some((one) => SEVERITIES.indexOf(one) > SEVERITIES.indexOf(min))
    );
  };
  const general = own.filter(isGeneral);
  const findHidden = hiddenFinder(branch, query.showing);
  const hidden = new Map<Job | undefined, string[]>();
  for (const job of general.filter((one) => downloaded.has(one)))
    hidden.set(job, hiddenFrom(job, downloaded.get(job)?.shown, { branch, coverage, findHidden }));
  const finished = general.filter((job) => hidden.get(job)?.length === 0 && !isFiltered(job));
  const found = { jobs, coverage, finished, findHidden };
  const { uncovered, isDeclared } = await findUncovered(daemon, query, found);
  const lastJobs = new Map<string, Job>();
  for (const job of [...general, ...general.filter(isPending)])
    for (const id of coverage.commitsOf(job)) lastJobs.set(id, job);
  const withDiffs = finished.filter((job) => downloaded.get(job)?.shown);
  const isUnseen =
    withDiffs.length < finished.length && coverage.uncovered(withDiffs).length > uncovered.length;

  const state = { downloaded, comments, replacedBy, coverage, finished, recorded: jobs.recorded };
  const oldestFirst = all.sort((a, b) => a.id - b.id);
  return {
    ...currentReviews(query, { ...state, jobs: oldestFirst, isCovered: uncovered.length === 0 }),
    finished,
    uncovered: uncovered.map((commit) => {
      const lastJob = lastJobs.get(commit.id);
      return {
        commit,
        lastJob,
        isFiltered: isFiltered(lastJob),
        hidden: hidden.get(lastJob) ?? [],
      };
    }),
    pending: all.filter(isPending),
    caveat: isDeclared
      ? "only the ledger says that the reviewed commits had this content"
      : isUnseen
        ? "a prompt has no diff, so nothing shows which files its reviewer saw"
        : undefined,
  };
}

/** The files that a job was about and that its reviewer was not shown. */
function hiddenFrom(
  job: Job,
  shown: ShownFiles | undefined,
  {
    branch,
    coverage,
    findHidden,
  }: { branch: Branch; coverage: Coverage; findHidden: HiddenFinder },
): string[] {
  const { start, end } = rangeOf(job);
  const pathsOf = (files: { path: string }[]) => files.map(({ path }) => path);
  const ownDiff = () => pathsOf(changedFiles(branch.repo, start ?? `${end}^`, end));
  const commits = coverage.commitsOf(job);
  if (commits.length === 0) {
    const isReadable = coverage.formerCommits.has(end) && coverage.hasStart(job);
    return isReadable ? findHidden(ownDiff(), shown) : [];
  }
  const paths = commits.flatMap((id) => pathsOf(branch.commits.get(id)?.files ?? []));
  const hidden = findHidden([...new Set(paths)], shown);
  if (!start || hidden.length === 0) return hidden;
  // A range's commits may change a file and change it back.
  const inDiff = new Set(ownDiff());
  return hidden.filter((path) => inDiff.has(path));
}

/**
 * Finds the uncovered commits. The ledger's fingerprints count only where git cannot tell what was
 * reviewed, and only if the daemon does not contradict them.
 */
async function findUncovered(
  daemon: Daemon,
  { branch, history, hints, trustsLedger }: ReviewQuery,
  found: { jobs: BranchJobs; coverage: Coverage; finished: Job[]; findHidden: HiddenFinder },
): Promise<{ uncovered: ReviewableCommit[]; isDeclared: boolean }> {
  const { jobs, coverage, finished, findHidden } = found;
  const byGit = { uncovered: coverage.uncovered(finished), isDeclared: false };
  const onMissingCommits = finished.filter((job) => {
    const { end } = rangeOf(job);
    return !branch.commits.has(end) && !coverage.formerCommits.has(end);
  });
  const ranElsewhere = jobs.recorded.size < history.reviews.length;
  const mayUseLedger =
    history.reviewed.size > 0 && (ranElsewhere ? trustsLedger : onMissingCommits.length > 0);
  if (!mayUseLedger) return byGit;
  const { uncovered, match } = coverByContent(branch, byGit.uncovered, [history.reviewed]);
  if (match === undefined) return byGit;
  if (ranElsewhere) return { uncovered, isDeclared: true };
  const prompts = await daemon.map(
    finished,
    async ({ id }) => (await daemon.review(id))?.prompt ?? "",
  );
  const shown = promptsContain(branch, match, prompts, findHidden);
  const isThisBranch = onMissingCommits.some(
    (job) => !job.branch || hints.names.includes(job.branch),
  );
  if (shown === "no" || (shown === "unknown" && !isThisBranch)) return byGit;
  return { uncovered, isDeclared: shown === "unknown" };
}
