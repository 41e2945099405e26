import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import type { FileTexts } from "../fs/bundle.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import type { Receipt } from "./receipt.ts";

type SkillHashes = Receipt["skills"];

/** Ignores line endings, which git may convert. */
export function hashOf(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex").slice(0, 16);
}

/** Writes the skills into a folder without replacing the user's own. Returns notes for the user. */
export function addSkills(
  changes: PendingChanges,
  folder: string,
  skills: FileTexts,
  hashes: SkillHashes,
): string[] {
  const notes: string[] = [];
  const wanted: FileTexts = new Map();
  for (const name of new Set([...skills.keys()].map((path) => path.replace(/\/.*/, "")))) {
    const choices = [name, `sp-${name}`].map((choice) => ({
      choice,
      files: filesOfSkill(skills, name, choice, folder),
    }));
    const chosen =
      choices.find(({ choice }) => `${folder}/${choice}/SKILL.md` in hashes) ??
      choices.find(({ choice, files }) => isFree(changes, `${folder}/${choice}`, files));
    if (!chosen)
      throw new Refusal(
        "skill-name-taken",
        `${folder} already has both ${name} and sp-${name}`,
        "rename one of them",
      );
    if (chosen.choice !== name)
      notes.push(`${folder}/${name} is your own skill, so sp's is called ${chosen.choice}.`);
    for (const [path, text] of chosen.files) wanted.set(path, text);
  }
  for (const [path, text] of wanted) {
    const present = changes.read(path);
    const hash = present === undefined ? undefined : hashOf(present);
    if (hash !== undefined && hash !== hashes[path] && hash !== hashOf(text)) {
      notes.push(`Kept your version of ${path}; delete it and run this again to get sp's.`);
      continue;
    }
    if (hash !== hashOf(text)) changes.write(path, text);
    hashes[path] = hashOf(text);
  }
  return [...notes, ...removeSkills(changes, folder, hashes, wanted)];
}

/** Deletes the unedited files that sp wrote in a folder, except those in `keep`. */
export function removeSkills(
  changes: PendingChanges,
  folder: string,
  hashes: SkillHashes,
  keep: FileTexts = new Map(),
): string[] {
  const notes: string[] = [];
  for (const [path, hash] of Object.entries(hashes)) {
    if (!path.startsWith(`${folder}/`) || keep.has(path)) continue;
    const present = changes.locate(path) === path ? changes.read(path) : undefined;
    if (present !== undefined && hashOf(present) === hash) changes.write(path, null);
    else if (present !== undefined) notes.push(`Kept ${path}, which has been edited.`);
    delete hashes[path];
  }
  return notes;
}

function filesOfSkill(skills: FileTexts, name: string, choice: string, folder: string): FileTexts {
  const own = [...skills].filter(([path]) => path.startsWith(`${name}/`));
  return new Map(
    own.map(([path, text]) => [
      `${folder}/${choice}${path.slice(name.length)}`,
      text.replace(`---\nname: ${name}\n`, `---\nname: ${choice}\n`),
    ]),
  );
}

/** Whether a skill's folder is absent, empty, or already contains this very skill. */
function isFree(changes: PendingChanges, folder: string, files: FileTexts): boolean {
  const path = join(changes.root, folder);
  // If a file is in the way of the parent folder, saving refuses with a better message.
  if (!existsSync(`${dirname(path)}/`)) return true;
  const stat = lstatSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return !stat;
  const main = `${folder}/SKILL.md`;
  if (!changes.list(folder).includes(main)) return readdirSync(path).length === 0;
  return hashOf(changes.read(main) ?? "") === hashOf(files.get(main) ?? "");
}
