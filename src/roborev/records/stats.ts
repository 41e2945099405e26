import type { Work } from "../../ledger/work.ts";
import type { RecordedReview, ReviewFinding } from "../../model/roborev.ts";
import {
  isBlocking,
  isUnresolved,
  type Policy,
  placeOf,
  sortFindings,
} from "../findings/policy.ts";
import { historyOf } from "./history.ts";

/** What `sp stats --json` prints. */
export interface Stats {
  works: number;
  reviews: number;
  findings: { blocking: number; fixed: number; waived: number; open: number; other: number };
  /** Work that finished with blocking findings waived or left open, or with a checkpoint skipped. */
  exceptions: {
    work: string;
    title: string;
    waived: Waiver[];
    open: string[];
    skipped: string[];
  }[];
  /** From a blocking finding's review to the record of its closure. */
  closure: { count: number; medianSeconds: number | null; longestSeconds: number | null };
  /** Findings that the review of the next commit made again. */
  repeated: { work: string; jobs: [number, number]; location: string | null; problem: string }[];
}

type Waiver = Pick<ReviewFinding, "id" | "severity" | "problem" | "reason">;
type Given = Pick<Work, "id" | "plan" | "roborev" | "finished">;

/** The share of their words that two findings in one file have in common, from which they count as the same. */
const ALIKE = 0.6;

export function statsOf(all: Given[], policy: Policy): Stats {
  const works = all
    .filter((work) => work.roborev.length > 0)
    .map((work) => {
      const history = historyOf([work]);
      return { work, history, ...sortFindings(history.reviews, policy) };
    });
  const listed = works.flatMap(({ unresolved, resolved }) => [...unresolved, ...resolved]);
  const blocking = listed.filter((finding) => finding.blocking && finding.state !== "moved");
  const seconds = works.flatMap(({ work }) => closureSeconds(work, policy)).sort((a, b) => a - b);
  const middle = seconds.slice(
    Math.ceil(seconds.length / 2) - 1,
    Math.floor(seconds.length / 2) + 1,
  );
  return {
    works: works.length,
    reviews: works.reduce((sum, { history }) => sum + history.reviews.length, 0),
    findings: {
      blocking: blocking.length,
      fixed: blocking.filter(({ state }) => state === "fixed").length,
      waived: works.flatMap(({ waived }) => waived).length,
      open: works.flatMap(({ blockers }) => blockers).length,
      other: listed.filter((finding) => !finding.blocking).length,
    },
    exceptions: works
      .filter(
        ({ work, history, waived, blockers }) =>
          work.finished && (waived[0] ?? blockers[0] ?? history.skips[0]),
      )
      .map(({ work, history, waived, blockers }) => ({
        work: work.id,
        title: work.plan.title,
        waived: waived.map(({ id, severity, problem, reason }) => ({
          id,
          severity,
          problem,
          reason,
        })),
        open: blockers.map(({ id }) => id),
        skipped: history.skips.map(({ reason }) => reason),
      })),
    closure: {
      count: seconds.length,
      medianSeconds: middle.length > 0 ? middle.reduce((a, b) => a + b) / middle.length : null,
      longestSeconds: seconds.at(-1) ?? null,
    },
    repeated: works.flatMap(({ work, history }) =>
      repeats(history.reviews).map((one) => ({ work: work.id, ...one })),
    ),
  };
}

function closureSeconds({ roborev }: Given, policy: Policy): number[] {
  const spans = new Map<string, { from: number; to?: number }>();
  for (const { ts, record } of roborev) {
    for (const { at, findings } of record.kind === "checkpoint" ? record.reviews : []) {
      for (const finding of findings.filter((one) => isBlocking(one, policy))) {
        const { from, to } = spans.get(finding.id) ?? {
          from: Date.parse(at ?? "") || Date.parse(ts),
        };
        const isClosed = !isUnresolved(finding, policy) && finding.state !== "moved";
        spans.set(finding.id, { from, to: isClosed ? (to ?? Date.parse(ts)) : undefined });
      }
    }
  }
  return [...spans.values()].flatMap(({ from, to }) =>
    from && to ? Math.max(0, Math.round((to - from) / 1000)) : [],
  );
}

/** Reviews are recorded in the order in which their commits were queued. */
function repeats(reviews: RecordedReview[]): Omit<Stats["repeated"][number], "work">[] {
  const ofCommits = reviews.filter(({ ref }) => !ref.startsWith("compact-"));
  return ofCommits.flatMap(({ job, ref, findings }, index) => {
    const before = ofCommits[index - 1];
    if (!before || before.ref === ref) return [];
    return findings
      .filter((finding) => before.findings.some((earlier) => isAlike(earlier, finding)))
      .map(({ location, problem }) => ({
        jobs: [before.job, job] as [number, number],
        location: location ?? null,
        problem,
      }));
  });
}

function isAlike(one: ReviewFinding, other: ReviewFinding): boolean {
  const wordsOf = ({ problem }: ReviewFinding) => new Set(problem.toLowerCase().match(/\p{L}+/gu));
  const [ours, theirs] = [wordsOf(one), wordsOf(other)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  const isSameFile = placeOf(one.location).path === placeOf(other.location).path;
  return isSameFile && shared / (ours.size + theirs.size - shared) >= ALIKE;
}
