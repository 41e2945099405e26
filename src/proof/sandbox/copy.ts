import { appendFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from "node:path";
import {
  copyEntry,
  ifAccessible,
  removeEmptyFolders,
  removeTree,
  selfAndParents,
  statOf,
  within,
} from "../../fs/entries.ts";
import { checkOut, listStrays, restoreFiles } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";
import { stage } from "../../git/scratch.ts";
import { readStatus } from "../../git/status.ts";
import { installedKind, isRelocatable } from "../../languages/installed.ts";
import { Confinement } from "../confinement/confinement.ts";
import { environmentFor } from "../environment.ts";
import type { Checkout } from "../request.ts";
import { BorrowedFiles } from "./borrowed.ts";
import { filesToHide, possibleCopies } from "./built-files.ts";
import { FileSwapper, type SwappedFile, touchAfter } from "./file-swap.ts";
import { type IgnoredFiles, readIgnoredFiles } from "./ignored-files.ts";
import type { Sandbox, Variant } from "./sandbox.ts";

/** A copy of the checkout, with what git ignores there. The user's own files are only read. */
export class CopySandbox implements Sandbox {
  readonly repo: Repo;
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
  readonly confinement: Confinement;
  private readonly from: string;
  private readonly scratch: string;
  private readonly ignoredThere: IgnoredFiles;
  private readonly borrowed: BorrowedFiles;
  private readonly swapper: FileSwapper;
  private ignoredHere: IgnoredFiles | undefined;
  private swapped: SwappedFile[] = [];

  constructor(checkout: Checkout, env: NodeJS.ProcessEnv, scratch: string) {
    const from = realpathSync(checkout.repo.top);
    const to = join(scratch, "copy", basename(from));
    const status = checkout.commit ? undefined : readStatus({ ...checkout.repo, prefix: "" });
    const commit = status ? status.head : checkout.commit;
    this.from = from;
    this.scratch = scratch;
    this.repo = checkOut(checkout.repo, commit, to, checkout.mergeBase.length > 40);
    this.root = resolve(to, checkout.repo.prefix);
    this.swapper = new FileSwapper(this.repo, join(scratch, "swap"));
    this.ignoredThere = readIgnoredFiles(checkout.repo);
    this.borrowed = new BorrowedFiles(from, to);
    this.borrowed.addIgnored(this.ignoredThere);
    const installed = [...this.ignoredThere.packages, ...this.ignoredThere.environments];
    exclude(this.repo, installed);
    if (status) copyEdits(from, this.repo, status.uncommitted, new Set(installed));
    mkdirSync(this.root, { recursive: true });

    const active = activeEnvironments(env).filter((folder) => within(from, folder) === undefined);
    const ownEnv = this.borrowEnvironments(env, active.filter(isRelocatable));
    this.env = environmentFor(ownEnv, { from, to, root: this.root, scratch });
    this.confinement = new Confinement(join(scratch, "confinement"), to, this.env);
    const folders = [...this.borrowed.folders, ...active];
    if (folders.length > 0 && !this.confinement.protect(folders)) this.borrowed.copyAll();
  }

  copiesOf(sources: string[]): string[] {
    const { top, prefix } = this.repo;
    const paths = sources.map((path) => prefix + path);
    return possibleCopies(top, this.ignored(), paths);
  }

  apply(variant: Variant): void {
    const { top } = this.repo;
    this.swapper.undo(this.swapped, 0, ({ path }) => {
      removeTree(join(top, path));
      return true;
    });
    const { edited, added } = listStrays(this.repo);
    for (const path of added) removeTree(join(top, path));
    removeEmptyFolders(top, added);
    restoreFiles(this.repo, edited);
    for (const path of edited) touchAfter(join(top, path), Date.now());
    const hidden = filesToHide(this.repo, () => this.ignored(), variant);
    this.swapped = this.swapper.prepare(variant.swap, hidden);
    this.swapper.apply(this.swapped);
  }

  stopBorrowing(): boolean {
    if (!this.borrowed.copyAll()) return false;
    this.confinement.unprotect();
    return true;
  }

  findMissingPath(output: string[]): string | undefined {
    const { entries, untracked } = this.ignoredThere;
    const isUnder = (path: string, listed: string[]) =>
      selfAndParents(path).some((part) => listed.includes(part));
    const pathsIn = (line: string) =>
      line.replaceAll("file://", " ").match(/[^\s"'`:,()<>]*[\\/][^\s"'`:,()<>]+/g) ?? [];
    return output
      .flatMap(pathsIn)
      .filter((named) => !isAbsolute(named) || within(this.scratch, named) !== undefined)
      .map((named) => relative(this.repo.top, resolve(this.root, named)))
      .filter((path) => path.startsWith("..") || isUnder(path, entries))
      .filter((path) => !isUnder(path, untracked))
      .find((path) => existsSync(join(this.from, path)) && !existsSync(join(this.repo.top, path)));
  }

  /** What the runs on the unchanged code left, since that may include build output. */
  private ignored(): IgnoredFiles {
    this.ignoredHere ??= readIgnoredFiles(this.repo);
    return this.ignoredHere;
  }

  /** Borrows environments from outside the checkout, and points the variables at the links. */
  private borrowEnvironments(env: NodeJS.ProcessEnv, folders: string[]): NodeJS.ProcessEnv {
    return folders.reduce((current, folder, index) => {
      const path = join(this.scratch, "environments", String(index), basename(folder));
      this.borrowed.borrow(folder, path);
      const moved = (part: string) => {
        const inside = isAbsolute(part) ? within(folder, part) : undefined;
        return inside === undefined ? part : join(path, inside);
      };
      return Object.fromEntries(
        Object.entries(current).map(([name, value = ""]) => [
          name,
          value.split(delimiter).map(moved).join(delimiter),
        ]),
      );
    }, env);
  }
}

/** The environments, such as an activated virtual environment, whose programs are on the PATH. */
function activeEnvironments(env: NodeJS.ProcessEnv): string[] {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute).map(dirname);
  return [...new Set(folders)].filter((folder) => installedKind(folder) === "environment");
}

/** A link in place of a folder, or a folder that ignores itself, escapes the ignore rules. */
function exclude({ gitDir }: Repo, paths: string[]): void {
  const lines = paths.map((path) => `\n/${path.replace(/[\\*?[]/g, "\\$&").replaceAll("\n", "?")}`);
  appendFileSync(join(gitDir, "info/exclude"), lines.join(""));
}

function copyEdits(from: string, copy: Repo, uncommitted: string[], installed: Set<string>): void {
  const isInstalled = (path: string) => selfAndParents(path).some((part) => installed.has(part));
  const isSubmodule = (path: string) => existsSync(join(from, path, ".git"));
  const paths = uncommitted.filter((path) => !isInstalled(path) && !isSubmodule(path));
  for (const path of paths) if (statOf(join(copy.top, path))) removeTree(join(copy.top, path));
  removeEmptyFolders(copy.top, paths);
  for (const path of paths) {
    const original = join(from, path);
    if (statOf(original)?.isDirectory() === false) {
      ifAccessible(() => copyEntry(original, join(copy.top, path)));
    }
  }
  stage(copy, paths);
}
