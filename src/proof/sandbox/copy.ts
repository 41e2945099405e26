import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { copyEntry, foldersOf, removeEntry, statOf, within } from "../../fs/entries.ts";
import type { Facts } from "../../gate/facts.ts";
import { checkOut, listLoose } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";
import { stage } from "../../git/scratch.ts";
import { readStatus } from "../../git/status.ts";
import { environmentFor } from "../environment.ts";
import { sortLoose, unlessDenied } from "./ignored-files.ts";
import type { Place } from "./sandbox.ts";

/** What tools write into node_modules as they run. */
const TOOL_CACHE = /^\.(?:cache|tmp|vite.*|astro|nx)$/;

/**
 * A copy of the commit under `scratch`, or with `uncommitted`, of the working tree. It has what git ignores too:
 * installed packages as links, and other files as copies.
 */
export function openCopy(
  { repo, checkout }: Pick<Facts, "repo" | "checkout">,
  env: NodeJS.ProcessEnv,
  scratch: string,
  uncommitted: boolean,
): Place {
  const from = realpathSync(repo.top);
  const to = join(scratch, "copy", basename(from));
  const status = uncommitted ? readStatus({ ...repo, prefix: "" }) : undefined;
  const copy = checkOut(
    repo,
    status ? status.head : checkout.commit,
    to,
    checkout.mergeBase.length > 40,
  );
  const { ignored, untracked } = listLoose(repo);
  const borrowed = borrow(from, to, ignored, untracked);
  appendFileSync(
    join(copy.gitDir, "info/exclude"),
    borrowed.map((path) => `\n/${path.replace(/[\\*?[]/g, "\\$&")}`).join(""),
  );
  if (status) takeEdits(from, copy, status.uncommitted, new Set(borrowed));
  const root = join(to, repo.prefix);
  mkdirSync(root, { recursive: true });
  const forgotten = (path: string) =>
    [path, ...foldersOf(path)].some((part) => untracked.includes(part));
  const lacks = (lines: string[]) =>
    lines
      .flatMap(
        (line) =>
          line.replaceAll("file://", " ").match(/[^\s"'`:,()<>]*[\\/][^\s"'`:,()<>]+/g) ?? [],
      )
      .filter((named) => within(scratch, resolve(root, named)) !== undefined || !isAbsolute(named))
      .map((named) => relative(to, resolve(root, named)))
      .find(
        (path) =>
          isOutsideGit(path, ignored) &&
          !forgotten(path) &&
          existsSync(join(from, path)) &&
          !existsSync(join(to, path)),
      );
  return {
    repo: copy,
    root: resolve(root),
    env: environmentFor(env, { from, to, root, scratch }),
    untracked: new Set(),
    lacks,
    leave: () => {},
  };
}

function isOutsideGit(path: string, ignored: string[]): boolean {
  return path.startsWith("..") || [path, ...foldersOf(path)].some((part) => ignored.includes(part));
}

/** Returns the paths that it made, from the top, which git is then to overlook. */
function borrow(from: string, to: string, ignored: string[], untracked: string[]): string[] {
  const { packages, environments, builds, files } = sortLoose(from, ignored);
  const isEnvironment = (path: string) => existsSync(join(from, path, "pyvenv.cfg"));
  packages.push(...untracked.filter((path) => basename(path) === "node_modules"));
  environments.push(...untracked.filter(isEnvironment));
  const isFree = (path: string) => !statOf(join(to, path));
  for (const path of packages.filter(isFree)) shadow(join(from, path), join(to, path), from, to);
  for (const path of environments.filter(isFree)) link(join(from, path), join(to, path));
  for (const path of [...builds, ...files].filter(isFree)) {
    const target = statOf(join(from, path))?.isSymbolicLink() && readlinkSync(join(from, path));
    const inside = target && isAbsolute(target) ? within(from, target) : undefined;
    if (inside === undefined) unlessDenied(() => copyEntry(join(from, path), join(to, path)));
    else link(join(to, inside), join(to, path));
  }
  // A worktree inside the main checkout finds that one's packages.
  const above = foldersOf(from).find((folder) => existsSync(join(folder, "node_modules")));
  if (above) shadow(join(above, "node_modules"), join(dirname(to), "node_modules"), above, to);
  // A self-ignoring folder, as a virtual environment is, and a link in place of a folder, escape the user's rules.
  return [...packages, ...environments];
}

/** Links each package, and not the folder: caches then land in the copy, and a workspace's links lead to its code. */
function shadow(folder: string, mirror: string, from: string, to: string): void {
  if (!existsSync(folder)) return;
  mkdirSync(mirror, { recursive: true });
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const [original, twin] = [join(folder, entry.name), join(mirror, entry.name)];
    if (TOOL_CACHE.test(entry.name) || !existsSync(original)) continue;
    if (entry.name === ".bin" || entry.name.startsWith("@")) shadow(original, twin, from, to);
    else if (entry.isFile()) copyEntry(original, twin);
    else {
      const real = entry.isSymbolicLink() ? realpathSync(original) : original;
      const inside = within(from, real);
      link(
        inside === undefined || inside.split("/").includes("node_modules")
          ? real
          : join(to, inside),
        twin,
      );
    }
  }
}

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // Windows lets anyone make a junction; other systems ignore the word.
  symlinkSync(target, path, "junction");
}

function takeEdits(from: string, copy: Repo, uncommitted: string[], borrowed: Set<string>): void {
  const isOwn = (path: string) => ![path, ...foldersOf(path)].some((part) => borrowed.has(part));
  const isSubmodule = (path: string) => existsSync(join(from, path, ".git"));
  const paths = uncommitted.filter((path) => isOwn(path) && !isSubmodule(path));
  for (const path of paths) removeEntry(copy.top, path);
  for (const path of paths) {
    if (statOf(join(from, path))?.isDirectory() === false)
      copyEntry(join(from, path), join(copy.top, path));
  }
  stage(copy, paths);
}
