// Keeps a project's formatters and linters away from the files that sp puts into it.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { append, member, readTree } from "./jsonc.ts";
import { HOME } from "./layout.ts";
import type { PendingChanges } from "./pending-changes.ts";
import { peekText } from "./read.ts";

export const PRETTIER_IGNORE = ".prettierignore";

/** The text of each file in the project's root that has such a name. */
function settingsNamed(root: string, name: RegExp): string[] {
  return readdirSync(root).flatMap((file) => (name.test(file) && peekText(join(root, file))) || []);
}

/** Prettier and oxfmt have no comment that turns them off for a file. Both read .prettierignore. */
export function readsPrettierIgnore(root: string): boolean {
  return (
    existsSync(join(root, PRETTIER_IGNORE)) ||
    settingsNamed(root, /^\.?(?:prettier|oxfmt)(?:rc|\.config)/).length > 0 ||
    /"(?:prettier|oxfmt)"/.test(peekText(join(root, "package.json")) ?? "")
  );
}

/** Matches the start of the paths that sp writes. Biome would break the front matter of a skill. */
const WRITTEN = /^\.superpowers\/|^\.\w+\/skills\/|^\.[\w/]+\.json$|^\.github\/workflows\/sp/;

/** Adds an override to Biome's settings for the files that are about to be written. */
export function hideFromBiome(changes: PendingChanges): string | undefined {
  const file = ["biome.json", "biome.jsonc"].find((name) => existsSync(join(changes.root, name)));
  const text = (file && changes.read(file)) ?? "";
  const globs = changes.paths
    .flatMap((path) => WRITTEN.exec(path) ?? [])
    .map((start) => start.replace(/\/$/, "/**").replace(/\/sp$/, "/sp*.yml"))
    .filter((glob, index, all) => all.indexOf(glob) === index && !text.includes(`"${glob}"`));
  const settings = file && globs.length > 0 ? readTree(text, file) : undefined;
  if (!file || settings?.type !== "object") return undefined;
  const off = { enabled: false };
  const override = text.includes("schemas/1.")
    ? { include: globs, formatter: off, linter: off }
    : { includes: globs, formatter: off, linter: off, assist: off };
  const overrides = member(settings, "overrides");
  const edited =
    overrides?.type === "array"
      ? append(text, overrides, override)
      : append(text, settings, [override], "overrides");
  // Biome checks its own settings, and wants a list on one line if it fits.
  const width = Number(/"lineWidth":\s*(\d+)/.exec(text)?.[1] ?? 80);
  const joined = edited.replace(/^[ \t]*"includes?": \[\s+[^\]]*\],/gm, (list) => {
    const line = list.replace(/(?<=\[)\s+|\s+(?=\])/g, "").replace(/,\s+/g, ", ");
    return !text.includes(list) && line.replaceAll("\t", "  ").length <= width ? line : list;
  });
  changes.write(file, joined);
  return `Added an override to ${file}, so that Biome skips sp's files.`;
}

/** A parser that needs type information fails before it reads a script's `eslint-disable`. */
export function eslintAdvice(root: string): string | undefined {
  const settings = settingsNamed(root, /^(?:eslint\.config\.|\.eslintrc)/).join("\n");
  return /projectService|\bproject"?:|tsconfigPath/.test(settings) && !settings.includes(HOME)
    ? `ESLint uses type information here, so add "${HOME}/" to the paths that it ignores.`
    : undefined;
}
