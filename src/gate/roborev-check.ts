import { mainCheckout } from "../git/commits.ts";
import { currentBranch } from "../git/refs.ts";
import type { Finding } from "../model/finding.ts";
import { redactorFor } from "../redaction/redactor.ts";
import { reviewableContent, unreviewedFiles } from "../roborev/content.ts";
import { readBranch } from "../roborev/coverage/branch.ts";
import { Daemon } from "../roborev/daemon/client.ts";
import type { RoborevSource } from "../roborev/daemon/connect.ts";
import { Unavailable } from "../roborev/daemon/http.ts";
import { fetchReviews } from "../roborev/fetch-reviews.ts";
import { type CheckpointHistory, historyOf } from "../roborev/records/history.ts";
import { CHECKPOINT_FIX, judgeReviews } from "../roborev/verdict.ts";
import { describeUncovered } from "../roborev/workflow/wait.ts";
import { listOf, plural } from "../text.ts";
import type { Facts } from "./facts.ts";

export type { RoborevSource };

export interface RoborevVerdict {
  standing: "verified" | "declared" | "not-checked";
  /** One sentence on the commits covered, the jobs and the open findings. */
  summary: string;
  findings: Finding[];
}

const COMMITS_SHOWN = 10;

/** Returns null when roborev is off. Runs none of the pull request's code. */
export async function checkRoborev(
  facts: Facts,
  given: RoborevSource,
): Promise<RoborevVerdict | null> {
  const { config, ledgers } = facts;
  if (!config.roborev.enabled) return null;
  const { SP_ROBOREV_URL: url, SP_ROBOREV_KEY_ID: keyId, SP_ROBOREV_KEY: key } = process.env;
  const source = { ...(given.key || given.keyId ? given : { keyId, key }), url: given.url || url };
  const works = ledgers.map(({ work }) => work);
  const history = historyOf(works, ({ id }) => ledgers.some(({ merged }) => merged.has(id)));
  if (!source.url && config.roborev.ci !== "live") return checkLedger(facts, history);
  try {
    return await checkDaemon(facts, history, await Daemon.open(source));
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    // Falling back to the ledger would let an outage turn a verified check into a declared one.
    const summary = "roborev could not be asked.";
    const message = `roborev could not be asked: ${redactorFor(facts.root).prose(error.message)}`;
    const fix = "Make the daemon reachable (in CI, check `roborev-url` and its key), then retry";
    const finding: Finding = { rule: "roborev-unavailable", level: "block", message, fix };
    return { standing: "not-checked", summary, findings: [finding] };
  }
}

function checkLedger(facts: Facts, history: CheckpointHistory): RoborevVerdict {
  const { repo, head, ledgers, config } = facts;
  // A docs change or a dependency update needs no ledger, so it has nowhere to record a checkpoint.
  const changesCode = head.changes.some(({ kind }) => kind === "source" || kind === "test");
  if (ledgers.length === 0 && !changesCode) {
    const summary = "No source or test changed, and there is no ledger.";
    return { standing: "not-checked", summary, findings: [] };
  }
  const { findings, summary } = judgeReviews(history.reviews, history, config.roborev, repo.prefix);
  const content = reviewableContent(head.changes);
  const unreviewed = unreviewedFiles(repo, head.mergeBase, history.reviewed, content);
  if (unreviewed.length > 0 && history.skips.length === 0) {
    findings.unshift({
      rule: "roborev-uncovered",
      level: "block",
      message: `No recorded roborev checkpoint has seen this change to ${listOf(unreviewed)}`,
      fix: CHECKPOINT_FIX,
      path: unreviewed[0],
    });
  }
  const result = `The ledger's checkpoints ${unreviewed.length > 0 ? "do not cover" : "cover"}`;
  return { standing: "declared", summary: `${result} the change: ${summary}.`, findings };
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
  const query = { root, branch, history, hints, policy, trustsLedger: false, includesNotes: false };
  const { reviews, uncovered, isCoverageDeclared } = await fetchReviews(daemon, query);
  const { findings, summary } = judgeReviews(reviews, history, policy, repo.prefix);
  if (uncovered.length > 0) {
    findings.unshift({
      rule: "roborev-uncovered",
      level: "block",
      message: `roborev has no finished review of ${plural(uncovered.length, "commit")}`,
      fix:
        "Run `sp checkpoint` on a machine whose reviews this daemon has or syncs. " +
        "If that finds nothing to do, run `roborev review --branch`",
      details: describeUncovered({ uncovered }, root).slice(0, COMMITS_SHOWN),
    });
  }
  const total = branch.reviewable.length;
  const covered = `${total - uncovered.length} of ${plural(total, "commit")}`;
  const caveat = isCoverageDeclared
    ? "; only the ledger says that the reviewed commits had this content"
    : "";
  return {
    standing: isCoverageDeclared ? "declared" : "verified",
    summary: `The daemon's reviews cover ${covered}: ${summary}${caveat}.`,
    findings,
  };
}
