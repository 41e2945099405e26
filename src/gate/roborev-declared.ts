import type { Finding } from "../model/finding.ts";
import { contentOf, unseenFiles } from "../roborev/content.ts";
import { type History, historyOf } from "../roborev/records/history.ts";
import { CHECKPOINT_FIX, judgeReviews, tally } from "../roborev/verdict.ts";
import { listOf } from "../text.ts";
import type { Facts } from "./facts.ts";
import type { RoborevVerdict } from "./roborev-check.ts";

export function recordedIn({ ledgers }: Facts): History {
  return historyOf(
    ledgers.map(({ work }) => work),
    ({ id }) => ledgers.some(({ merged }) => merged.has(id)),
  );
}

/** Judges by the checkpoints in the pull request's ledgers. */
export function checkDeclared(facts: Facts): RoborevVerdict {
  const { repo, head, ledgers, config } = facts;
  // A docs change or a dependency bump needs no ledger, and so has nowhere to record a checkpoint.
  if (
    ledgers.length === 0 &&
    !head.changes.some(({ kind }) => kind === "source" || kind === "test")
  ) {
    return {
      standing: "not-checked",
      summary: "No source or test changed, and there is no ledger.",
      findings: [],
    };
  }
  const history = recordedIn(facts);
  const given = { reviews: history.reviews, history, policy: config.roborev, prefix: repo.prefix };
  const unseen = unseenFiles(repo, head.mergeBase, history.reviewed, contentOf(head.changes));
  const uncovered: Finding = {
    rule: "roborev-uncovered",
    level: "block",
    message: `No recorded roborev checkpoint has seen this change to ${listOf(unseen)}`,
    fix: CHECKPOINT_FIX,
    path: unseen[0],
  };
  return {
    standing: "declared",
    summary: `The ledger's checkpoints ${unseen.length > 0 ? "do not cover" : "cover"} the change: ${tally(given)}.`,
    findings: [
      ...(unseen.length > 0 && history.skips.length === 0 ? [uncovered] : []),
      ...judgeReviews(given),
    ],
  };
}
