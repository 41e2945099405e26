import type { Draft } from "../fs/pending-changes.ts";
import { findRepo } from "../git/repo.ts";
import { COPY, type Host, type HostName, hostOf } from "./hosts.ts";
import { setIgnores } from "./ignores.ts";
import { openSite, rewrite, rewriteSettings, type Site } from "./installation.ts";
import { instructionsFor, MARKS } from "./instructions.ts";
import { withBlock, withoutBlock } from "./marked-block.ts";
import { type Files, ownCopy, ownSkills } from "./package.ts";
import { writeReceipt } from "./receipt.ts";
import { entriesOf, withHooks, withoutHooks } from "./settings.ts";
import { addSkills, removeSkills } from "./skills.ts";

const COPIED = /^(sp\.cjs|hook\.cjs|LICENSES\.txt|\.gitattributes|(lib|skills)\/.+)$/;

/** Changes that have been worked out in full, with nothing written yet. */
export interface Change {
  notes: string[];
  paths: string[];
  save: () => void;
}

/** Installs or updates a host's skills, hooks and instructions. */
export function install(root: string, name: HostName): Change {
  const site = openSite(root);
  const { draft, receipt } = site;
  const { skills, hooks, instructions } = hostOf(name);
  receipt.hosts = [...new Set([...receipt.hosts, name])];
  const notes = skills ? addSkills(draft, draft.locate(skills), ownSkills(), receipt.skills) : [];
  if (hooks) {
    setCopy(draft, ownCopy());
    const entries = entriesOf(name, hooks, findRepo(root)?.prefix ?? "");
    rewriteSettings(site, hooks.file, (text, made) => withHooks(text, hooks, entries, made));
  }
  if (instructions) setInstructions(site, instructions);
  setIgnores(site);
  receipt.created.push(...draft.newFolders().filter((folder) => !isWhollyOurs(site, folder)));
  writeReceipt(draft, receipt);
  return {
    notes,
    paths: draft.paths,
    save: () => draft.save((folder) => isWhollyOurs(site, folder)),
  };
}

/** Takes out what `install` put in, but for what another host still uses and what the user has edited. */
export function uninstall(root: string, name: HostName): Change {
  const site = openSite(root);
  const { draft, receipt } = site;
  const { skills, hooks, instructions } = hostOf(name);
  const before = { draft, receipt: structuredClone(receipt) };
  receipt.hosts = receipt.hosts.filter((other) => other !== name);
  const unused = skills && usersOf(site, "skills", skills).length === 0;
  const notes = unused ? removeSkills(draft, draft.locate(skills), receipt.skills) : [];
  if (hooks) {
    rewriteSettings(site, hooks.file, (text, made) => {
      const left = withoutHooks(text, hooks, made);
      made.clear();
      return left;
    });
    if (!receipt.hosts.some((other) => hostOf(other).hooks)) setCopy(draft, new Map());
  }
  if (instructions) setInstructions(site, instructions);
  setIgnores(site);
  writeReceipt(draft, receipt);
  const mayGo = (folder: string) =>
    before.receipt.created.includes(folder) || isWhollyOurs(before, folder);
  return { notes, paths: draft.paths, save: () => draft.save(mayGo) };
}

/** The copy and single skills' folders need no record of who made them. */
function isWhollyOurs({ draft, receipt }: Site, folder: string): boolean {
  const homes = receipt.hosts
    .flatMap((name) => hostOf(name).skills ?? [])
    .map((skills) => draft.locate(skills));
  return (
    `${folder}/`.startsWith(`${draft.locate(COPY)}/`) ||
    homes.some((home) => folder.startsWith(`${home}/`))
  );
}

/** The installed hosts for which `part` is this same file or folder. */
function usersOf({ draft, receipt }: Site, part: "skills" | "instructions", path: string): Host[] {
  return receipt.hosts
    .map(hostOf)
    .filter((host) => host[part] && draft.locate(host[part]) === draft.locate(path));
}

function setCopy(draft: Draft, files: Files): void {
  for (const [name, text] of files) draft.write(`${COPY}/${name}`, text);
  for (const path of draft.list(COPY)) {
    const name = path.slice(COPY.length + 1);
    if (!files.has(name) && COPIED.test(name)) draft.write(path, null);
  }
}

function setInstructions(site: Site, file: string): void {
  const readers = usersOf(site, "instructions", file);
  rewrite(site, file, (text) =>
    readers.length > 0
      ? withBlock(text, MARKS, instructionsFor(readers), file)
      : withoutBlock(text, MARKS, file),
  );
}
