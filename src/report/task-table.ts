import type { Verdict } from "../gate/judge.ts";
import type { JudgedTask, Proof } from "../gate/rules/runs.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import { plural } from "../text.ts";
import { clip, code, prose, table, text } from "./markdown.ts";
import { describeReview, describeTestFirst, PROOFS } from "./wording.ts";

/** A task has a proof only where the gate judged it. */
export type Row = TaskSummary & Partial<Pick<JudgedTask, "proof" | "proofNote">>;

export interface Trace extends Pick<Verdict, "works" | "approval"> {
  tasks: Row[];
  /** Counts in place of names, to save room. */
  terse?: boolean;
}

const MOST_NAMED = 3;
const MARKS: Record<Proof, string> = {
  proven: "✅",
  weak: "⚠️",
  failed: "❌",
  exempt: "➖",
  "not-checked": "❔",
};

/** Requirement, task, files, tests and review, one row for each task. */
export function traceTable({ works, tasks, approval, terse = false }: Trace): string {
  const requirements = new Map(
    works.flatMap((work) => work.requirements.map(({ id, text }) => [`${work.id}/${id}`, text])),
  );
  const requirementCell = ({ work, covers }: Row) => {
    const named = some(covers, (id) => {
      // A requirement is spelled out where it first appears.
      const words = terse ? undefined : requirements.get(`${work}/${id}`);
      requirements.delete(`${work}/${id}`);
      return `**${text(clip(id, 20))}**${words ? ` ${prose(clip(words, 140))}` : ""}`;
    });
    return named.join("<br>") || "none";
  };
  const titles = new Map(works.map((work) => [work.id, work.title]));
  const taskCell = ({ work, id, title, risk }: Row) => {
    const of =
      works.length > 1 && titles.get(work) !== title
        ? `<br><sub>of ${prose(clip(titles.get(work) ?? "", 40))}</sub>`
        : "";
    return `**${id}.** ${prose(clip(title, terse ? 50 : 120))}${risk === "high" ? " (**high risk**)" : ""}${of}`;
  };
  const rows = tasks.map((task) => [
    requirementCell(task),
    taskCell(task),
    ...(task.status === "done"
      ? [filesCell(task, terse), testsCell(task, terse), reviewCell(task, approval)]
      : ["", task.status === "deferred" ? "⚠️ deferred" : "❌ still open", ""]),
  ]);
  // Quick tasks have no spec.
  const from = tasks.some((task) => task.covers.length > 0) ? 0 : 1;
  return table(
    ["Requirement", "Task", "Files", "Tests", "Review"].slice(from),
    rows.map((row) => row.slice(from)),
  );
}

function some(items: string[], show: (item: string) => string): string[] {
  const shown = items.length > MOST_NAMED + 1 ? items.slice(0, MOST_NAMED) : items;
  return [
    ...shown.map(show),
    ...(shown.length < items.length ? [`and ${items.length - shown.length} more`] : []),
  ];
}

function filesCell({ files, unlisted }: Row, terse: boolean): string {
  const paths = [...new Set([...unlisted, ...files.source, ...files.test, ...files.support])];
  if (terse)
    return `${plural(paths.length, "file")}${unlisted.length > 0 ? `, ${unlisted.length} not in the plan` : ""}`;
  return some(
    paths,
    (path) => `${code(clip(path, 100))}${unlisted.includes(path) ? " (not in the plan)" : ""}`,
  ).join("<br>");
}

function testsCell(task: Row, terse: boolean): string {
  const { proof, proofNote, ownTests } = task;
  const note =
    proofNote && !(terse && proof === "proven") ? `: ${prose(clip(proofNote, 140))}` : "";
  const standing = proof === "not-checked" || proof === "exempt" ? "" : " (verified)";
  const names = terse
    ? []
    : some(
        ownTests.filter((name) => !note.includes(text(name))),
        (name) => `“${text(clip(name, 80))}”`,
      );
  const declared = `${describeTestFirst(task)} (declared)`;
  if (!proof) return [declared, ...names].join("<br>");
  return `${MARKS[proof]} **${PROOFS[proof]}**${standing}${note}<br><sub>${[declared, ...names].join(" · ")}</sub>`;
}

function reviewCell(task: Row, approval: Trace["approval"]): string {
  if (approval) return `✅ approved by ${text(approval.by)} (verified)`;
  return `${describeReview(task)}${task.review ? " (declared)" : task.risk === "low" ? " (low risk)" : ""}`;
}
