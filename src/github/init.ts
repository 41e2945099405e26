import { createHash } from "node:crypto";
import { parseConfig } from "../config/parse.ts";
import { UsageError } from "../errors.ts";
import { CONFIG, COPY, HOME, LOCAL, WORKFLOWS } from "../fs/layout.ts";
import { replaceLocalFile } from "../fs/local.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import { workflowsUsing } from "../fs/vendor.ts";
import { findRepo, openRepo, type Repo } from "../git/repo.ts";
import type { AfterSave } from "../model/setup.ts";
import { parseSettings, SETTINGS_FILE } from "../roborev/settings.ts";
import { listOf } from "../text.ts";
import { missingToolchains } from "./checks.ts";
import { reviewAgent } from "./review-steps.ts";
import type { Survey } from "./survey.ts";
import { jobSetup } from "./toolchain.ts";
import { OLD_COPY, vendorAction } from "./vendor.ts";
import { type WorkflowOptions, workflowsFor } from "./workflows.ts";

const ACTION_REFERENCE = /^[\w.-]+\/[\w.-]+(\/[\w./-]+)?@\w[\w./+-]*$/;

/** Plans the workflows, and a copy of the Action unless `action` names a repository that has it. */
export function initGithub(
  changes: PendingChanges,
  survey: Survey,
  action: string | undefined,
): AfterSave {
  if (action !== undefined && !ACTION_REFERENCE.test(action)) {
    throw new UsageError(
      "invalid-action",
      `"${action}" does not name an action`,
      "give --action a value of the form owner/repo@ref",
    );
  }
  const repo = openRepo(changes.root);
  const { files, advice } = planWorkflows(changes, repo, survey, action);
  const parts = files.map(([name, body]) => writeWorkflow(changes, repo, name, body));
  if (action === undefined) parts.push(vendorAction(changes, repo));
  return (output) => {
    for (const afterSave of parts) afterSave(output);
    for (const text of advice) output.say(text);
  };
}

/** Plans an update of the copy of the Action, if a workflow uses it, and of unedited workflows. */
export function updateGithub(changes: PendingChanges, survey: Survey): AfterSave {
  const repo = findRepo(changes.root);
  const users = [COPY, OLD_COPY].flatMap((copy) => workflowsUsing(changes, copy));
  if (!repo || users.length === 0) return () => {};
  const parts = planWorkflows(changes, repo, survey, undefined).files.flatMap(([name, body]) => {
    const path = users.find((user) => user.endsWith(`/${name}`));
    const text = path && readWorkflow(changes, path);
    const isStale = text && isUnedited(text) && text !== withStamp(body);
    return isStale ? writeWorkflow(changes, repo, name, body) : [];
  });
  parts.push(vendorAction(changes, repo));
  return (output) => {
    for (const afterSave of parts) afterSave(output);
  };
}

function planWorkflows(
  changes: PendingChanges,
  repo: Repo,
  survey: Survey,
  action: string | undefined,
): { files: [name: string, body: string][]; advice: string[] } {
  const config = parseConfig(changes.read(CONFIG) ?? "");
  const needsAgent = config.roborev.enabled && config.roborev.ci === "review";
  const settingsFile = repo.prefix.replace(/[^/]+/g, "..") + SETTINGS_FILE;
  const { setup, notes } = jobSetup(survey, config.testCommand);
  const options: WorkflowOptions = {
    prefix: repo.prefix,
    action,
    setup,
    roborev: config.roborev.enabled ? config.roborev.ci : undefined,
    agent: needsAgent ? reviewAgent(parseSettings(changes.read(settingsFile))) : undefined,
  };
  const { check, files } = workflowsFor(options);
  const isUnknown = config.testCommand === null && setup.steps.length === 0;
  const lacking = isUnknown ? "your toolchain" : listOf(missingToolchains(config, setup.steps));
  const steps = manualSteps(options, check, lacking).map((step, index) => `${index + 1}. ${step}`);
  return { files: Object.entries(files), advice: [...notes, ["Left to do:", ...steps].join("\n")] };
}

function manualSteps(options: WorkflowOptions, check: string, lacking: string) {
  const { prefix, action, setup, roborev, agent } = options;
  const needOwner = [".github/", prefix + CONFIG, `${prefix}${COPY}/`];
  const owned = [...needOwner, ...(roborev ? [SETTINGS_FILE] : [])];
  return [
    lacking && `In the \`run\` job, add steps that install ${lacking} and your dependencies.`,
    setup.container !== undefined && "Check that the `run` job's container has git 2.30 or later.",
    action &&
      !/@[0-9a-f]{40}$/.test(action) &&
      "Pin the Action to a full commit id, since a tag or branch can be moved.",
    roborev === "review" &&
      (agent
        ? `Set the secret ${agent.secret} for roborev's agent, ${agent.package}, and pin its ` +
          `version in the \`review\` job. To use another agent, set \`agent\` in ${SETTINGS_FILE}.`
        : "In the `review` job, install roborev's agent before the checkout, and give its key to " +
          "the last step."),
    roborev === "live" &&
      "Set the variables ROBOREV_URL and ROBOREV_KEY_ID and the secret ROBOREV_KEY, so that the " +
        "check can reach roborev's remote reader.",
    `Commit .github and ${prefix}${HOME}, try the steps with \`sp doctor --run\`, and merge them.`,
    `In the base branch's ruleset, require the check "${check}" and a review by code owners.`,
    [
      "A pull request can edit its own workflow, so add these lines to .github/CODEOWNERS:",
      ...owned.map((path) => `     /${path.replaceAll(" ", "\\ ")} @<owner>`),
    ].join("\n"),
  ].filter(Boolean);
}

/**
 * Adds a first line with a hash of the rest, which tells a later run whether anyone has edited the
 * file. Workflows in users' repositories have this very line, so its words must not change.
 */
function withStamp(body: string): string {
  const hash = createHash("sha256").update(body).digest("hex").slice(0, 12);
  const promise = "which leaves it alone once you edit it";
  return `# Written by \`sp init --github\` (${hash}), ${promise}.\n${body}`;
}

const isUnedited = (text: string) => text === withStamp(text.replace(/^.*\n/, ""));

const readWorkflow = (changes: PendingChanges, path: string) =>
  changes.read(path)?.replaceAll("\r\n", "\n");

function writeWorkflow(changes: PendingChanges, repo: Repo, name: string, body: string): AfterSave {
  const path = `${WORKFLOWS}/${name}`;
  const fromProject = repo.prefix.replace(/[^/]+/g, "..") + path;
  const wanted = withStamp(body);
  const existing = readWorkflow(changes, fromProject);
  if (existing === wanted) return ({ say }) => say(`Kept ${path}.`);
  if (existing === undefined || isUnedited(existing)) {
    changes.write(fromProject, wanted);
    return ({ say }) => say(`${existing === undefined ? "Wrote" : "Updated"} ${path}.`);
  }
  return ({ warn }) => {
    replaceLocalFile(changes.root, name, wanted);
    warn(
      `${path} has been edited, so it was not updated; ` +
        `compare it with ${LOCAL}/${name}, or delete it and run this again`,
    );
  };
}
