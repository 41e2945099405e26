import { blobsAt, peekTextAt } from "../git/objects.ts";
import { layoutHash } from "../languages/comments.ts";
import { pairRetitled } from "../ledger/rules/changes.ts";
import { closesOf } from "../ledger/rules/claims.ts";
import { cutsIn, isSameFile, mentionsOf, shippedTasks } from "../ledger/rules/earlier-work.ts";
import { planOf, type Work } from "../ledger/work.ts";
import type { EventOf } from "../model/events.ts";
import { filesInCommit } from "../workspace/documents.ts";
import { planStateOf } from "../workspace/plan-drift.ts";
import { historyOf } from "../workspace/plan-history.ts";
import { worksInCommit } from "../workspace/store/archive.ts";
import type { Ledger, Range } from "./facts.ts";

/** Reads, from commits alone, what else is known about the plan of one of the `ledgers`. */
export function readPlanFacts(
  { repo, commit, mergeBase, changes }: Range,
  baseTip: string,
  ledger: Ledger,
  ledgers: Ledger[],
): Pick<Ledger, "drift" | "plan"> {
  const { work, events, merged } = ledger;
  const plan = planOf(work);
  const start = events[0] as EventOf<"start">;
  // Later work may take up the same plan and extend it; the file is then compared with that work.
  const isLatest = ledgers.findLast((other) => isSameFile(other.work.plan, plan)) === ledger;
  const { drift, ticked } =
    isLatest && !work.abandoned
      ? planStateOf(work, filesInCommit(repo, commit))
      : { drift: [], ticked: [] };

  const mentions = [...mentionsOf(plan), ...mentionsOf(start.plan)];
  const othersIn = (tip: string) =>
    worksInCommit(repo, tip, mentions).filter(({ id }) => id !== work.id);
  const here = othersIn(commit);
  const shipped = shippedTasks(plan, [
    ...here,
    ...(baseTip === mergeBase ? [] : othersIn(baseTip)),
  ]);
  const before = here.filter((other) => other.start.n < work.start.n);
  const history = historyOf(repo, { base: mergeBase, changes }, start.plan, before);
  // The base's plan may have grown since the work started. What the work took in is no cut.
  const stillCut = new Set(cutsIn(plan, history).map(subjectOf));
  const cuts = merged.has(start.id)
    ? []
    : cutsIn(start.plan, history).filter((cut) => stillCut.has(subjectOf(cut)));

  const onBase = pairRetitled(history.basePlan?.tasks ?? [], plan.tasks);
  const wasTicked = new Set(history.ticked.map(({ task }) => task));
  const listed = [
    ...new Set(work.tasks.flatMap(({ files, closes }) => (closes.length > 0 ? files : []))),
  ];
  const inside = listed.filter((path) => !/^\.{0,2}\//.test(path));
  const blobs = blobsAt(repo, commit, inside);
  return {
    drift,
    plan: {
      cuts,
      shipped: new Set(plan.tasks.flatMap(({ id }, index) => (shipped[index] ? id : []))),
      isLatest,
      ticked: ticked.map((tick) => ({
        ...tick,
        isNew: !wasTicked.has(onBase[tick.task - 1]?.id ?? 0),
      })),
      missing: new Set(inside.filter((_, index) => !blobs[index])),
      inert: inertTasks(work, (path) => peekTextAt(repo, mergeBase, path)),
    },
  };
}

/** Compares the code that each task left with how the task before it, or the base, had it. */
function inertTasks(work: Work, baseText: (path: string) => string | undefined): Set<number> {
  const inert = new Set(work.tasks.flatMap(({ id, closes }) => (closes.length > 0 ? id : [])));
  const latest = new Map<string, string | undefined>();
  const before = (path: string) =>
    latest.has(path) ? latest.get(path) : layoutHash(path, baseText(path) ?? "");
  for (const { task, close } of closesOf([work])) {
    const layouts = new Map(close.layouts);
    const isSame = (path: string) => layouts.has(path) && layouts.get(path) === before(path);
    if (!close.claims.every(([path]) => isSame(path))) inert.delete(task.id);
    for (const [path] of close.claims) latest.set(path, layouts.get(path));
  }
  return inert;
}

/**
 * What a cut is about, without the value that it was cut to, which a sync may have changed again.
 */
function subjectOf(cut: string): string {
  return cut.replace(/ (?:from|requires|lists) .*/s, "");
}
