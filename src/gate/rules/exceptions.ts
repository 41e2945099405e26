import { reasonAfter } from "../../ledger/rules/sync.ts";
import type { TaskSummary } from "../../ledger/summary.ts";
import type { Finding } from "../../model/finding.ts";
import { listOf } from "../../text.ts";
import type { Facts, Ledger } from "../facts.ts";
import { nameOf } from "./remedies.ts";

/** Each place where the author bypassed a rule and gave a reason, for a reviewer to consider. */
export function judgeExceptions({
  ledgers,
  tasks,
}: {
  ledgers: Omit<Ledger, "events" | "drift">[];
  tasks: Facts["tasks"];
}): Finding[] {
  return [
    ...tasks.flatMap(ofTask),
    ...ledgers.flatMap(({ work, merged }) => {
      // A task that has test-first off says so itself, and one decision gives one warning.
      const said = tasks
        .filter((task) => task.work === work.id && task.testFirst === "off")
        .map((task) => `Task ${task.id}: test-first turned off (${task.testFirstReason})`);
      const messages = work.syncs
        .map((sync, index) => ({ ...sync, reason: sync.reason ?? reasonAfter(work, index) }))
        .filter((sync) => sync.reason && !merged.has(sync.id))
        .flatMap(({ changes, reason }) => {
          const easier = changes
            .filter(({ easier, text }) => easier && !said.includes(text))
            .map(({ text }) => text);
          return easier.length > 0
            ? `The plan was made easier (${listOf(easier, 6)}): ${reason}`
            : [];
        });
      if (work.abandoned)
        messages.push(`"${work.plan.title}" was abandoned: ${work.abandoned.reason}`);
      return messages.map((message) => exception(message, work.id));
    }),
  ];
}

function ofTask({
  work,
  id,
  review,
  deferred,
  noCodeReason,
  testFirst,
  testFirstReason,
}: TaskSummary): Finding[] {
  if (deferred !== null) return [exception(`Task ${id} was deferred: ${deferred}`, work, id)];
  const messages = [];
  if (noCodeReason)
    messages.push(`Task ${id} was closed with no change to source or tests: ${noCodeReason}`);
  if (review?.accepted)
    messages.push(`Task ${id} closed with its review's findings accepted: ${review.accepted}`);
  if (testFirst === "off") {
    messages.push(
      `${nameOf({ work, id })} ${work === null ? "has" : "changed source with"} test-first off: ` +
        `${testFirstReason ?? "tdd is off in the config"}`,
    );
  }
  return messages.map((message) => exception(message, work, id));
}

/** A warning that shows a reviewer where a rule was bypassed, and why. */
export function exception(message: string, work?: string | null, task?: number): Finding {
  const fix = "Decide whether you accept the reason";
  return { rule: "exception", level: "warn", message, fix, work, task };
}
