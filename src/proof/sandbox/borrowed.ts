import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { copyEntry, foldersOf, ifAccessible, statOf, within } from "../../fs/entries.ts";
import { relocateEnvironment } from "../../languages/installed.ts";
import type { IgnoredFiles } from "./ignored-files.ts";

/** What tools write into node_modules as they run. */
const TOOL_CACHE = /^\.(?:cache|tmp|vite.*|astro|nx)$/;

/**
 * Gives a copy of a checkout what git ignores there. Small things are copied. Dependencies are
 * large, so they are borrowed: linked to, and copied only where writes to them cannot be diverted.
 */
export class BorrowedFiles {
  private readonly from: string;
  private readonly to: string;
  /** For each link that leads out of the copy, its real target. */
  private readonly links = new Map<string, string>();
  /** The real paths of the node_modules folders whose packages are linked one by one. */
  private readonly packageFolders = new Set<string>();

  /** `from` and `to` are the real tops of the user's checkout and of its copy. */
  constructor(from: string, to: string) {
    this.from = from;
    this.to = to;
  }

  /** The user's folders that the copy has links into. Each takes a mount, so they are few. */
  get folders(): string[] {
    const outer = [this.from, ...this.packageFolders];
    const folderOf = (path: string) => outer.find((one) => within(one, path) !== undefined) ?? path;
    return [...new Set([...this.links.values()].map(folderOf))];
  }

  addIgnored({ packages, environments, builds, files }: IgnoredFiles): void {
    const { from, to } = this;
    const isMissing = (path: string) => existsSync(join(from, path)) && !statOf(join(to, path));
    for (const path of packages.filter(isMissing)) {
      this.addPackages(join(from, path), join(to, path), from);
    }
    for (const path of environments.filter(isMissing))
      this.borrow(join(from, path), join(to, path));
    for (const path of [...builds.values(), ...files.values()].flat().filter(isMissing)) {
      ifAccessible(() => this.addEntry(join(from, path), join(to, path)));
    }
    // A worktree inside the main checkout uses that one's packages.
    const above = foldersOf(from).find((folder) => existsSync(join(folder, "node_modules")));
    if (above)
      this.addPackages(join(above, "node_modules"), join(dirname(to), "node_modules"), above);
  }

  borrow(original: string, path: string): void {
    this.links.set(path, realpathSync(original));
    link(realpathSync(original), path);
  }

  /** Replaces every link that leads out of the copy by a copy of its target. */
  copyAll(): boolean {
    const links = [...this.links];
    this.links.clear();
    for (const [path, original] of links.filter(([one]) => statOf(one)?.isSymbolicLink())) {
      rmSync(path);
      ifAccessible(() => this.copyTree(original, path, original));
      relocateEnvironment(path);
    }
    return links.length > 0;
  }

  /**
   * Each package is linked, not the folder, so that a workspace's links lead to the copy's code.
   */
  private addPackages(packages: string, mirror: string, workspace: string): void {
    const real = realpathSync(packages);
    this.packageFolders.add(real);
    const counterpart = (target: string) => {
      const installed = within(real, target);
      if (installed !== undefined) return join(mirror, installed);
      const path = within(workspace, target);
      const isMirrored = workspace === this.from || !path?.split("/").includes("node_modules");
      return path !== undefined && isMirrored ? join(this.to, path) : undefined;
    };
    const addFolder = (folder: string, into: string) => {
      mkdirSync(into, { recursive: true });
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const [original, path] = [join(folder, entry.name), join(into, entry.name)];
        if (TOOL_CACHE.test(entry.name) || !existsSync(original)) continue;
        const target = entry.isSymbolicLink() ? counterpart(realpathSync(original)) : undefined;
        if (entry.name === ".bin" || entry.name.startsWith("@")) addFolder(original, path);
        else if (target !== undefined) link(target, path);
        else if (entry.isFile()) copyEntry(original, path);
        else this.addTarget(original, path);
      }
    };
    addFolder(packages, mirror);
  }

  private addEntry(original: string, path: string): void {
    const target = this.inCopy(realpathSync(original));
    if (!statOf(original)?.isSymbolicLink()) copyEntry(original, path);
    else if (target === undefined) this.addTarget(original, path);
    else link(target, path);
  }

  /** A program stays where it is, since it finds its libraries by its real path. */
  private addTarget(original: string, path: string): void {
    const stat = statSync(original);
    if (stat.isDirectory()) this.borrow(original, path);
    else if (stat.isFile() && !(stat.mode & 0o100)) copyEntry(realpathSync(original), path);
    else link(realpathSync(original), path);
  }

  private copyTree(original: string, path: string, top: string): void {
    mkdirSync(path, { recursive: true });
    for (const entry of readdirSync(original, { withFileTypes: true })) {
      const [inner, copy] = [join(original, entry.name), join(path, entry.name)];
      if (entry.isDirectory()) this.copyTree(inner, copy, top);
      else if (entry.isFile()) copyEntry(inner, copy);
      else if (entry.isSymbolicLink()) {
        const written = readlinkSync(inner);
        const target = resolve(original, written);
        const isInternal = !isAbsolute(written) && within(top, target) !== undefined;
        link(isInternal ? written : (this.inCopy(target) ?? target), copy);
      }
    }
  }

  private inCopy(path: string): string | undefined {
    const inside = within(this.from, path);
    return inside === undefined ? undefined : join(this.to, inside);
  }
}

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  // Windows lets anyone make a junction. Other systems ignore the word.
  symlinkSync(target, path, "junction");
}
