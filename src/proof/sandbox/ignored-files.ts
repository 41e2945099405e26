import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { foldersOf, statOf, unlessDenied, within } from "../../fs/entries.ts";
import { HOME } from "../../fs/layout.ts";
import { peekText } from "../../fs/read.ts";
import { listUntracked } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";
import { installedKind, isToolCache } from "../../languages/installed.ts";
import type { Variant } from "./sandbox.ts";

/** The most of a project's git-ignored files that is copied or backed up. */
const MAX_BYTES = 2 * 2 ** 30;
const MAX_FILES = 50_000;

const OTHER_CACHE = /^\.(?:cache|idea|vscode|DS_Store|git)$/;
const OUTPUT_FOLDER = /^(?:dist\w*|_?build|out|lib|esm|cjs|target|bin|obj|gen|_*generated_*)$/;
const FRAMEWORK_OUTPUT = /^\.(?:next|nuxt|output|svelte-kit)$/;
const COMPILED = /\.(?:[cm]?[jt]s|map|pyc?|class|jar|o|so|dll|dylib|node|wasm|exe)$/;
/** Logs and databases, which some process may have open. */
const IN_USE = /\.(?:log|out|err|pid|db|sqlite3?)(?:-\w+)?$/;

/** What a checkout contains besides its commit, as paths from its top. */
export interface IgnoredFiles {
  /** Git's own list: files, and folders in which nothing is tracked. */
  entries: string[];
  /** What is neither tracked nor ignored, listed in the same way. */
  untracked: string[];
  /** Folders with an entry for each installed package, such as node_modules. */
  packages: string[];
  /** Folders that work only as a whole, such as virtual environments. */
  environments: string[];
  /** The files of each folder that its toolchain keeps up to date by itself, such as Cargo's. */
  builds: Map<string, string[]>;
  /** The files and links of each other entry: build output, generated code, local settings. */
  files: Map<string, string[]>;
}

/** Caches, other checkouts and any entry past the size limit are left out. */
export function readIgnoredFiles(repo: Repo): IgnoredFiles {
  const { top } = repo;
  const { ignored: entries, untracked } = listUntracked(repo);
  const kindOf = (path: string) => installedKind(join(top, path));
  const found: IgnoredFiles = {
    entries,
    untracked,
    packages: untracked.filter((path) => kindOf(path) === "packages"),
    environments: untracked.filter((path) => kindOf(path) === "environment"),
    builds: new Map(),
    files: new Map(),
  };
  let room = { bytes: MAX_BYTES, files: MAX_FILES };
  const walk = (path: string, files: string[]): boolean => {
    const stat = statOf(join(top, path));
    if (!stat || isCache(basename(path)) || path.split("/").includes(HOME)) return true;
    const kind = stat.isFile() ? undefined : kindOf(path);
    if (kind === "packages") found.packages.push(path);
    else if (kind === "environment") found.environments.push(path);
    else if (stat.isDirectory()) {
      const names = readdirSync(join(top, path));
      return names.includes(".git") || names.every((name) => walk(`${path}/${name}`, files));
    } else if (stat.isFile() || stat.isSymbolicLink()) {
      files.push(path);
      room = { bytes: room.bytes - stat.size, files: room.files - 1 };
    }
    return room.bytes >= 0 && room.files >= 0;
  };
  // A toolchain can make its own output again, so that gets only the room that is left.
  const builds = new Set(entries.filter((path) => kindOf(path) === "build"));
  for (const entry of [...entries.filter((path) => !builds.has(path)), ...builds]) {
    const roomBefore = room;
    const files: string[] = [];
    const fits = unlessDenied(() => walk(entry, files));
    if (!fits) room = roomBefore;
    found[builds.has(entry) ? "builds" : "files"].set(entry, fits ? files : []);
  }
  return found;
}

function isCache(name: string): boolean {
  return OTHER_CACHE.test(name) || isToolCache(name);
}

export function isOutputFolder(entry: string): boolean {
  return [OUTPUT_FOLDER, FRAMEWORK_OUTPUT].some((names) => names.test(basename(entry)));
}

export function mayBeInUse(path: string): boolean {
  return IN_USE.test(path);
}

/** The ignored files that a build may have made. Settings and data are not among them. */
function builtFiles(top: string, { files }: IgnoredFiles): string[] {
  const isProgram = (path: string) => {
    const stat = statOf(join(top, path));
    return COMPILED.test(path) || (stat?.isFile() === true && (stat.mode & 0o100) !== 0);
  };
  return [...files].flatMap(([entry, paths]) =>
    paths.filter((path) => !mayBeInUse(path) && (isOutputFolder(entry) || isProgram(path))),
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
  const names = folders.flatMap((folder) => {
    const manifest = peekText(join(top, folder, "package.json")) ?? "";
    return /"name"\s*:\s*"([@\w][\w./-]*)"/.exec(manifest)?.[1] ?? [];
  });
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
  return real === undefined || real.includes("node_modules");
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

/** The absolute paths of the folders that toolchains have installed or built into. */
export function listInstalled(repo: Repo): string[] {
  const { ignored, untracked } = listUntracked(repo);
  return [...ignored, ...untracked].map((path) => join(repo.top, path)).filter(installedKind);
}
