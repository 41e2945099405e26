import type { RoborevRecord } from "./record.ts";

/** A record in plain words, for the report and a task's brief, with the tasks that it is about. */
export function describeRecord(record: RoborevRecord): { tasks: number[]; jobs: number[]; text: string } {
  return { tasks: [], jobs: [], text: `checkpoint skipped: ${record.reason}` };
}
