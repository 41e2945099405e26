import type { Work } from "../../ledger/work.ts";
import type { EventOf } from "../../model/events.ts";
import { AS_BASE, type Content, type Fingerprint } from "../../model/fingerprint.ts";
import type { RecordedReview, RoborevRecord } from "../../model/roborev.ts";

export type Skip = Extract<RoborevRecord, { kind: "skip" }>;

/** What the records on a branch add up to. */
export interface History {
  /** The content that the last finished checkpoint saw. */
  reviewed: Map<string, Fingerprint>;
  /** Each review as it last stood. */
  reviews: RecordedReview[];
  /** By finding: where it was first recorded. */
  origins: Map<string, { work: string; task: number | undefined }>;
  /** The skips that no finished checkpoint has followed. */
  skips: (Skip & { work: string })[];
  last: RoborevRecord | undefined;
  /** The branch's name at the last checkpoint. */
  branch: string | undefined;
}

export function jobKey({ job, uuid, ref }: Pick<RecordedReview, "job" | "uuid" | "ref">): string {
  return uuid ?? `${job} ${ref}`;
}

/** Of events that `isSettled`, which an earlier pull request answered for, only the content counts. */
export function historyOf(
  works: Pick<Work, "id" | "roborev">[],
  isSettled: (event: EventOf<"roborev">) => boolean = () => false,
): History {
  const events = works.flatMap(({ id, roborev }) => roborev.map((event) => ({ work: id, event })));
  const reviews = new Map<string, RecordedReview>();
  const history: History = {
    reviewed: new Map(),
    reviews: [],
    origins: new Map(),
    skips: [],
    last: undefined,
    branch: undefined,
  };
  for (const { work, event } of events.sort((a, b) => a.event.n - b.event.n)) {
    const { record } = event;
    if (record.kind === "checkpoint" && record.covered) {
      history.reviewed = withChanges(history.reviewed, record.seen);
      history.skips = [];
    }
    if (isSettled(event)) continue;
    history.last = record;
    if (record.kind === "skip") {
      history.skips.push({ ...record, work });
      continue;
    }
    history.branch = record.branch;
    for (const review of record.reviews) {
      reviews.set(jobKey(review), review);
      for (const { id } of review.findings) {
        if (!history.origins.has(id)) history.origins.set(id, { work, task: record.tasks.at(-1) });
      }
    }
  }
  return { ...history, reviews: [...reviews.values()] };
}

export function withChanges(
  content: Map<string, Fingerprint>,
  changes: Content,
): Map<string, Fingerprint> {
  return new Map(
    [...new Map([...content, ...changes])].filter(([, fingerprint]) => fingerprint !== AS_BASE),
  );
}

/** The changes that make `then` into `now`. */
export function changesFrom(then: Map<string, Fingerprint>, now: Content): Content {
  const kept = new Set(now.map(([path]) => path));
  return [
    ...now.filter(([path, fingerprint]) => then.get(path) !== fingerprint),
    ...[...then.keys()]
      .filter((path) => !kept.has(path))
      .map((path): Content[number] => [path, AS_BASE]),
  ];
}

/** The closed tasks that no finished checkpoint has been about; with `orSkip`, nor any skip. */
export function uncheckedTasks(
  { tasks, roborev }: Work,
  { orSkip }: { orSkip: boolean },
): number[] {
  const checkedAt = new Map<number, number>();
  for (const { n, record } of roborev) {
    if (record.kind === "skip" ? orSkip : record.covered)
      for (const id of record.tasks) checkedAt.set(id, n);
  }
  return tasks
    .filter(
      ({ id, status, reopenedAt }) => status === "done" && (checkedAt.get(id) ?? -1) < reopenedAt,
    )
    .map(({ id }) => id);
}
