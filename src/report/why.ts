import { reportPath } from "../fs/layout.ts";
import { summariser } from "../ledger/summary.ts";
import type { Task, Work } from "../ledger/work.ts";
import { taskName } from "../model/plan-queries.ts";
import { escapeControls, listOf } from "../text.ts";
import { describeReview, describeTestFirst } from "./wording.ts";

/** What `sp why --json` says about one task. */
export function explainTask(work: Work, task: Task) {
  const summary = summariser([work], work.rules)(work, task);
  const { title, label, risk, verify, ownTests, files, testFirst, testFirstReason, review } =
    summary;
  const requirements = task.covers.map((id) => ({
    id,
    text: work.plan.spec?.requirements.find((one) => one.id === id)?.text ?? "",
  }));
  const json = {
    work: { id: work.id, title: work.plan.title, plan: work.plan.path },
    task: { id: task.id, label, title, risk, doneAt: task.doneAt },
    requirements,
    tests: { verify, names: ownTests, files: files.test, testFirst, testFirstReason },
    review: review && { ...review, note: task.evidence.reviews.at(-1)?.note ?? null },
  };
  const tests = [
    ownTests.length > 0 &&
      listOf(
        ownTests.map((name) => `"${name}"`),
        5,
      ),
    files.test.length > 0 && `in ${listOf(files.test, 5)}`,
  ];
  const closedAt = task.closes.at(-1)?.ts.slice(0, 10);
  const text = [
    `${taskName(task)}: ${title}`,
    `  Work: "${work.plan.title}" ` +
      `(${work.plan.path ?? "quick task"})${work.abandoned ? ", abandoned" : ""}`,
    ...requirements.map(({ id, text }) => `  Requirement ${id}: ${text}`),
    ...(requirements.length === 0 && work.plan.spec ? ["  Requirement: not linked"] : []),
    `  Tests: ${tests.filter(Boolean).join(" ") || "none of its own"}`,
    `  Verify: \`${verify}\`; ` +
      `${describeTestFirst(summary)}${testFirstReason ? ` (${testFirstReason})` : ""}`,
    `  Review: ${describeReview(summary)}; ${risk} ` +
      `risk${json.review?.note ? `; "${json.review.note}"` : ""}`,
    `  Closed: ${closedAt}${work.finished ? `; see ${reportPath(work.id)}` : ""}`,
  ];
  return { json, text: text.map(escapeControls).join("\n") };
}
