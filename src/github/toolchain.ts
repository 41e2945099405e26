// Works out what the job that runs a project's tests needs: what the repository's own CI does, and
// for the rest the usual steps of each toolchain.

import { toolchainsOf } from "../config/detect.ts";
import type { ProjectFiles, Toolchain } from "../languages/toolchain.ts";
import { toolchainsIn } from "../languages/toolchains/index.ts";
import { bulleted } from "../text.ts";
import { copyJob, titleOf } from "./ci/copy-job.ts";
import { textOf } from "./ci/jobs.ts";
import { type JobSetup, shell, type WorkflowStep } from "./steps.ts";
import { type Part, runsDirectly, type Survey } from "./survey.ts";

const RESTORE = { name: "The gate needs the tracked files unchanged", run: "git checkout -- ." };

/** What the job that runs `testCommand` needs, and what to tell the user about it. */
export function jobSetup(
  { root, parts }: Survey,
  testCommand: string | null,
): { setup: JobSetup; notes: string[] } {
  const sources = [...new Set(parts.flatMap(({ ci }) => ci ?? []))];
  const copies = sources.map(copyJob);
  const copied = copies.flatMap(({ steps }) => steps);
  const named = toolchainsIn(testCommand ?? "");
  // Behind make or a script there may be any of the project's toolchains.
  const others = (named.length > 0 ? named : toolchainsOf(root))
    .filter((toolchain) => !parts.some((part) => part.toolchain === toolchain))
    .map((toolchain): Part => ({ toolchain, project: root, command: "", isMain: true }));
  const steps = [...copied];
  const actions = new Map<string, WorkflowStep>();
  for (const part of [...parts, ...others]) {
    for (const step of stepsLacking(part, copied, testCommand)) {
      if (!step.uses) steps.splice(installIndex(steps, copied, part), 0, step);
      else if (!actions.has(step.uses)) actions.set(step.uses, step);
    }
  }
  steps.unshift(...actions.values());
  if (copied.some(({ run }) => run)) steps.push(RESTORE);
  const merged = (key: "services" | "env" | "testEnv" | "checkout") =>
    Object.assign({}, ...copies.map((copy) => copy[key]).reverse());
  const setup = {
    ...{ runsOn: copies[0]?.runsOn, container: copies[0]?.container },
    ...{ services: merged("services"), env: merged("env"), testEnv: merged("testEnv") },
    checkout: merged("checkout"),
    steps: [
      ...new Map(steps.map((step) => [JSON.stringify({ ...step, name: "" }), step])).values(),
    ],
  };
  const notes = sources.map((ci, index) => {
    const { job, step } = ci;
    const isBypassed = parts.some(
      (part) => part.ci === ci && part.command !== ci.command && !runsDirectly(part),
    );
    const wrapper = `anything that the step "${titleOf(step)}" does besides running the tests`;
    const leftOut = [...(copies[index]?.leftOut ?? []), ...(isBypassed ? [wrapper] : [])];
    const source = `The \`run\` job has the set-up of the job "${job.id}" in ${job.file}`;
    return bulleted(source + (leftOut.length > 0 ? ", except for:" : "."), leftOut);
  });
  return { setup, notes: [...new Set(notes)] };
}

/** An install goes after the toolchain's set-up, and before any copied script that uses it. */
function installIndex(steps: WorkflowStep[], copied: WorkflowStep[], { toolchain }: Part): number {
  const setUp = steps.findLastIndex(({ uses }) => uses && toolchain?.setUpBy?.test(uses));
  const user = steps.findIndex(
    (step, index) =>
      index > setUp &&
      copied.includes(step) &&
      toolchainsIn(step.run ?? "").some((one) => one === toolchain),
  );
  return user < 0 ? steps.length : user;
}

/** The usual steps of a part's toolchain, less those that its CI job makes unnecessary. */
function stepsLacking(part: Part, copied: WorkflowStep[], suite: string | null): WorkflowStep[] {
  const { toolchain, project } = part;
  if (!toolchain) return [];
  const setsUp = copied.filter((step) => toolchain.setUpBy?.test(textOf(step)));
  const hasAction = setsUp.some(({ uses }) => uses);
  const isInstalled = runsDirectly(part) && setsUp.length > 0;
  return usualSteps(toolchain, project, suite ?? "").filter(({ uses }) =>
    uses ? !hasAction : !isInstalled,
  );
}

function usualSteps(toolchain: Toolchain, project: ProjectFiles, suite: string): WorkflowStep[] {
  return toolchain
    .setupSteps(project, suite)
    .map((step) =>
      "action" in step
        ? { uses: `${step.action.name}@${step.action.commit}`, with: step.inputs }
        : shell(step.commands, step.folder),
    );
}
