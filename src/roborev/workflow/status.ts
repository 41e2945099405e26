import { UserError } from "../../errors.ts";
import { bulleted, plural } from "../../text.ts";
import { Daemon } from "../daemon/client.ts";
import { type BranchReviews, fetchReviews } from "../fetch-reviews.ts";
import { describeFinding, describeJobs, howToRespond } from "../findings/describe.ts";
import { groupFindings, withoutRepeats } from "../findings/policy.ts";
import { historyOf } from "../records/history.ts";
import { type CurrentWork, type LocalCheckout, localQuery } from "./context.ts";

const DEADLINE_MS = 1500;

/** The branch's reviews if the daemon answers quickly, or else the problem. It queues nothing. */
export async function tryFetchReviews(
  checkout: LocalCheckout,
  current: CurrentWork | undefined,
  deadlineMs = DEADLINE_MS,
): Promise<{ found?: BranchReviews; problem?: string }> {
  try {
    const daemon = await Daemon.open({}, AbortSignal.timeout(deadlineMs));
    return { found: await fetchReviews(daemon, localQuery(checkout, current)) };
  } catch (error) {
    if (error instanceof UserError) return { problem: error.message };
    throw error;
  }
}

/** What is still unresolved, as `sp status` shows it in text and in JSON. */
export async function roborevStatus(checkout: LocalCheckout, current: CurrentWork | undefined) {
  const history = historyOf(current?.tree.works ?? []);
  const { found, problem = null } = await tryFetchReviews(checkout, current);
  const { reviews } = found ?? history;
  const { unresolved: findings, blockers, notes } = groupFindings(reviews, checkout.config.roborev);
  const uncovered = found?.uncovered.map(({ commit }) => commit.id) ?? [];
  const pending = found?.pending.map(({ id }) => id) ?? [];
  const skipped = history.skips.map(({ reason }) => reason);
  const items = [
    withoutRepeats(blockers).map(
      (finding) => `blocks: ${describeFinding(finding)}; ${howToRespond(finding.id)}`,
    ),
    uncovered.length > 0
      ? `${plural(uncovered.length, "commit")} with no finished review; run \`sp checkpoint\``
      : [],
    pending.length > 0 ? `in progress: ${describeJobs(pending)}` : [],
    skipped.map((why) => `a skipped checkpoint (${why}) blocks the gate; run \`sp checkpoint\``),
    withoutRepeats(notes).map((finding) => `note: ${describeFinding(finding)}`),
    problem ? `this is from the ledger only, because ${problem}` : [],
  ].flat();
  return {
    lines: [items.length > 0 ? bulleted("roborev:", items) : "roborev: nothing is unresolved."],
    json: { source: found ? "daemon" : "ledger", problem, findings, uncovered, pending, skipped },
  };
}
