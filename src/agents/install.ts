import type { PendingChanges } from "../fs/pending-changes.ts";
import { replaceCopy } from "../fs/vendor.ts";
import { findRepo } from "../git/repo.ts";
import { COPY, type Host, type HostName, hostOf } from "./hosts.ts";
import { updateIgnoreFiles } from "./ignores.ts";
import { editBlock, editSettings, type Installation, openInstallation } from "./installation.ts";
import { INSTRUCTION_MARKERS, instructionsFor } from "./instructions.ts";
import { ownCopy, ownSkills } from "./package.ts";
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
    updateCopy(installation, ownCopy());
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
    if (!receipt.hosts.some((other) => hostOf(other).hooks)) {
      updateCopy(installation, new Map([...ownCopy().keys()].map((file) => [file, null])));
    }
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
function updateCopy({ changes, receipt }: Installation, files: Map<string, string | null>): void {
  const installedSkills = new Set(Object.values(receipt.skills));
  replaceCopy(changes, COPY, files, (text) => installedSkills.has(hashOf(text)));
}

function updateInstructions(installation: Installation, file: string): void {
  const readers = hostsUsing(installation, "instructions", file);
  const body = readers.length > 0 ? instructionsFor(readers) : "";
  editBlock(installation, file, INSTRUCTION_MARKERS, body);
}
