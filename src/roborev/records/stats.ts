import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../errors.ts";
import { LEDGERS, ledgerPath } from "../../fs/layout.ts";
import { readBytes } from "../../fs/read.ts";
import { fold } from "../../ledger/fold.ts";
import { parseLines, union } from "../../ledger/parse.ts";
import type { Work } from "../../ledger/work.ts";
import { MAX_LEDGER_MB } from "../../model/limits.ts";
import type { RecordedReview, RoborevFinding } from "../../model/roborev.ts";
import {
  groupFindings,
  isBlocking,
  isUnresolved,
  parseLocation,
  type ReviewPolicy,
} from "../findings/policy.ts";
import { historyOf } from "./history.ts";

/** What `sp stats --json` prints. */
export type ReviewStats = ReturnType<typeof statsOf>;

/** Two findings in one file count as the same if they have this share of their words in common. */
const MIN_SIMILARITY = 0.6;

/** Reads the ledgers without the local journals, so that every clone gives the same figures. */
export function readReviewedWorks(root: string, warn: (message: string) => void): Work[] {
  const ids = existsSync(join(root, LEDGERS)) ? readdirSync(join(root, LEDGERS)).sort() : [];
  return ids.flatMap((id) => {
    const path = ledgerPath(id);
    const bytes = readBytes(join(root, path), path, MAX_LEDGER_MB);
    if (!bytes?.includes('"roborev"')) return [];
    try {
      const events = union(parseLines(bytes, path).lines, path).map(({ event }) => event);
      return fold(id, events);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      warn(`${error.message}; this ledger is left out`);
      return [];
    }
  });
}

export function statsOf(all: Work[], policy: ReviewPolicy) {
  const works = all
    .filter((work) => work.roborev.length > 0)
    .map((work) => {
      const { reviews, skips } = historyOf([work]);
      return { work, reviews, skips, ...groupFindings(reviews, policy) };
    });
  const findings = works.flatMap(({ unresolved, resolved }) => [...unresolved, ...resolved]);
  const blocking = findings.filter((finding) => finding.blocking && finding.state !== "moved");
  const seconds = works.flatMap(({ work }) => secondsToClose(work, policy)).sort((a, b) => a - b);
  const half = seconds.length / 2;
  const middle = seconds.slice(Math.ceil(half) - 1, Math.floor(half) + 1);
  return {
    works: works.length,
    reviews: works.flatMap(({ reviews }) => reviews).length,
    findings: {
      blocking: blocking.length,
      fixed: blocking.filter(({ state }) => state === "fixed").length,
      waived: works.flatMap(({ waived }) => waived).length,
      open: works.flatMap(({ blockers }) => blockers).length,
      other: findings.filter((finding) => !finding.blocking).length,
    },
    /** Work that finished with a blocking finding waived or open, or with a checkpoint skipped. */
    exceptions: works
      .filter((one) => one.work.finished && (one.waived[0] ?? one.blockers[0] ?? one.skips[0]))
      .map(({ work, skips, waived, blockers }) => ({
        work: work.id,
        title: work.plan.title,
        waived: waived.map(({ id, severity, problem, reason }) => ({
          id,
          severity,
          problem,
          reason,
        })),
        open: blockers.map(({ id }) => id),
        skipped: skips.map(({ reason }) => reason),
      })),
    /** The time from a blocking finding's review to the record that resolved it. */
    closure: {
      count: seconds.length,
      medianSeconds: middle.length > 0 ? middle.reduce((a, b) => a + b) / middle.length : null,
      longestSeconds: seconds.at(-1) ?? null,
    },
    repeated: works.flatMap(({ work, reviews }) => repeatedFindings(work.id, reviews)),
  };
}

function secondsToClose({ roborev }: Work, policy: ReviewPolicy): number[] {
  const spans = new Map<string, { from: number; to?: number }>();
  for (const { ts, record } of roborev) {
    for (const { at, findings } of record.kind === "checkpoint" ? record.reviews : []) {
      for (const finding of findings.filter((one) => isBlocking(one, policy))) {
        const span = spans.get(finding.id) ?? { from: Date.parse(at ?? "") || Date.parse(ts) };
        const isClosed = !isUnresolved(finding, policy) && finding.state !== "moved";
        spans.set(finding.id, { ...span, to: isClosed ? (span.to ?? Date.parse(ts)) : undefined });
      }
    }
  }
  return [...spans.values()].flatMap(({ from, to }) =>
    from && to ? Math.max(0, Math.round((to - from) / 1000)) : [],
  );
}

/** The findings that the next commit's review raised again. Reviews are recorded in queue order. */
function repeatedFindings(work: string, reviews: RecordedReview[]) {
  const commitReviews = reviews.filter(({ ref }) => !ref.startsWith("compact-"));
  return commitReviews.flatMap(({ job, ref, findings }, index) => {
    const previous = commitReviews[index - 1];
    if (!previous || previous.ref === ref) return [];
    return findings
      .filter((finding) => previous.findings.some((earlier) => isSimilar(earlier, finding)))
      .map(({ location = null, problem }) => ({
        work,
        jobs: [previous.job, job],
        location,
        problem,
      }));
  });
}

function isSimilar(a: RoborevFinding, b: RoborevFinding): boolean {
  const wordsOf = ({ problem }: RoborevFinding) => new Set(problem.toLowerCase().match(/\p{L}+/gu));
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)];
  const shared = [...wordsA].filter((word) => wordsB.has(word)).length;
  const isSameFile = parseLocation(a.location).path === parseLocation(b.location).path;
  return isSameFile && shared / (wordsA.size + wordsB.size - shared) >= MIN_SIMILARITY;
}
