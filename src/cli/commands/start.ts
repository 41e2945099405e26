import { nextTask } from "../../ledger/work.ts";
import { unlinkedRequirements } from "../../model/plan-queries.ts";
import { portableCommand } from "../../redaction/commands.ts";
import { briefOf } from "../../report/brief.ts";
import { listOf, plural } from "../../text.ts";
import { namedPlan } from "../../workspace/documents.ts";
import { openProject } from "../../workspace/project.ts";
import { startPlan } from "../../workspace/steps/start-plan.ts";
import type { Run } from "../call.ts";
import { say, sayLine, warn } from "../output.ts";

export const run: Run = async ({ cwd, args: [typed = ""], flags }) => {
  const project = await openProject(cwd, warn);
  const testCommand = flags.testCmd && portableCommand(flags.testCmd, project.root);
  const path = namedPlan(project.root, cwd, typed);
  const { work, abandoned } = await startPlan(project, path, { ...flags, testCommand });
  const { plan, tasks } = work;
  if (abandoned) sayLine(`Abandoned "${abandoned.plan.title}".`);
  sayLine(`Started "${plan.title}", with ${plural(tasks.length, "task")}.`);
  const shipped = tasks.filter((task) => task.shippedIn).map(({ id }) => id);
  if (shipped.length > 0) sayLine(`Done in earlier work: Task ${listOf(shipped, 10)}.`);
  const unlinked = unlinkedRequirements(plan.spec, tasks).map(({ id }) => id);
  if (unlinked.length > 0)
    sayLine(`Requirements that are not linked to a task: ${listOf(unlinked, 6)}.`);
  const task = nextTask(work);
  if (task) say(`\n${briefOf(project, work, task)}`);
  return 0;
};
