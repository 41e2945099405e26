// Copies of sp that are committed to a project: one for the Action, and one for agents' hooks.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { Refusal } from "../errors.ts";
import { HOME } from "./layout.ts";
import type { PendingChanges } from "./pending-changes.ts";
import { peekText } from "./read.ts";

export const PRETTIER_IGNORE = ".prettierignore";

/** How every script that any version of sp has copied into a project begins. */
const COPIED_SCRIPT =
  /^\/\* eslint-disable \*\/\s+\/\/ @ts-nocheck\s+\/\/ biome-ignore-all lint: gen/;

/**
 * Writes a copy of sp into a folder directly below `.superpowers`. A null text deletes that file.
 * Other files there are the user's and are kept, unless they are left over from an older copy:
 * scripts are known by their first lines, and `isLeftOver` can recognise more.
 */
export function replaceCopy(
  changes: PendingChanges,
  folder: string,
  files: Map<string, string | null>,
  isLeftOver: (text: string) => boolean = () => false,
): void {
  const realFolder = posix.join(changes.locate(HOME), posix.basename(folder));
  for (const [name, text] of files) {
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

/** Prettier has no comment that turns it off for a whole file, so a copy needs an ignore rule. */
export function usesPrettier(root: string): boolean {
  if (existsSync(join(root, PRETTIER_IGNORE))) return true;
  return peekText(join(root, "package.json"))?.includes('"prettier"') ?? false;
}
