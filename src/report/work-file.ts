import { reportPath } from "../fs/layout.ts";
import { replaceFile } from "../fs/write.ts";
import { summariser } from "../ledger/summary.ts";
import { isOpen, type Work } from "../ledger/work.ts";
import type { Project } from "../workspace/project.ts";
import { readEvents } from "../workspace/store/read-events.ts";
import { renderWork } from "./work.ts";

/** Writes a work's report.md next to its ledger. `works` are all the works on the branch. */
export function writeReport({ root, warn }: Project, work: Work, works: Work[]): void {
  const summarise = summariser(works, work.rules);
  const tasks = work.tasks
    .filter((task) => !task.shippedIn && !isOpen(task))
    .map((task) => summarise(work, task));
  const events = readEvents(root, work.id, warn).lines.map((line) => line.event);
  replaceFile(root, reportPath(work.id), renderWork({ work, events, tasks }));
}
