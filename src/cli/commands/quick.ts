import { briefOf } from "../../report/brief.ts";
import { openProject } from "../../workspace/project.ts";
import { taskOf } from "../../workspace/session.ts";
import { newQuickTask, quickPlan } from "../../workspace/steps/quick-plan.ts";
import { startWork } from "../../workspace/steps/start.ts";
import type { Run } from "../call.ts";
import { say, sayLine, warn } from "../output.ts";
import { taskSettings } from "../task-settings.ts";

export const run: Run = async ({ cwd, args, flags }) => {
  const project = await openProject(cwd, warn);
  const task = newQuickTask(project, args.join(" "));
  const plan = quickPlan(task, taskSettings(project.root, flags));
  const { work, abandoned } = await startWork(project, plan, flags);
  if (abandoned) sayLine(`Abandoned "${abandoned.plan.title}".`);
  say(briefOf(project, work, taskOf(work, 1)));
  return 0;
};
