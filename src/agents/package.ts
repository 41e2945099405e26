import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { BUNDLE, bundleFiles } from "../fs/bundle.ts";
import { filesIn } from "../fs/pending-changes.ts";

/** Texts by their paths from a folder. */
export type Files = Map<string, string>;

export const ENTRIES = ["sp.cjs", "hook.cjs"];

/** The package has them beside dist/, and a project's copy has them inside it. */
export function ownSkills(): Files {
  const folder = [BUNDLE, dirname(BUNDLE)]
    .map((home) => join(home, "skills"))
    .find((path) => existsSync(path));
  if (!folder)
    throw new Refusal(
      `there is no skills folder beside ${BUNDLE}; use a whole clone or package of sp`,
    );
  const names = filesIn(folder).filter((name) => name.endsWith(".md"));
  return new Map(
    names.map((name) => [name, readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n")]),
  );
}

/** All that a project's copy of this sp holds. With the skills in it, the copy can set up another host. */
export function ownCopy(): Files {
  return new Map([
    ...bundleFiles(ENTRIES),
    ...[...ownSkills()].map(([name, text]) => [`skills/${name}`, text] as const),
    [".gitattributes", "* linguist-generated -diff -text\n"],
  ]);
}
