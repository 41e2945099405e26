import { mainCheckout } from "../git/commits.ts";
import { currentBranch } from "../git/refs.ts";
import type { Finding } from "../model/finding.ts";
import { redactorFor } from "../redaction/redactor.ts";
import { reviewableContent, unreviewedFiles } from "../roborev/content.ts";
import { readBranch } from "../roborev/coverage/branch.ts";
import { Daemon } from "../roborev/daemon/client.ts";
import type { RoborevSource as DaemonSource } from "../roborev/daemon/connect.ts";
import { Unavailable } from "../roborev/daemon/http.ts";
import { fetchReviews } from "../roborev/fetch-reviews.ts";
import type { ListedFinding } from "../roborev/findings/policy.ts";
import { type CheckpointHistory, historyOf } from "../roborev/records/history.ts";
import { CHECKPOINT_FIX, judgeReviews } from "../roborev/verdict.ts";
import { describeUncovered } from "../roborev/workflow/wait.ts";
import { listOf, plural } from "../text.ts";
import type { Facts } from "./facts.ts";
import { excludedByTeam, maintainersWay, reviewNeed, showingRules } from "./roborev-need.ts";
import { type CiSource, checkCiReview } from "./roborev-review.ts";

export interface RoborevSource extends DaemonSource {
  ci?: CiSource;
}

export interface RoborevVerdict {
  standing: "verified" | "declared" | "not-checked";
  /** One sentence on the commits covered, the jobs and the open findings. */
  summary: string;
  findings: Finding[];
  /** What the reviews found, whether it blocks or not. */
  reviewed: ListedFinding[];
}

const COMMITS_SHOWN = 10;
const TAKE_OVER = "run `sp checkpoint` on this branch for an author who has no roborev";

/** Returns null when roborev is off. Runs none of the pull request's code. */
export async function checkRoborev(
  facts: Facts,
  given: RoborevSource,
): Promise<RoborevVerdict | null> {
  if (!facts.config.roborev.enabled) return null;
  const verdict = await checkSource(facts, given);
  const excluded = verdict.standing === "not-checked" ? [] : excludedByTeam(facts);
  return { ...verdict, findings: [...verdict.findings, ...excluded] };
}

async function checkSource(facts: Facts, given: RoborevSource): Promise<RoborevVerdict> {
  const { config, ledgers } = facts;
  const { SP_ROBOREV_URL: url, SP_ROBOREV_KEY_ID: keyId, SP_ROBOREV_KEY: key } = process.env;
  const source = { ...(given.key || given.keyId ? given : { keyId, key }), url: given.url || url };
  const works = ledgers.map(({ work }) => work);
  const history = historyOf(works, ({ id }) => ledgers.some(({ merged }) => merged.has(id)));
  if (!source.url && config.roborev.ci === "review") return checkCiReview(facts, history, given.ci);
  if (!source.url && config.roborev.ci === "ledger")
    return ledgers.length > 0 ? checkLedger(facts, history) : withoutLedger(facts);
  try {
    return await checkDaemon(facts, history, await Daemon.open(source));
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    // Falling back to the ledger would let an outage turn a verified check into a declared one.
    const summary = "roborev could not be asked.";
    const message = `roborev could not be asked: ${redactorFor(facts.root).prose(error.message)}`;
    const fix =
      "Make the daemon reachable (in CI, check `roborev-url` and its key), then retry" +
      maintainersWay(facts, "");
    const finding: Finding = { rule: "roborev-unavailable", level: "block", message, fix };
    return { standing: "not-checked", summary, findings: [finding], reviewed: [] };
  }
}

/** A pull request with no ledger has nowhere to record a checkpoint. */
function withoutLedger(facts: Facts): RoborevVerdict {
  const { paths, level } = reviewNeed(facts);
  const verdict = { standing: "not-checked" as const, findings: [], reviewed: [] };
  if (paths.length === 0)
    return { ...verdict, summary: "There is no ledger, and nothing that changed needs a review." };
  const message = `No roborev review of ${listOf(paths)} is recorded, because there is no ledger`;
  const record = "Record the change with `sp quick` and `sp checkpoint`, and commit the ledger";
  const inCi = "have CI review such changes with `roborev.ci: review`";
  const finding: Finding =
    level === "block"
      ? { rule: "roborev-uncovered", level, message, fix: record + maintainersWay(facts, inCi) }
      : { rule: "not-checked", level, message, fix: `Review it yourself, or ${inCi}` };
  const summary = "There is no ledger, so no review is recorded.";
  return { ...verdict, summary, findings: [{ ...finding, path: paths[0] }] };
}

function checkLedger(facts: Facts, history: CheckpointHistory): RoborevVerdict {
  const { repo, head, config } = facts;
  const otherwise = maintainersWay(facts, TAKE_OVER);
  const judged = judgeReviews(history.reviews, history, config.roborev, repo.prefix, otherwise);
  const { findings, summary, reviewed } = judged;
  const content = reviewableContent(head.changes);
  const unreviewed = unreviewedFiles(repo, head.mergeBase, history.reviewed, content).filter(
    (path) => head.kindOf(path) !== "ignored",
  );
  if (unreviewed.length > 0 && history.skips.length === 0) {
    findings.unshift({
      rule: "roborev-uncovered",
      level: "block",
      message: `No recorded roborev checkpoint has seen this change to ${listOf(unreviewed)}`,
      fix: CHECKPOINT_FIX + otherwise,
      path: unreviewed[0],
    });
  }
  const result = `The ledger's checkpoints ${unreviewed.length > 0 ? "do not cover" : "cover"}`;
  return { standing: "declared", summary: `${result} the change: ${summary}.`, findings, reviewed };
}

async function checkDaemon(
  facts: Facts,
  history: CheckpointHistory,
  daemon: Daemon,
): Promise<RoborevVerdict> {
  const { root, repo, head, ledgers } = facts;
  const policy = facts.config.roborev;
  const branch = readBranch(repo, head.mergeBase, head.commit);
  const starts = ledgers.flatMap(
    (one) => one.events.find(({ id }) => !one.merged.has(id))?.ts ?? [],
  );
  const hints = {
    checkout: mainCheckout(repo),
    pathMayDiffer: true,
    names: [currentBranch(repo), history.branch ?? "HEAD"],
    since: starts.sort()[0],
    formerCommits: new Map(),
  };
  const showing = showingRules(facts);
  const query = { root, branch, history, hints, policy, showing, trustsLedger: false };
  const { reviews, uncovered, caveat } = await fetchReviews(daemon, query);
  const otherwise = maintainersWay(facts, TAKE_OVER);
  const { findings, summary, reviewed } = judgeReviews(
    reviews,
    history,
    policy,
    repo.prefix,
    otherwise,
  );
  if (uncovered.length > 0) {
    findings.unshift({
      rule: "roborev-uncovered",
      level: "block",
      message: `roborev has no finished review of ${plural(uncovered.length, "commit")}`,
      fix:
        "Run `sp checkpoint` on a machine whose reviews this daemon has or syncs. " +
        "If that finds nothing to do, run `roborev review --branch`" +
        otherwise,
      details: describeUncovered({ uncovered }, root).slice(0, COMMITS_SHOWN),
    });
  }
  const total = branch.reviewable.length;
  const covered = `${total - uncovered.length} of ${plural(total, "commit")}`;
  return {
    standing: caveat ? "declared" : "verified",
    summary: `The daemon's reviews cover ${covered}: ${summary}${caveat ? `; ${caveat}` : ""}.`,
    findings,
    reviewed,
  };
}
