import { mainCheckout } from "../git/commits.ts";
import { currentBranch } from "../git/refs.ts";
import type { Finding } from "../model/finding.ts";
import { redactorFor } from "../redaction/redactor.ts";
import { readBranch } from "../roborev/coverage/branch.ts";
import { Daemon } from "../roborev/daemon/client.ts";
import { Unavailable } from "../roborev/daemon/http.ts";
import { type Subject, type Survey, survey } from "../roborev/fetch-reviews.ts";
import { judgeReviews, tally } from "../roborev/verdict.ts";
import { coverageProblems } from "../roborev/workflow/wait.ts";
import { plural } from "../text.ts";
import type { Facts } from "./facts.ts";
import type { RoborevSource, RoborevVerdict } from "./roborev-check.ts";
import { recordedIn } from "./roborev-declared.ts";

const COMMITS_SHOWN = 10;

/** Judges by what a daemon says now. It only reads, and never falls back to the ledger. */
export async function checkLive(facts: Facts, source: RoborevSource): Promise<RoborevVerdict> {
  try {
    const daemon = await Daemon.open(source);
    const subject = subjectOf(facts);
    return verdictOf(subject, await survey(daemon, subject));
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    const finding: Finding = {
      rule: "roborev-unavailable",
      level: "block",
      message: `roborev could not be asked: ${redactorFor(facts.root).prose(error.message)}`,
      fix: "Make the daemon reachable (in CI, check `roborev-url` and its key), then run the gate again",
    };
    return { standing: "not-checked", summary: "roborev could not be asked.", findings: [finding] };
  }
}

function subjectOf(facts: Facts): Subject {
  const { root, repo, head, ledgers, config } = facts;
  const history = recordedIn(facts);
  const times = ledgers.flatMap(
    ({ events, merged }) => events.find(({ id }) => !merged.has(id))?.ts ?? [],
  );
  return {
    root,
    branch: readBranch(repo, head.mergeBase, head.commit),
    history,
    leads: {
      checkout: mainCheckout(repo),
      isElsewhere: true,
      names: [currentBranch(repo), history.branch ?? "HEAD"],
      since: times.sort()[0],
      former: new Map(),
    },
    policy: config.roborev,
    acceptsRecorded: false,
    wantsNotes: false,
  };
}

function verdictOf({ root, branch, history, policy }: Subject, found: Survey): RoborevVerdict {
  const given = { reviews: found.reviews, history, policy, prefix: branch.repo.prefix };
  const problems = coverageProblems(found, root);
  const uncovered: Finding = {
    rule: "roborev-uncovered",
    level: "block",
    message: `roborev has no finished review of ${plural(problems.length, "commit")}`,
    fix: "Run `sp checkpoint` on a machine whose reviews this daemon has or syncs; if that finds nothing to do, `roborev review --branch`",
    details: problems.slice(0, COMMITS_SHOWN),
  };
  const covered = `${branch.due.length - problems.length} of ${plural(branch.due.length, "commit")}`;
  const caveat = found.isCoverDeclared
    ? "; only the ledger says that the commits reviewed add up to these"
    : "";
  return {
    standing: found.isCoverDeclared ? "declared" : "verified",
    summary: `The daemon's reviews cover ${covered}: ${tally(given)}${caveat}.`,
    findings: [...(problems.length > 0 ? [uncovered] : []), ...judgeReviews(given)],
  };
}
