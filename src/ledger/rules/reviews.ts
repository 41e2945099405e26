import type { Rules } from "../../model/events.ts";
import type { Risk } from "../../model/plan.ts";
import type { Review, Ruling, Task } from "../work.ts";

/** The reviews before event `n` that count towards the limit. Closing a task resets the count. */
function roundsBefore(task: Task, n: number): Review[] {
  const reviews = task.evidence.reviews.filter((review) => review.n < n);
  const since = task.closedAt.findLast((at) => at < n) ?? 0;
  return reviews.filter((review) => review.n > since);
}

/** Whether, before event `n`, the last allowed round still asked for changes. */
export function isCapped(task: Task, rules: Rules, n = Number.POSITIVE_INFINITY): boolean {
  const rounds = roundsBefore(task, n);
  return rounds.length >= rules.maxReviewRounds && rounds.at(-1)?.verdict === "changes";
}

/** Past the limit only the user may review, which ends the loop between agents. */
export function mayReview(task: Task, rules: Rules, { by, n }: Pick<Review, "by" | "n">): boolean {
  return by === "user" || !isCapped(task, rules, n);
}

export function approves(review: Pick<Review, "verdict" | "findings">): boolean {
  return (
    review.verdict === "approve" && review.findings.every((finding) => finding.severity === "minor")
  );
}

/** Why this ruling may not accept the open findings, or null if it may. */
export function acceptProblem(
  task: Task,
  risk: Risk,
  rules: Rules,
  { by, n }: Pick<Ruling, "by" | "n">,
): { problem: string; fix: string } | null {
  const ask = `ask the user, then run \`sp rule ${task.id} --accept "<why>" --by user\``;
  if (!task.evidence.reviews.some((review) => review.n < n)) {
    return {
      problem: "it has no review whose findings could be accepted",
      fix: `record one with \`sp review ${task.id} --verdict ...\``,
    };
  }
  if (by === "user") return null;
  if (risk === "high") {
    return { problem: "it is high risk, so only the user can accept its findings", fix: ask };
  }
  if (isCapped(task, rules, n)) return null;
  return {
    problem:
      `you may accept findings yourself only when review round ${rules.maxReviewRounds} ` +
      "still asks for changes",
    fix: `fix them, or ${ask}`,
  };
}

/** The acceptance that is in force: it was allowed, and no review has come since. */
export function acceptance(task: Task, risk: Risk, rules: Rules): Ruling | null {
  const { ruling } = task;
  if (ruling?.kind !== "accept" || task.evidence.reviews.some((review) => review.n > ruling.n))
    return null;
  return acceptProblem(task, risk, rules, ruling) ? null : ruling;
}

export function rulingAdvice(task: Task, risk: Risk): string {
  const accept =
    risk === "high"
      ? `ask the user and run \`sp rule ${task.id} --accept "<why>" --by user\``
      : `run \`sp rule ${task.id} --accept "<why>"\``;
  return `${accept}, or defer the task with \`sp rule ${task.id} --defer "<why>"\``;
}
