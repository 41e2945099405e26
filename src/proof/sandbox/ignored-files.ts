import { existsSync, lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { codeOf } from "../../errors.ts";
import { HOME } from "../../fs/layout.ts";

/** The most of a project's git-ignored files that is copied, or backed up. */
const MAX_BYTES = 2 * 2 ** 30;
const MAX_FILES = 50_000;

const CACHE =
  /^(?:__pycache__|\.(?:pytest_cache|mypy_cache|ruff_cache|hypothesis|tox|nox|nyc_output|gradle|turbo|nx|cache|parcel-cache|stryker-tmp|idea|vscode|DS_Store|git)|incremental)$/;

/** What a checkout holds beside its commit, as paths from its top. */
export interface Loose {
  /** node_modules folders. */
  packages: string[];
  /** Python's virtual environments. */
  environments: string[];
  /** The files of Cargo's target folders, which Cargo itself keeps true to the source. */
  builds: string[];
  /** All other files and links: build output, generated code, local settings. */
  files: string[];
}

/** Sorts what is in these files and folders. Caches, other checkouts and any entry past the size limit are left out. */
export function sortLoose(top: string, entries: string[]): Loose {
  const loose: Loose = { packages: [], environments: [], builds: [], files: [] };
  let room = { bytes: MAX_BYTES, files: MAX_FILES };
  const walk = (path: string, found: string[]): boolean => {
    const has = (name: string) => existsSync(join(top, path, name));
    const stat = lstatSync(join(top, path), { throwIfNoEntry: false });
    if (!stat || CACHE.test(basename(path)) || path.split("/").includes(HOME)) return true;
    if (basename(path) === "node_modules") loose.packages.push(path);
    else if (!stat.isFile() && (has("pyvenv.cfg") || has("conda-meta")))
      loose.environments.push(path);
    else if (stat.isDirectory()) {
      return (
        has(".git") || readdirSync(join(top, path)).every((name) => walk(`${path}/${name}`, found))
      );
    } else if (stat.isFile() || stat.isSymbolicLink()) {
      found.push(path);
      room = { bytes: room.bytes - stat.size, files: room.files - 1 };
    }
    return room.bytes >= 0 && room.files >= 0;
  };
  const isCargos = (path: string) => existsSync(join(top, path, ".rustc_info.json"));
  // Cargo can make its own again, so it gets only the room that is left.
  for (const entry of [...entries.filter((path) => !isCargos(path)), ...entries.filter(isCargos)]) {
    const [before, found] = [room, [] as string[]];
    if (unlessDenied(() => walk(entry, found)))
      loose[isCargos(entry) ? "builds" : "files"].push(...found);
    else room = before;
  }
  return loose;
}

/** An ignored folder may be another user's, as a database container's is. */
export function unlessDenied<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (codeOf(error) === "EACCES" || codeOf(error) === "EPERM") return undefined;
    throw error;
  }
}
