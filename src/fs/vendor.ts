// The copy of sp that is committed to a project, for the Action and for agents' hooks.

import { existsSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { Refusal } from "../errors.ts";
import { ownCopy } from "./bundle.ts";
import { HOME, WORKFLOWS } from "./layout.ts";
import type { PendingChanges } from "./pending-changes.ts";
import { peekText } from "./read.ts";
import { findWorktree } from "./root.ts";

/** How every script that any version of sp has copied into a project begins. */
const COPIED_SCRIPT =
  /^\/\* eslint-disable \*\/\s+\/\/ @ts-nocheck\s+\/\/ biome-ignore-all lint: gen/;
/** The other files of a 0.1.0 copy. */
const OLD_FILES = [".gitattributes", ".gitignore", "dist/LICENSES.txt"];

type LeftOverTest = (text: string) => boolean;

/**
 * Writes a copy of sp into a folder directly below `.superpowers`. A null text deletes that file.
 * Other files there are the user's and are kept, unless they are left over from an older copy:
 * scripts are known by their first lines, and `isLeftOver` can recognise more.
 */
export function writeCopy(
  changes: PendingChanges,
  folder: string,
  files: Map<string, string | null>,
  isLeftOver: LeftOverTest = () => false,
): void {
  const realFolder = posix.join(changes.locate(HOME), posix.basename(folder));
  for (const [name, text] of [...OLD_FILES.map((old) => [old, null] as const), ...files]) {
    const [path, target] = [`${folder}/${name}`, changes.locate(`${folder}/${name}`)];
    // Even a link that stays in the project would have one of the user's files overwritten.
    if (target !== `${realFolder}/${name}`) {
      throw new Refusal(
        "link-in-copy",
        `${path} leads through a link to ${target}, and sp would overwrite that`,
        "remove the link",
      );
    }
    changes.write(path, text);
  }
  for (const path of changes.list(folder)) {
    if (files.has(path.slice(folder.length + 1))) continue;
    const text = peekText(join(changes.root, path)) ?? "";
    if (COPIED_SCRIPT.test(text) || isLeftOver(text)) changes.write(path, null);
  }
  changes.removeEmptyFolders((candidate) => `${candidate}/`.startsWith(`${realFolder}/`));
}

export function removeCopy(
  changes: PendingChanges,
  folder: string,
  isLeftOver?: LeftOverTest,
): void {
  if (!existsSync(join(changes.root, folder))) return;
  writeCopy(
    changes,
    folder,
    new Map([...ownCopy().keys()].map((name) => [name, null])),
    isLeftOver,
  );
}

/** The workflows that will name this folder of the project, once the changes are saved. */
export function workflowsUsing(changes: PendingChanges, folder: string): string[] {
  const top = findWorktree(changes.root) ?? changes.root;
  const between = (from: string, to: string) => relative(from, to).replaceAll("\\", "/");
  const workflows = posix.join(between(changes.root, top), WORKFLOWS);
  const named = posix.join(between(top, changes.root), folder);
  const pending = changes.paths.filter((path) => path.startsWith(`${workflows}/`));
  return [...new Set([...changes.list(workflows), ...pending])].filter((path) => {
    const text = pending.includes(path) ? changes.read(path) : peekText(join(changes.root, path));
    // The path is where an Action is loaded from, and not the end of another project's path.
    return text
      ?.split(named)
      .slice(0, -1)
      .some((before) => /(?:\.\/|: ['"]?)$/.test(before));
  });
}
