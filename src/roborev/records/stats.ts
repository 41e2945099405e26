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
import { CI_JOB } from "../ci/combine.ts";
import {
  firstId,
  groupFindings,
  isBlocking,
  isUnresolved,
  type ListedFinding,
  type ReviewPolicy,
  withoutRepeats,
} from "../findings/policy.ts";
import { isSimilar } from "../findings/repeats.ts";
import { historyOf } from "./history.ts";

/** What `sp stats --json` prints. */
export type ReviewStats = ReturnType<typeof statsOf>;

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
      const { reviews, skips, waivers } = historyOf([work]);
      const byPlace = { job: CI_JOB, ref: "", findings: waivers };
      return { work, reviews, skips, ...groupFindings([...reviews, byPlace], policy) };
    });
  const findings = works.flatMap(({ all }) => all);
  const distinct = (some: ListedFinding[]) => new Set(some.map(firstId)).size;
  const blocking = findings.filter((finding) => finding.blocking && finding.state !== "moved");
  // A finding that several reviews raised is in the state of the last one.
  const latest = [...new Map(blocking.map((one) => [firstId(one), one])).values()];
  const count = (some: ListedFinding[]) => latest.filter((one) => some.includes(one)).length;
  const seconds = works.flatMap(({ work }) => secondsToClose(work, policy)).sort((a, b) => a - b);
  const half = seconds.length / 2;
  const middle = seconds.slice(Math.ceil(half) - 1, Math.floor(half) + 1);
  return {
    works: works.length,
    reviews: works.flatMap(({ reviews }) => reviews).length,
    findings: {
      blocking: latest.length,
      fixed: latest.filter(({ state }) => state === "fixed").length,
      waived: count(works.flatMap(({ waived }) => waived)),
      open: count(works.flatMap(({ blockers }) => blockers)),
      other: distinct(findings.filter((finding) => !finding.blocking)),
    },
    /** Work that finished with a blocking finding waived or open, or with a checkpoint skipped. */
    exceptions: works
      .filter((one) => one.work.finished && (one.waived[0] ?? one.blockers[0] ?? one.skips[0]))
      .map(({ work, skips, waived, blockers }) => ({
        work: work.id,
        title: work.plan.title,
        waived: withoutRepeats(waived).map(({ id, severity, problem, reason }) => ({
          id,
          severity,
          problem,
          reason,
        })),
        open: withoutRepeats(blockers).map(({ id }) => id),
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
        const span = spans.get(firstId(finding)) ?? {
          from: Date.parse(at ?? "") || Date.parse(ts),
        };
        const isClosed = !isUnresolved(finding, policy) && finding.state !== "moved";
        spans.set(firstId(finding), {
          ...span,
          to: isClosed ? (span.to ?? Date.parse(ts)) : undefined,
        });
      }
    }
  }
  return [...spans.values()].flatMap(({ from, to }) =>
    from && to ? Math.max(0, Math.round((to - from) / 1000)) : [],
  );
}

/** The findings that a later review raised again. Reviews are recorded in queue order. */
function repeatedFindings(work: string, reviews: RecordedReview[]) {
  const commitReviews = reviews.filter(({ ref }) => !ref.startsWith("compact-"));
  const lastJobs = new Map<string, number>();
  return commitReviews.flatMap(({ job, ref, findings }, index) => {
    const previous = commitReviews[index - 1];
    // With no lines to compare, as in an older ledger, a repeat has the same place or words.
    const isLike = (a: RoborevFinding, b: RoborevFinding) =>
      !(a.anchor && b.anchor) &&
      (isSimilar(a, b) || (/:\d/.test(a.location ?? "") && a.location === b.location));
    return findings.flatMap((finding) => {
      const isInPrevious =
        previous?.ref !== ref && previous?.findings.some((one) => isLike(one, finding));
      const earlier = lastJobs.get(firstId(finding)) ?? (isInPrevious ? previous?.job : undefined);
      lastJobs.set(firstId(finding), job);
      const { location = null, problem } = finding;
      return earlier === undefined ? [] : { work, jobs: [earlier, job], location, problem };
    });
  });
}
