import { readNamed } from "../../project/named.ts";
import { openProject } from "../../project/project.ts";
import { plural } from "../../words.ts";
import { beginWork } from "../begin.ts";
import type { Run } from "../call.ts";
import { approvedPlan } from "../documents.ts";
import { say, warn } from "../output.ts";
import { nextStep } from "../steps.ts";

export const run: Run = async ({ cwd, args: [file = ""], flags }) => {
  const project = await openProject(cwd, warn);
  const { path, text } = readNamed(project.root, cwd, file);
  const work = await beginWork(project, flags, approvedPlan(project.root, path, text));
  say(`Started "${work.plan.title}", with ${plural(work.tasks.length, "task")}.\n${nextStep(work)}`);
  return 0;
};
