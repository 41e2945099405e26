import { readdirSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { ifAccessible, statOf, within } from "../../fs/entries.ts";
import { HOME, LOCAL } from "../../fs/layout.ts";
import { listUntracked } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";
import { installedKind, isToolCache } from "../../languages/installed.ts";
import { scratchParent } from "./leftovers.ts";

/** The most of a project's git-ignored files that is copied or backed up. */
const MAX_BYTES = 2 * 2 ** 30;
const MAX_FILES = 50_000;

const OTHER_CACHE = /^\.(?:cache|idea|vscode|DS_Store|git)$/;
/** Marks another checkout, or a build folder that has the path of the original source in it. */
const TIED_TO_PLACE = /^(?:\.git|CMakeCache\.txt|meson-private)$/;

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
  // A link or TMPDIR can put sp's own folders anywhere in the checkout.
  const own = [join(top, repo.prefix, LOCAL), scratchParent()].map((folder) =>
    ifAccessible(() => within(realpathSync(top), realpathSync(folder))),
  );
  const isOwn = (path: string) =>
    path.split("/").includes(HOME) || own.some((one) => one && `${path}/`.startsWith(`${one}/`));
  let room = { bytes: MAX_BYTES, files: MAX_FILES };
  const walk = (path: string, files: string[]): boolean => {
    const stat = statOf(join(top, path));
    if (!stat || isCache(basename(path)) || isOwn(path)) return true;
    const kind = stat.isFile() ? undefined : kindOf(path);
    if (kind === "packages") found.packages.push(path);
    else if (kind === "environment") found.environments.push(path);
    else if (stat.isDirectory()) {
      const names = ifAccessible(() => readdirSync(join(top, path))) ?? [];
      return (
        names.some((name) => TIED_TO_PLACE.test(name)) ||
        names.every((name) => walk(`${path}/${name}`, files))
      );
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
    const fits = walk(entry, files);
    if (!fits) room = roomBefore;
    found[builds.has(entry) ? "builds" : "files"].set(entry, fits ? files : []);
  }
  return found;
}

function isCache(name: string): boolean {
  return OTHER_CACHE.test(name) || isToolCache(name);
}

/** The absolute paths of the folders that toolchains have installed or built into. */
export function listInstalled(repo: Repo): string[] {
  const { ignored, untracked } = listUntracked(repo);
  return [...ignored, ...untracked].map((path) => join(repo.top, path)).filter(installedKind);
}
