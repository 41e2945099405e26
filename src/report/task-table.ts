import type { Verdict } from "../gate/judge.ts";
import type { JudgedTask, Proof } from "../gate/rules/runs.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import { taskName } from "../model/plan-queries.ts";
import { plural } from "../text.ts";
import { clip, code, prose, table, text } from "./markdown.ts";
import { describeReview, describeTestFirst, PROOF_LABELS } from "./wording.ts";

/** A task has a proof only if the gate has judged it, so not in report.md. */
type TaskRow = TaskSummary & Partial<Pick<JudgedTask, "proof" | "proofNote">>;

interface TaskTable extends Pick<Verdict, "works" | "approval"> {
  tasks: TaskRow[];
  /** Shows counts instead of names, to save space. */
  compact?: boolean;
}

const MAX_NAMED = 3;
const PROOF_ICONS: Record<Proof, string> = {
  proven: "✅",
  partial: "⚠️",
  weak: "⚠️",
  failed: "❌",
  exempt: "➖",
  "not-checked": "❔",
};

/** One row for each task, which links its requirements to its files, tests and review. */
export function renderTaskTable({ works, tasks, approval, compact = false }: TaskTable): string {
  const requirements = new Map(
    works.flatMap((work) => work.requirements.map(({ id, text }) => [`${work.id}/${id}`, text])),
  );
  const requirementCell = ({ work, covers }: TaskRow) => {
    const named = firstFew(covers, (id) => {
      // A requirement is spelled out where it first appears.
      const words = compact ? undefined : requirements.get(`${work}/${id}`);
      requirements.delete(`${work}/${id}`);
      return `**${text(clip(id, 20))}**${words ? ` ${prose(clip(words, 140))}` : ""}`;
    });
    return named.join("<br>") || "none";
  };
  const titles = new Map(works.map((work) => [work.id, work.title]));
  const taskCell = ({ work, id, title, label, risk }: TaskRow) => {
    if (work === null) return `**${prose(title)}**`;
    const named = taskName({ id, label }) === `Task ${id}` ? title : `${label}: ${title}`;
    const ofWork =
      works.length > 1 && titles.get(work) !== title
        ? `<br><sub>of ${prose(clip(titles.get(work) ?? "", 40))}</sub>`
        : "";
    const highRisk = risk === "high" ? " (**high risk**)" : "";
    return `**${id}.** ${prose(clip(named, compact ? 50 : 120))}${highRisk}${ofWork}`;
  };
  const rows = tasks.map((task) => [
    requirementCell(task),
    taskCell(task),
    ...(task.status === "done"
      ? [filesCell(task, compact), testsCell(task, compact), reviewCell(task, approval)]
      : ["", task.status === "deferred" ? "⚠️ deferred" : "❌ still open", ""]),
  ]);
  // Quick tasks have no spec, so the first column may be empty.
  const firstColumn = tasks.some((task) => task.covers.length > 0) ? 0 : 1;
  return table(
    ["Requirement", "Task", "Files", "Tests", "Review"].slice(firstColumn),
    rows.map((row) => row.slice(firstColumn)),
  );
}

function firstFew(items: string[], show: (item: string) => string): string[] {
  const shown = items.length > MAX_NAMED + 1 ? items.slice(0, MAX_NAMED) : items;
  return [
    ...shown.map(show),
    ...(shown.length < items.length ? [`and ${items.length - shown.length} more`] : []),
  ];
}

function filesCell({ files, unlisted }: TaskRow, compact: boolean): string {
  const paths = [...new Set([...unlisted, ...files.source, ...files.test, ...files.support])];
  if (compact) {
    const unplanned = unlisted.length > 0 ? `, ${unlisted.length} not in the plan` : "";
    return plural(paths.length, "file") + unplanned;
  }
  return firstFew(
    paths,
    (path) => `${code(clip(path, 100))}${unlisted.includes(path) ? " (not in the plan)" : ""}`,
  ).join("<br>");
}

function testsCell(task: TaskRow, compact: boolean): string {
  const { proof, proofNote, ownTests } = task;
  const note =
    proofNote && !(compact && proof === "proven") ? `: ${prose(clip(proofNote, 140))}` : "";
  const verified = proof === "not-checked" || proof === "exempt" ? "" : " (verified)";
  const names = compact
    ? []
    : firstFew(
        ownTests.filter((name) => !note.includes(text(name))),
        (name) => `“${text(clip(name, 80))}”`,
      );
  const declared = `${describeTestFirst(task)} (declared)`;
  if (!proof) return [declared, ...names].join("<br>");
  const result = `${PROOF_ICONS[proof]} **${PROOF_LABELS[proof]}**${verified}${note}`;
  if (task.work === null) return result;
  return `${result}<br><sub>${[declared, ...names].join(" · ")}</sub>`;
}

function reviewCell(task: TaskRow, approval: TaskTable["approval"]): string {
  if (approval) return `✅ approved by ${text(approval.by)} (verified)`;
  if (task.review) return `${describeReview(task)} (declared)`;
  return describeReview(task) + (task.risk === "low" ? " (low risk)" : "");
}
