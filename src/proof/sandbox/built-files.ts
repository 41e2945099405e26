// Which git-ignored files a build may have made, and which of them tests could run as the source.

import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { foldersOf, statOf, within } from "../../fs/entries.ts";
import type { Repo } from "../../git/repo.ts";
import { languageOf } from "../../languages/index.ts";
import { installedKind, packageNames } from "../../languages/installed.ts";
import type { IgnoredFiles } from "./ignored-files.ts";
import type { Variant } from "./sandbox.ts";

const OUTPUT_FOLDER = /^(?:dist\w*|_?build|out|lib|esm|cjs|target|bin|obj|gen|_*generated_*)$/;
const FRAMEWORK_OUTPUT = /^\.(?:next|nuxt|output|svelte-kit)$/;
const COMPILED = /\.(?:[cm]?[jt]s|map|pyc?|class|jar|o|so|dll|dylib|node|wasm|exe)$/;
const WEB_PAGE = /\.(?:html|css)$/;
/** Logs and databases, which some process may have open. */
const IN_USE = /\.(?:log|out|err|pid|db|sqlite3?)(?:-\w+)?$/;

export function isOutputFolder(entry: string): boolean {
  return [OUTPUT_FOLDER, FRAMEWORK_OUTPUT].some((names) => names.test(basename(entry)));
}

/** Outside the usual output folders only code counts, so that data is never rolled back. */
export function mayBeOutput(entry: string, path: string): boolean {
  const isCode = COMPILED.test(path) || WEB_PAGE.test(path) || languageOf(path) !== undefined;
  return !IN_USE.test(path) && (isCode || isOutputFolder(entry));
}

/** The ignored files that a build may have made. Settings and data are not among them. */
function builtFiles(top: string, { files }: IgnoredFiles): string[] {
  const isProgram = (path: string) => {
    const stat = statOf(join(top, path));
    return COMPILED.test(path) || (stat?.isFile() === true && (stat.mode & 0o100) !== 0);
  };
  return [...files].flatMap(([entry, paths]) =>
    paths.filter((path) => !IN_USE.test(path) && (isOutputFolder(entry) || isProgram(path))),
  );
}

/** What a compiler made of these sources. Few compilers remove that when the source goes. */
export function builtFrom(top: string, ignored: IgnoredFiles, sources: string[]): string[] {
  const stemOf = (path: string) => path.replace(/[.$][^/]*$/, "");
  const belowSourceRoot = (path: string) =>
    /(?:^|\/)(?:src\/(?:main|test)\/\w+|src|lib)\/(.+)/.exec(path)?.[1];
  const stems = new Set(sources.map((path) => stemOf(belowSourceRoot(path) ?? basename(path))));
  return builtFiles(top, ignored).filter((file) => {
    const parts = stemOf(file).split("/");
    return parts.some((_, index) => stems.has(parts.slice(index).join("/")));
  });
}

/** All that tests could run instead of these sources: build output, and installed packages. */
export function possibleCopies(top: string, ignored: IgnoredFiles, sources: string[]): string[] {
  const folders = [...new Set(sources.flatMap(foldersOf))];
  const names = folders.flatMap((folder) => packageNames(join(top, folder)));
  const installed = ignored.packages
    .flatMap((packages) => names.map((name) => `${packages}/${name}`))
    .filter((path) => !path.includes("..") && isInstalledCopy(top, path));
  const built = builtFiles(top, ignored).filter((file) => !basename(file).startsWith("."));
  return [...built, ...installed];
}

/** A workspace's link leads to the source itself, and so is no copy. */
function isInstalledCopy(top: string, path: string): boolean {
  if (!existsSync(join(top, path))) return false;
  if (within(top, realpathSync(join(top, path, ".."))) === undefined) return false;
  const real = within(top, realpathSync(join(top, path)));
  return (
    real === undefined ||
    foldersOf(real).some((folder) => installedKind(join(top, folder)) === "packages")
  );
}

/** The ignored files that a variant's tests must not see. Its paths are from the project's root. */
export function filesToHide(
  { top, prefix }: Repo,
  ignored: () => IgnoredFiles,
  { swap, withoutCopiesOf = [] }: Variant,
): string[] {
  const removed = [...swap].flatMap(([path, content]) => (content === null ? prefix + path : []));
  const sources = withoutCopiesOf.map((path) => prefix + path);
  return [
    ...new Set([
      ...(removed.length > 0 ? builtFrom(top, ignored(), removed) : []),
      ...(sources.length > 0 ? possibleCopies(top, ignored(), sources) : []),
    ]),
  ];
}
