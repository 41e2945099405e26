import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { bundleFiles } from "../fs/bundle.ts";
import { peekText } from "../fs/read.ts";
import { fault, faultFrom, ok, type Result, warning } from "../model/check.ts";
import { listOf } from "../text.ts";
import { COPY, HOOK_SCRIPT, HOST_NAMES, type HostName, hostOf } from "./hosts.ts";
import { install } from "./install.ts";
import { openSite } from "./installation.ts";
import { member, readTree } from "./jsonc.ts";
import { ENTRIES } from "./package.ts";
import { RECEIPT } from "./receipt.ts";

export function checkHosts(root: string): Result[] {
  const { hosts } = openSite(root).receipt;
  const installed = HOST_NAMES.filter(
    (name) => hosts.includes(name) || settingsOf(root, name).includes(HOOK_SCRIPT),
  );
  if (installed.length > 0) return installed.map((name) => checkHost(root, name));
  return [
    warning(
      "no agent is set up in this project",
      "run `sp init --agent <host>`, unless you use the Claude Code plugin",
    ),
  ];
}

function settingsOf(root: string, name: HostName): string {
  const { hooks } = hostOf(name);
  return (hooks && peekText(join(root, hooks.file))) ?? "";
}

/** A host is in order when installing it again would change nothing. */
function checkHost(root: string, name: HostName): Result {
  const { title, hooks } = hostOf(name);
  const again = `run \`sp init --agent ${name}\``;
  if (hooks && !hasWholeCopy(root))
    return fault(`${title}: files of ${COPY} are missing, so its hooks cannot run`, again);
  try {
    const { paths } = install(root, name);
    const stale = new Set(paths.map((path) => (path.startsWith(`${COPY}/`) ? COPY : path)));
    if (stale.size > 1) stale.delete(RECEIPT);
    if (stale.size > 0)
      return warning(`${title}: missing, or not from this sp: ${listOf([...stale])}`, again);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return faultFrom(`${title}: ${error.message}`, again);
  }
  if (
    hooks &&
    member(readTree(settingsOf(root, name), hooks.file), "disableAllHooks")?.value === true
  )
    return warning(
      `${title}: ${hooks.file} turns every hook off`,
      'remove "disableAllHooks" from it',
    );
  return ok(`${title}: set up${hooks ? `, with hooks in ${hooks.file}` : ""}`);
}

function hasWholeCopy(root: string): boolean {
  try {
    return bundleFiles(ENTRIES, join(root, COPY)).size > 0;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
