import type { Work } from "../../ledger/work.ts";
import type { EventOf } from "../../model/events.ts";
import { AS_BASE, type Content } from "../../model/fingerprint.ts";
import type { RecordedReview, RoborevFinding, RoborevRecord } from "../../model/roborev.ts";
import type { ReviewedContent } from "../content.ts";

/** The combined result of all roborev records in a branch's ledgers. */
export interface CheckpointHistory {
  /** The content at the last finished checkpoint. */
  reviewed: ReviewedContent;
  /** The latest record of each review. */
  reviews: RecordedReview[];
  /** The waivers that name a place instead of a finding. */
  waivers: RoborevFinding[];
  /** Where each finding was first recorded, by its id. */
  origins: Map<string, { work: string; task: number | undefined }>;
  /** The skips since the last finished checkpoint. */
  skips: (Extract<RoborevRecord, { kind: "skip" }> & { work: string })[];
  last?: RoborevRecord;
  /** The branch's name at the last checkpoint. */
  branch?: string;
}

export function jobKey({ job, uuid, ref }: RecordedReview): string {
  return uuid ?? `${job} ${ref}`;
}

/** A merged event was judged in an earlier pull request, so only its content still counts. */
export function historyOf(
  works: Pick<Work, "id" | "roborev">[],
  isMerged: (event: EventOf<"roborev">) => boolean = () => false,
): CheckpointHistory {
  const events = works.flatMap(({ id, roborev }) => roborev.map((event) => ({ work: id, event })));
  const reviews = new Map<string, RecordedReview>();
  const history: Omit<CheckpointHistory, "reviews"> = {
    reviewed: new Map(),
    origins: new Map(),
    skips: [],
    waivers: [],
  };
  for (const { work, event } of events.sort((a, b) => a.event.n - b.event.n)) {
    const { record } = event;
    if (record.kind === "checkpoint" && record.covered) {
      history.reviewed = withChanges(history.reviewed, record.seen);
      history.skips = [];
    }
    if (isMerged(event)) continue;
    if (record.kind === "checkpoint" && record.waivers) {
      history.waivers.push(...record.waivers);
      continue;
    }
    history.last = record;
    if (record.kind === "skip") {
      history.skips.push({ ...record, work });
      continue;
    }
    history.branch = record.branch;
    for (const review of record.reviews) {
      reviews.set(jobKey(review), review);
      for (const { id } of review.findings)
        if (!history.origins.has(id)) history.origins.set(id, { work, task: record.tasks.at(-1) });
    }
  }
  return { ...history, reviews: [...reviews.values()] };
}

export function withChanges(content: ReviewedContent, changes: Content): ReviewedContent {
  const merged = new Map([...content, ...changes]);
  return new Map([...merged].filter(([, fingerprint]) => fingerprint !== AS_BASE));
}

/** The changes that turn `before` into `after`: the inverse of `withChanges`. */
export function changesFrom(before: ReviewedContent, after: Content): Content {
  const kept = new Map(after);
  const reverted = [...before.keys()].filter((path) => !kept.has(path));
  return [
    ...after.filter(([path, fingerprint]) => before.get(path) !== fingerprint),
    ...reverted.map((path): Content[number] => [path, AS_BASE]),
  ];
}

/** The closed tasks that have had no finished checkpoint since they were last opened. */
export function uncheckedTasks({ tasks, roborev }: Work, { skipCounts = false } = {}): number[] {
  const checkedAt = new Map<number, number>();
  for (const { n, record } of roborev) {
    if (record.kind === "skip" ? skipCounts : record.covered)
      for (const id of record.tasks) checkedAt.set(id, n);
  }
  return tasks
    .filter((task) => task.status === "done" && !task.shippedIn)
    .filter((task) => (checkedAt.get(task.id) ?? -1) < task.reopenedAt)
    .map(({ id }) => id);
}
