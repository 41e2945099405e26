import { initAgent, removeAgent, updateAgents } from "../../agents/init.ts";
import { Refusal, UsageError } from "../../errors.ts";
import { eslintAdvice, hideFromBiome } from "../../fs/formatters.ts";
import { COPY } from "../../fs/layout.ts";
import { PendingChanges } from "../../fs/pending-changes.ts";
import { findRoot, requireRoot } from "../../fs/root.ts";
import { initGithub, updateGithub } from "../../github/init.ts";
import { surveyProject } from "../../github/survey.ts";
import type { AfterSave } from "../../model/setup.ts";
import { initRoborev } from "../../roborev/init.ts";
import { bulleted } from "../../text.ts";
import { initProject } from "../../workspace/init.ts";
import type { Flags, Run } from "../call.ts";
import { say, warn } from "../output.ts";

const NEXT_STEPS = [
  "`sp init --agent <host>` sets up a coding agent's skills and hooks.",
  "`sp init --github` adds the pull request check.",
  '`sp quick "<what>"` starts a small task.',
];

export const run: Run = async ({ cwd, flags }) => {
  if (flags.remove && !flags.agent) {
    throw new UsageError("missing-flag", "--remove needs a host", "add `--agent <host>`");
  }
  if (flags.action && !flags.github) {
    throw new UsageError("missing-flag", "--action only applies to workflows", "add `--github`");
  }
  const isAdding = flags.agent !== undefined || flags.github || flags.roborev;
  const root = flags.remove ? requireRoot(cwd) : (isAdding && findRoot(cwd)) || cwd;
  for (const afterSave of planAndSave(new PendingChanges(root), flags)) afterSave({ say, warn });
  if (!isAdding) say(bulleted("Next:", NEXT_STEPS));
  return 0;
};

function planAndSave(changes: PendingChanges, flags: Flags): AfterSave[] {
  const { remove, github, action, agent, roborev } = flags;
  try {
    const parts: AfterSave[] = [];
    if (remove && agent !== undefined) parts.push(removeAgent(changes, agent));
    else {
      const survey = surveyProject(changes.root);
      parts.push(initProject(changes, survey, flags));
      if (roborev) parts.push(initRoborev(changes));
      // The hooks and the Action share one copy of sp, so what is set up is updated together.
      parts.push(github ? initGithub(changes, survey, action) : updateGithub(changes, survey));
      if (agent !== undefined) parts.push(initAgent(changes, agent));
      parts.push(updateAgents(changes));
      const hasCopy = changes.paths.some((path) => path.startsWith(`${COPY}/`));
      const notes = [hideFromBiome(changes), hasCopy && eslintAdvice(changes.root)];
      for (const note of notes) if (note) parts.push((output) => output.say(note));
    }
    changes.save();
    return parts;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    error.message += "\nNo file was changed.";
    throw error;
  }
}
