import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { ownCopy } from "../fs/bundle.ts";
import { member, readTree } from "../fs/jsonc.ts";
import { COPY } from "../fs/layout.ts";
import { PendingChanges } from "../fs/pending-changes.ts";
import { peekText } from "../fs/read.ts";
import { type Check, failure, ok, warning } from "../model/check.ts";
import { listOf } from "../text.ts";
import { HOOK_SCRIPT, HOST_NAMES, type HostName, hostOf } from "./hosts.ts";
import { install } from "./install.ts";
import { RECEIPT, readReceipt } from "./receipt.ts";

const ENTRIES = ["sp.cjs", "hook.cjs"];

/** `sp doctor`'s checks of each host that is set up in the project. */
export function checkHosts(root: string): Check[] {
  const { hosts } = readReceipt(new PendingChanges(root));
  const installed = HOST_NAMES.filter(
    (name) => hosts.includes(name) || settingsOf(root, name).includes(HOOK_SCRIPT),
  );
  if (installed.length === 0) {
    const fix = "run `sp init --agent <host>`, unless you use the Claude Code plugin";
    return [warning("no agent is set up in this project", fix)];
  }
  return installed.map((name) => {
    const check = checkHost(root, name);
    return { ...check, message: `${hostOf(name).title}: ${check.message}` };
  });
}

function settingsOf(root: string, name: HostName): string {
  const { hooks } = hostOf(name);
  return (hooks && peekText(join(root, hooks.file))) ?? "";
}

/** A host is up to date if installing it again would change nothing. */
function checkHost(root: string, name: HostName): Check {
  const { hooks } = hostOf(name);
  const reinstall = `run \`sp init --agent ${name}\``;
  if (hooks && isCopyBroken(root)) {
    return failure(`files are missing from ${COPY}, so the hooks cannot run`, reinstall);
  }
  const changes = new PendingChanges(root);
  try {
    install(changes, name);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return failure(error.problem, error.fix || reinstall);
  }
  const stale = new Set(changes.paths.map((path) => (path.startsWith(`${COPY}/`) ? COPY : path)));
  if (stale.size > 1) stale.delete(RECEIPT);
  if (stale.size > 0) {
    return warning(`missing, or from another version of sp: ${listOf([...stale])}`, reinstall);
  }
  if (!hooks) return ok("set up");
  return member(readTree(settingsOf(root, name), hooks.file), "disableAllHooks")?.value === true
    ? warning(`${hooks.file} turns every hook off`, 'remove "disableAllHooks" from it')
    : ok(`set up, with hooks in ${hooks.file}`);
}

/** Another version of sp has other libraries, so in its copy only the entry files are expected. */
function isCopyBroken(root: string): boolean {
  const files = [...ownCopy()].map(([name, own]) => {
    return { name, own, copied: peekText(join(root, COPY, name)) };
  });
  const isThisVersion = files.every(({ own, copied }) => copied === undefined || copied === own);
  return files.some(({ name, copied }) => !copied && (isThisVersion || ENTRIES.includes(name)));
}
