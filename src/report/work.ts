import type { Event } from "../ledger/events.ts";
import type { TaskSummary } from "../ledger/summary.ts";
import type { Work } from "../ledger/work.ts";

/** report.md: all that the ledger says of a piece of work. */
export function renderWork({ work }: { work: Work; events: Event[]; tasks: TaskSummary[] }): string {
  return `# ${work.plan.title}\n`;
}
