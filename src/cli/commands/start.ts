import { readNamed } from "../../fs/named.ts";
import { nextStep } from "../../report/advice.ts";
import { plural } from "../../text.ts";
import { approvedPlan } from "../../workspace/documents.ts";
import { openProject } from "../../workspace/project.ts";
import { startWork } from "../../workspace/steps/start.ts";
import type { Run } from "../call.ts";
import { say, sayLine, warn } from "../output.ts";

export const run: Run = async ({ cwd, args: [file = ""], flags }) => {
  const project = await openProject(cwd, warn);
  const { path, text } = readNamed(project.root, cwd, file);
  const { work, abandoned } = await startWork(project, approvedPlan(project, path, text), flags);
  if (abandoned) sayLine(`Abandoned "${abandoned.plan.title}".`);
  sayLine(`Started "${work.plan.title}", with ${plural(work.tasks.length, "task")}.`);
  say(nextStep(work));
  return 0;
};
