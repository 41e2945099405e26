import { readNamed } from "../../fs/named.ts";
import { ignoreRule } from "../../git/refs.ts";
import { nextStep } from "../../report/advice.ts";
import { plural } from "../../text.ts";
import { approvedPlan } from "../../workspace/documents.ts";
import { openProject } from "../../workspace/project.ts";
import { beginWork } from "../begin.ts";
import type { Run } from "../call.ts";
import { say, warn } from "../output.ts";

export const run: Run = async ({ cwd, args: [file = ""], flags }) => {
  const project = await openProject(cwd, warn);
  const { path, text } = readNamed(project.root, cwd, file);
  const work = await beginWork(project, flags, approvedPlan(project, path, text));
  for (const document of [path, work.plan.spec?.path ?? []].flat()) {
    const rule = ignoreRule(project.repo, document);
    if (rule)
      warn(
        `git ignores ${document} (${rule}), and the gate needs it committed; run \`git add -f ${document}\``,
      );
  }
  say(
    `Started "${work.plan.title}", with ${plural(work.tasks.length, "task")}.\n${nextStep(work)}`,
  );
  return 0;
};
