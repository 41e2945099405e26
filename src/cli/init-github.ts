import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../config/parse.ts";
import { UsageError } from "../errors.ts";
import { localFolder, readText } from "../fs/files.ts";
import { CONFIG, HOME, LOCAL } from "../fs/layout.ts";
import { ignoreRule } from "../git/refs.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { toolchainSteps } from "../github/toolchain.ts";
import { VENDORED, vendorAction } from "../github/vendor.ts";
import { workflowsFor } from "../github/workflows.ts";
import type { Flags } from "./call.ts";
import { say, warn } from "./output.ts";

const WORKFLOWS = ".github/workflows";
const ACTION = /^[\w.-]+\/[\w.-]+(\/[\w./-]+)?@\w[\w./+-]*$/;

/** Called once the config is written. */
export async function initGithub(root: string, flags: Flags): Promise<void> {
  if (flags.action !== undefined && !ACTION.test(flags.action)) {
    throw new UsageError(`--action takes owner/repo@ref, not "${flags.action}"`);
  }
  const repo = openRepo(root);
  const config = parseConfig(readText(join(root, CONFIG)) ?? "");
  const toolchain = toolchainSteps(repo, config.testCommand);
  const roborev = config.roborev.enabled && config.roborev.ci === "live";
  const { action } = flags;
  const { check, files } = workflowsFor({ prefix: repo.prefix, action, toolchain, roborev });
  if (action === undefined) copyAction(root, repo);
  for (const [name, text] of Object.entries(files)) writeWorkflow(root, repo, name, text);

  const owned = [
    ".github/",
    `${repo.prefix}${CONFIG}`,
    ...(action ? [] : [`${repo.prefix}${VENDORED}/`]),
  ];
  const steps = [
    toolchain.length === 0 &&
      "Add the steps that install your toolchain and dependencies to the `run` job; none was recognised.",
    action &&
      !/@[0-9a-f]{40}$/.test(action) &&
      "Pin the Action to a full commit id, since a tag or branch can be moved.",
    roborev &&
      "Set the variables ROBOREV_URL and ROBOREV_KEY_ID, and the secret ROBOREV_KEY, for roborev's remote reader.",
    `Commit .github and ${repo.prefix}${HOME}, and merge them.`,
    `In the base branch's ruleset or protection, require the check "${check}", and review by code owners.`,
    [
      "A pull request can edit its own workflow, so add these lines to .github/CODEOWNERS:",
      ...owned.map((path) => `     /${path.replaceAll(" ", "\\ ")} @<owner>`),
    ].join("\n"),
  ].filter(Boolean);
  say(["Left to do:", ...steps.map((step, index) => `${index + 1}. ${step}`)].join("\n"));
}

function copyAction(root: string, repo: Repo): void {
  vendorAction(root);
  say(`Copied the Action to ${VENDORED}; run this again to update it.`);
  const ignores = join(root, HOME, ".gitignore");
  const isIgnored = () => ignoreRule(repo, `${VENDORED}/action.yml`);
  if (isIgnored() && !readText(ignores)?.includes("!action/")) appendLine(ignores, "!action/");
  if (isIgnored())
    warn(
      `git ignores ${VENDORED} (${isIgnored()}), and the workflow needs it committed; remove that rule`,
    );
  // Prettier has no comment that turns it off for a file.
  const prettier = join(root, ".prettierignore");
  const usesPrettier =
    existsSync(prettier) || readText(join(root, "package.json"))?.includes('"prettier"');
  if (usesPrettier && !/^\/?\.superpowers\/?$/m.test(readText(prettier) ?? "")) {
    appendLine(prettier, `${HOME}/`);
    say(`Added ${HOME}/ to .prettierignore.`);
  }
}

function appendLine(file: string, line: string): void {
  appendFileSync(file, `${/[^\n]$/.test(readText(file) ?? "") ? "\n" : ""}${line}\n`);
}

/** The first line holds a hash of the rest, by which a later run knows whether anyone has edited it. */
function stamped(body: string): string {
  const hash = createHash("sha256").update(body).digest("hex").slice(0, 12);
  return `# Written by \`sp init --github\` (${hash}), which leaves it alone once you edit it.\n${body}`;
}

function writeWorkflow(root: string, { top }: Repo, name: string, body: string): void {
  const path = `${WORKFLOWS}/${name}`;
  const [fresh, existing] = [stamped(body), readText(join(top, path))?.replaceAll("\r\n", "\n")];
  if (existing === fresh) {
    say(`Kept ${path}.`);
  } else if (
    existing === undefined ||
    existing === stamped(existing.slice(existing.indexOf("\n") + 1))
  ) {
    mkdirSync(join(top, WORKFLOWS), { recursive: true });
    writeFileSync(join(top, path), fresh);
    say(`${existing === undefined ? "Wrote" : "Updated"} ${path}.`);
  } else {
    writeFileSync(join(localFolder(root), name), fresh);
    warn(
      `${path} has been edited, so it stays as it is; compare it with ${LOCAL}/${name}, or delete it and run this again`,
    );
  }
}
