import { noSuchFile, readNamed } from "../../fs/named.ts";
import { findRoot } from "../../fs/root.ts";
import { taskName } from "../../model/plan-queries.ts";
import { type Checked, checkSpec } from "../../plan/check.ts";
import { readPlan } from "../../plan/read.ts";
import { listOf, plural } from "../../text.ts";
import { filesOnDisk, namedPlan } from "../../workspace/documents.ts";
import type { Run } from "../call.ts";
import { paint, sayJson, sayLine } from "../output.ts";

export const spec: Run = async ({ cwd, args: [typed = ""], flags }) => {
  const { path, text } = readNamed(findRoot(cwd) ?? cwd, cwd, typed);
  return report(path, checkSpec(path, text), flags.json);
};

export const plan: Run = async ({ cwd, args: [typed = ""], flags }) => {
  const root = findRoot(cwd) ?? cwd;
  const path = namedPlan(root, cwd, typed);
  const reading = readPlan(path, filesOnDisk(root));
  if (!reading) throw noSuchFile(typed);
  const { format, tasks = [], spec: read } = reading.plan ?? {};
  if (format && !flags.json) {
    // Nobody wrote this plan for sp, so the user may want to see how it was understood.
    const requirements = plural(read?.requirements.length ?? 0, "requirement");
    sayLine(`A plan from ${format}, with ${plural(tasks.length, "task")} and ${requirements}:`);
    for (const task of tasks) {
      const covers = task.covers.length > 0 ? `; covers ${listOf(task.covers, 6)}` : "";
      sayLine(
        `- ${taskName(task)}: ${task.title} (${plural(task.items?.length ?? 0, "item")}${covers})`,
      );
    }
  }
  return report(path, reading, flags.json);
};

function report(path: string, { errors, warnings }: Checked, json?: boolean): 0 | 1 {
  if (json) sayJson({ errors, warnings });
  else {
    for (const error of errors) sayLine(`${paint("red", "error")}: ${error}`);
    for (const warning of warnings) sayLine(`${paint("yellow", "warning")}: ${warning}`);
    const result = errors.length > 0 ? `has ${plural(errors.length, "error")}` : "is OK";
    sayLine(`${path} ${result}.`);
  }
  return errors.length > 0 ? 1 : 0;
}
