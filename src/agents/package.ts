import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { BUNDLE, bundleFiles } from "../fs/bundle.ts";
import { filesIn } from "../fs/pending-changes.ts";

/** The text of each file, by its path relative to a folder. */
export type FileTexts = Map<string, string>;

export const ENTRIES = ["sp.cjs", "hook.cjs"];

/** This sp's skills. They are beside dist/ in the package, and inside a project's copy. */
export function ownSkills(): FileTexts {
  const folder = [BUNDLE, dirname(BUNDLE)]
    .map((home) => join(home, "skills"))
    .find((path) => existsSync(path));
  if (!folder)
    throw new Refusal(
      "bundle-incomplete",
      `there is no skills folder beside ${BUNDLE}`,
      "use a complete clone or package of sp",
    );
  const names = filesIn(folder).filter((name) => name.endsWith(".md"));
  return new Map(
    names.map((name) => [name, readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n")]),
  );
}

/** The files of a project's copy of sp. It includes the skills, so it can set up another host. */
export function ownCopy(): FileTexts {
  return new Map([
    ...bundleFiles(ENTRIES),
    ...[...ownSkills()].map(([name, text]) => [`skills/${name}`, text] as const),
    [".gitattributes", "* linguist-generated -diff -text\n"],
  ]);
}
