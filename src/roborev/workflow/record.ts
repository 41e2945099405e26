import type { Content } from "../../model/fingerprint.ts";
import { RecordedReview, type RoborevRecord } from "../../model/roborev.ts";
import type { Survey } from "../fetch-reviews.ts";
import { changesFrom, type History, jobKey } from "../records/history.ts";

export interface Occasion {
  tasks: number[];
  branch: string;
  commit: string;
  content: Content;
  /** Whether the content differs from what the last checkpoint saw, or a task has had no checkpoint. */
  isNew: boolean;
}

function isFinished({ uncovered, pending }: Survey): boolean {
  return uncovered.length === 0 && pending.length === 0;
}

/** What a survey adds to the ledger. A checkpoint that learns nothing adds nothing, and leaves the tree clean. */
export function entryOf(
  survey: Survey,
  history: History,
  occasion: Occasion,
): RoborevRecord | undefined {
  const { tasks, branch, commit, content, isNew } = occasion;
  const covered = isFinished(survey);
  const before = new Map(
    history.reviews.map((review) => [jobKey(review), JSON.stringify(review.findings)]),
  );
  const reviews = survey.reviews
    .map((review) => RecordedReview.parse(review))
    .filter((review) => before.get(jobKey(review)) !== JSON.stringify(review.findings));
  if (reviews.length === 0 && !(covered && (isNew || history.skips.length > 0))) return undefined;
  const finished = survey.finished.map(({ id }) => id);
  const fresh = finished.filter((id) => reviews.some(({ job }) => job === id));
  return {
    kind: "checkpoint",
    tasks,
    branch,
    commit,
    covered,
    jobs: covered ? (fresh.length > 0 ? fresh : finished.slice(-1)) : [],
    seen: covered ? changesFrom(history.reviewed, content) : [],
    reviews,
  };
}
