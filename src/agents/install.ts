import { ownCopy, ownSkills } from "../fs/bundle.ts";
import { COPY } from "../fs/layout.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import { removeCopy, workflowsUsing, writeCopy } from "../fs/vendor.ts";
import { findRepo } from "../git/repo.ts";
import { type Host, type HostName, hostOf } from "./hosts.ts";
import { updateIgnoreFiles } from "./ignores.ts";
import { editBlock, editSettings, type Installation, openInstallation } from "./installation.ts";
import { INSTRUCTION_MARKERS, instructionsFor } from "./instructions.ts";
import { writeReceipt } from "./receipt.ts";
import { entriesOf, withHooks, withoutHooks } from "./settings.ts";
import { addSkills, hashOf, removeSkills } from "./skills.ts";

/** Installs or updates a host's skills, hooks and instructions, and returns notes for the user. */
export function install(changes: PendingChanges, name: HostName): string[] {
  const installation = openInstallation(changes);
  const { receipt } = installation;
  const { skills, hooks, instructions } = hostOf(name);
  const createdByOthers = changes.newFolders();
  receipt.hosts = [...new Set([...receipt.hosts, name])];
  const isOurs = ownFolderTest(installation);
  if (hooks) {
    writeCopy(changes, COPY, ownCopy(), oldSkillTest(installation));
    const entries = entriesOf(name, hooks, findRepo(changes.root)?.prefix ?? "");
    editSettings(installation, hooks.file, (text, added) => withHooks(text, hooks, entries, added));
  }
  const notes = skills
    ? addSkills(changes, changes.locate(skills), ownSkills(), receipt.skills)
    : [];
  if (instructions) updateInstructions(installation, instructions);
  updateIgnoreFiles(installation);
  const created = changes.newFolders().filter((folder) => !createdByOthers.includes(folder));
  receipt.created.push(...created.filter((folder) => !isOurs(folder)));
  writeReceipt(changes, receipt);
  changes.removeEmptyFolders(isOurs);
  return notes;
}

/** Undoes `install`, except for what another host still uses and what the user has edited. */
export function uninstall(changes: PendingChanges, name: HostName): string[] {
  const installation = openInstallation(changes);
  const { receipt } = installation;
  const { skills, hooks, instructions } = hostOf(name);
  const created = new Set(receipt.created);
  changes.removeEmptyFolders((folder) => created.has(folder));
  changes.removeEmptyFolders(ownFolderTest(installation));
  receipt.hosts = receipt.hosts.filter((other) => other !== name);
  if (hooks) {
    editSettings(installation, hooks.file, (text, added) => {
      const rest = withoutHooks(text, hooks, added);
      added.clear();
      return rest;
    });
    const isUsed =
      receipt.hosts.some((other) => hostOf(other).hooks) ||
      workflowsUsing(changes, COPY).length > 0;
    if (!isUsed) removeCopy(changes, COPY, oldSkillTest(installation));
  }
  const areSkillsUnused = skills && hostsUsing(installation, "skills", skills).length === 0;
  const notes = areSkillsUnused
    ? removeSkills(changes, changes.locate(skills), receipt.skills)
    : [];
  if (instructions) updateInstructions(installation, instructions);
  updateIgnoreFiles(installation);
  writeReceipt(changes, receipt);
  return notes;
}

/** Recognises the copy's and each skill's folders, which are sp's without being in the receipt. */
function ownFolderTest({ changes, receipt }: Installation): (folder: string) => boolean {
  const copy = changes.locate(COPY);
  const skillFolders = receipt.hosts
    .flatMap((name) => hostOf(name).skills ?? [])
    .map((skills) => changes.locate(skills));
  return (folder) =>
    folder === copy || [copy, ...skillFolders].some((parent) => folder.startsWith(`${parent}/`));
}

/** The installed hosts whose skills or instructions are at this path, perhaps through a link. */
function hostsUsing(
  { changes, receipt }: Installation,
  part: "skills" | "instructions",
  path: string,
): Host[] {
  return receipt.hosts
    .map(hostOf)
    .filter((host) => host[part] && changes.locate(host[part]) === changes.locate(path));
}

/** Call this before the skills are updated: their hashes identify those left by an older copy. */
function oldSkillTest({ receipt }: Installation): (text: string) => boolean {
  const installedSkills = new Set(Object.values(receipt.skills));
  return (text) => installedSkills.has(hashOf(text));
}

function updateInstructions(installation: Installation, file: string): void {
  const readers = hostsUsing(installation, "instructions", file);
  const body = readers.length > 0 ? instructionsFor(readers) : "";
  editBlock(installation, file, INSTRUCTION_MARKERS, body);
}
