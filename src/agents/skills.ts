import { createHash } from "node:crypto";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import type { Draft } from "../fs/pending-changes.ts";
import type { Files } from "./package.ts";
import type { Receipt } from "./receipt.ts";

type Hashes = Receipt["skills"];

/** Blind to line ends, which git may convert. */
function hashOf(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex").slice(0, 16);
}

/** Writes the skills into a folder, around the user's own, and returns what the user should know. */
export function addSkills(draft: Draft, folder: string, skills: Files, hashes: Hashes): string[] {
  const notes: string[] = [];
  const wanted: Files = new Map();
  for (const name of new Set([...skills.keys()].map((path) => path.replace(/\/.*/, "")))) {
    const choices = [name, `sp-${name}`].map((choice) => ({
      choice,
      files: renamed(skills, name, choice, folder),
    }));
    const chosen =
      choices.find(({ choice }) => `${folder}/${choice}/SKILL.md` in hashes) ??
      choices.find(({ choice, files }) => isFree(draft, `${folder}/${choice}`, files));
    if (!chosen)
      throw new Refusal(`${folder} already has both ${name} and sp-${name}; rename one of them`);
    if (chosen.choice !== name)
      notes.push(`${folder}/${name} is not sp's, so sp's is called ${chosen.choice}.`);
    for (const [path, text] of chosen.files) wanted.set(path, text);
  }
  for (const [path, text] of wanted) {
    const present = draft.read(path);
    const hash = present === undefined ? undefined : hashOf(present);
    if (hash !== undefined && hash !== hashes[path] && hash !== hashOf(text)) {
      notes.push(`Kept your version of ${path}; delete it and run this again to get sp's.`);
      continue;
    }
    if (hash !== hashOf(text)) draft.write(path, text);
    hashes[path] = hashOf(text);
  }
  return [...notes, ...removeSkills(draft, folder, hashes, wanted)];
}

/** Deletes what sp wrote in a folder and nobody has edited, but for the files in `keep`. */
export function removeSkills(
  draft: Draft,
  folder: string,
  hashes: Hashes,
  keep: Files = new Map(),
): string[] {
  const notes: string[] = [];
  for (const [path, hash] of Object.entries(hashes)) {
    if (!path.startsWith(`${folder}/`) || keep.has(path)) continue;
    const present = draft.locate(path) === path ? draft.read(path) : undefined;
    if (present !== undefined && hashOf(present) === hash) draft.write(path, null);
    else if (present !== undefined) notes.push(`Kept ${path}, which has been edited.`);
    delete hashes[path];
  }
  return notes;
}

function renamed(skills: Files, name: string, choice: string, folder: string): Files {
  const own = [...skills].filter(([path]) => path.startsWith(`${name}/`));
  return new Map(
    own.map(([path, text]) => [
      `${folder}/${choice}${path.slice(name.length)}`,
      text.replace(`---\nname: ${name}\n`, `---\nname: ${choice}\n`),
    ]),
  );
}

/** Whether a skill's folder is absent, empty, or already holds this very skill. */
function isFree(draft: Draft, folder: string, files: Files): boolean {
  const stat = lstatSync(join(draft.root, folder), { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return !stat;
  const main = `${folder}/SKILL.md`;
  if (!draft.list(folder).includes(main)) return readdirSync(join(draft.root, folder)).length === 0;
  return hashOf(draft.read(main) ?? "") === hashOf(files.get(main) ?? "");
}
