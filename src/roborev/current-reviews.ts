// Brings together what the daemon and the ledger say about each finding of a branch.
import { differences } from "../model/fingerprint.ts";
import type { RecordedReview, RoborevFinding } from "../model/roborev.ts";
import { type Branch, changedAfter, contentAt } from "./coverage/branch.ts";
import type { Coverage } from "./coverage/coverage.ts";
import { type Job, type JobComment, rangeOf } from "./daemon/schemas.ts";
import { ReviewedFiles } from "./findings/files.ts";
import { checkFix, type FixOutcome } from "./findings/fixes.ts";
import { firstId, isBlocking, isUnresolved, type ReviewPolicy } from "./findings/policy.ts";
import { applyWaivers, linkRepeats, type Round } from "./findings/repeats.ts";
import { type ResolvedFinding, resolveFindings } from "./findings/resolve.ts";
import type { CheckpointHistory } from "./records/history.ts";
import { parseSighting } from "./reviews/answers.ts";
import type { ParsedReview } from "./reviews/parse.ts";

export interface CurrentReview extends RecordedReview {
  findings: ResolvedFinding[];
  /** Undefined if this daemon does not have the job. `closed` is, if the job has no review now. */
  live?: { id: number; closed: boolean | undefined; sighted: string[] };
}

/** A finding that `sp respond --fixed` is about to answer. */
export interface NewFix {
  id: string;
  reason: string | undefined;
}

export interface DaemonState {
  /** The branch's jobs, oldest first. */
  jobs: Job[];
  downloaded: Map<Job, ParsedReview>;
  comments: Map<Job, JobComment[]>;
  recorded: Map<Job, RecordedReview>;
  /** The `compact` job that replaced each review. */
  replacedBy: Map<Job, Job>;
  coverage: Coverage;
  finished: Job[];
  isCovered: boolean;
}

interface BranchState {
  branch: Branch;
  history: CheckpointHistory;
  policy: ReviewPolicy;
  /** If not, the ledger cannot answer a finding of this daemon's. */
  trustsLedger: boolean;
  newFix?: NewFix;
}

/** Returns the reviews, and the outcome of each fix that is claimed and not confirmed. */
export function currentReviews(state: BranchState, daemon: DaemonState) {
  const { branch, history, policy } = state;
  const { coverage } = daemon;
  const onThisDaemon = new Set(daemon.recorded.values());
  const elsewhere = structuredClone(history.reviews.filter((one) => !onThisDaemon.has(one)));
  const jobs = new Map(daemon.jobs.flatMap((job) => readReview(job, daemon, state)));
  const reviews: CurrentReview[] = [...elsewhere, ...jobs.keys()];
  const reviewedCommit = (review: CurrentReview): string | undefined => {
    const own = jobs.get(review);
    // A compact review names no commit. It is about the code that its last source was about.
    const job = [...daemon.replacedBy].findLast(([, compact]) => compact === own)?.[0] ?? own;
    const { end } = rangeOf(job ?? { git_ref: review.ref });
    if (branch.commits.has(end) || coverage.formerCommits.has(end)) return end;
    return job && coverage.commitsOf(job).at(-1);
  };

  const paths = branch.reviewable.flatMap((commit) => commit.files.map(({ path }) => path));
  const changed = [...new Set(paths)].map((path) => branch.repo.prefix + path);
  const files = new ReviewedFiles(branch.repo, changed);
  const commits = new Map(reviews.map((one) => [one, one.findings[0] && reviewedCommit(one)]));
  const unanchored = [...commits].flatMap(([{ findings }, commit]) =>
    findings.flatMap((finding) => (commit && !finding.anchor ? { finding, commit } : [])),
  );
  files.load(
    unanchored.map(({ finding, commit }) => [commit, files.pathOf(finding.location) ?? ""]),
  );
  for (const { finding, commit } of unanchored)
    finding.anchor = files.anchorOf(finding.location, commit);

  const recordedIds = new Set(history.origins.keys());
  const rounds = reviews.flatMap((review): Round[] => {
    const commit = commits.get(review);
    const isRewritten = ({ anchor }: RoborevFinding) =>
      !!anchor && !!commit && !files.follow(anchor, commit).has(anchor);
    return [true, false].map((isReplaced) => {
      const findings = review.findings.filter((one) => (one.isReplaced ?? false) === isReplaced);
      return findings.some(({ id }) => recordedIds.has(id))
        ? { findings }
        : { findings, isRewritten };
    });
  });
  linkRepeats(rounds, policy);
  const unconfirmed = confirmFixes(state, daemon, { reviews, jobs, commits, files });
  const byPlace = { findings: state.trustsLedger ? history.waivers : [] };
  const spreadWaivers = () => applyWaivers([byPlace, ...rounds], policy);
  spreadWaivers();
  return { reviews, unconfirmed, spreadWaivers };
}

function readReview(
  job: Job,
  daemon: DaemonState,
  { policy, trustsLedger }: BranchState,
): [CurrentReview, Job][] {
  const [review, recorded] = [daemon.downloaded.get(job), daemon.recorded.get(job)];
  const comments = daemon.comments.get(job) ?? [];
  const sighted = comments.flatMap(({ response }) => parseSighting(response) ?? []);
  if (!review && !recorded && sighted.length === 0) return [];
  const compact = daemon.replacedBy.get(job);
  const blocks = (finding: Pick<RoborevFinding, "severity">) => isBlocking(finding, policy);
  const blockers = compact && daemon.downloaded.get(compact)?.findings.filter(blocks);
  const unanswered = { state: "open", reason: undefined, commit: undefined } as const;
  const fromLedger = (recorded?.findings ?? []).map((one) =>
    trustsLedger || one.state === "moved" ? one : { ...one, ...unanswered },
  );
  const known = new Map([...sighted, ...fromLedger].map((one) => [one.id, one]));
  const findings = resolveFindings({
    ...{ findings: [], closed: false, at: undefined, ...review },
    recorded: [...known.values()],
    comments,
    compact: compact && { job: compact.id, blockers: blockers ?? [] },
    isBlocking: blocks,
  });
  const identity = { job: job.id, uuid: job.uuid || undefined, ref: job.git_ref };
  const origin = recorded ?? { ...identity, digest: daemon.coverage.digestOf(job) };
  const live = { id: job.id, closed: review?.closed, sighted: sighted.map(({ id }) => id) };
  return [[{ ...origin, at: review?.at ?? recorded?.at, findings, live }, job]];
}

interface Located {
  reviews: CurrentReview[];
  jobs: Map<CurrentReview, Job>;
  commits: Map<CurrentReview, string | undefined>;
  files: ReviewedFiles;
}

/** Opens again each finding that is said to be fixed, unless a review confirms that. */
function confirmFixes(
  { branch, history, policy, newFix }: BranchState,
  { finished, coverage, isCovered }: DaemonState,
  { reviews, jobs, commits, files }: Located,
): Map<string, FixOutcome> {
  const later = [...jobs]
    .filter(([, job]) => finished.includes(job))
    .map(([{ findings }, job]) => ({ job: job.id, commits: coverage.commitsOf(job), findings }));
  const context = { branch, files, reviews: later, isCovered };
  const recorded = new Map(history.reviews.flatMap((one) => one.findings.map((f) => [f.id, f])));
  const named = reviews.flatMap(({ findings }) => findings).find(({ id }) => id === newFix?.id);
  const unconfirmed = new Map<string, FixOutcome>();
  for (const review of reviews) {
    for (const finding of review.findings) {
      const { state, reason, commit } = finding;
      const isRepeat = named && firstId(named) === firstId(finding);
      const isNew = finding === named || (isRepeat && isUnresolved(finding, policy));
      if (isNew) Object.assign(finding, { reason: newFix?.reason, commit: undefined });
      else if (state !== "fixed") continue;
      const [reviewed, record] = [commits.get(review), recorded.get(finding.id)];
      const fixedIn = finding.commit ?? (record?.state === "fixed" ? record.commit : undefined);
      // A review of commits that have been rewritten, or on another daemon, cannot be found again.
      const isOutOfReach = !review.live || !branch.commits.has(fixedIn ?? reviewed ?? "");
      const wasConfirmed = !isNew && (!!fixedIn || record?.state === "fixed") && isOutOfReach;
      const changedSince = reviewed === undefined ? undefined : changedBetween(branch, reviewed);
      const outcome = checkFix({ finding, reviewed, changedSince, wasConfirmed }, context);
      if (outcome.kind === "confirmed") {
        const fixed = { state: "fixed", commit: fixedIn && !isNew ? fixedIn : outcome.commit };
        Object.assign(finding, { ...fixed, waivedWith: undefined });
        continue;
      }
      // A note is not worth a review of its own.
      if (isBlocking(finding, policy) || isNew) unconfirmed.set(finding.id, outcome);
      const open = { state: "open", reason: whyOpen(outcome), commit: undefined };
      const before = isNew && state !== "fixed" && { state, reason, commit };
      Object.assign(finding, open, before || finding.otherwise);
    }
  }
  return unconfirmed;
}

export const FIX_REVERTED = "its fix is no longer on the branch";

function whyOpen(outcome: FixOutcome): string {
  if (outcome.kind === "raised-again") return `job ${outcome.job} raised it again`;
  return outcome.kind === "unchanged" ? FIX_REVERTED : "no review has confirmed its fix";
}

/** The files that the branch has changed since a current or former commit of it. */
function changedBetween(branch: Branch, commit: string): string[] {
  const paths = branch.commits.has(commit)
    ? changedAfter(branch, commit)
    : differences(contentAt(branch, commit).content, contentAt(branch, branch.head).content);
  return paths.map((path) => branch.repo.prefix + path);
}
