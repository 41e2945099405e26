import type { PlannedTask } from "../../model/plan.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { briefOf } from "../../report/brief.ts";
import { openProject } from "../../workspace/project.ts";
import { taskOf } from "../../workspace/session.ts";
import { beginWork } from "../begin.ts";
import type { Run } from "../call.ts";
import { say, warn } from "../output.ts";
import { quickPlan } from "../quick-plan.ts";

export const run: Run = async ({ cwd, args, flags }) => {
  const project = await openProject(cwd, warn);
  const task: PlannedTask = {
    id: 1,
    title: redactorFor(project.root).prose(args.join(" ")).replace(/\s+/g, " ").trim(),
    covers: [],
    verify: project.config.testCommand,
    doneWhen: "",
    risk: "low",
    testFirst: true,
    testFirstReason: null,
    depends: [],
    files: [],
    notes: "",
  };
  const work = await beginWork(project, flags, {
    plan: quickPlan(project, task, flags),
    sha: null,
    specSha: null,
  });
  say(briefOf(project, work, taskOf(work, "1")));
  return 0;
};
