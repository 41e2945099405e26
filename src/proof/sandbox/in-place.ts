import { basename, join } from "node:path";
import { UsageError } from "../../errors.ts";
import { foldersOf, within } from "../../fs/entries.ts";
import { ownerName } from "../../fs/owner.ts";
import { listStrays } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";
import { readStatus } from "../../git/status.ts";
import { languageOf } from "../../languages/index.ts";
import { installedKind, isGeneratedFolder } from "../../languages/installed.ts";
import { listOf } from "../../text.ts";
import { Confinement } from "../confinement/confinement.ts";
import { type Checkout, isCi, type RunSettings } from "../request.ts";
import { filesToHide, possibleCopies } from "./built-files.ts";
import { CheckoutChanges } from "./checkout-changes.ts";
import { type IgnoredFiles, listInstalled, readIgnoredFiles } from "./ignored-files.ts";
import { GATE_VARIABLE } from "./leftovers.ts";
import { lockCheckout } from "./recovery.ts";
import type { Sandbox, Variant } from "./sandbox.ts";

/** The user's own checkout, which must contain its commit and no more. */
export class InPlaceSandbox implements Sandbox {
  readonly repo: Repo;
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
  readonly confinement: Confinement;
  private readonly changes: CheckoutChanges;
  private readonly unlock: () => void;
  private ignoredFiles: IgnoredFiles | undefined;

  constructor(checkout: Checkout, { env, onNotice }: RunSettings, scratch: string) {
    this.repo = checkout.repo;
    this.root = checkout.root;
    this.env = { ...env, [GATE_VARIABLE]: ownerName() };
    this.unlock = lockCheckout(this.root, onNotice);
    try {
      const untracked = refuseUncommitted(checkout);
      const start = { untracked, isAttended: !isCi(env) };
      this.confinement = new Confinement(join(scratch, "confinement"), this.repo.top, env, {
        keepsWrites: false,
      });
      // In CI the checkout is thrown away. Elsewhere the user goes on using these folders.
      const installed = isCi(env) ? [] : listInstalled(this.repo);
      if (installed.length > 0) this.confinement.protect(installed);
      this.changes = CheckoutChanges.begin(this.repo, this.root, onNotice, start);
    } catch (error) {
      this.unlock();
      throw error;
    }
  }

  copiesOf(sources: string[]): string[] {
    const { top, prefix } = this.repo;
    const paths = sources.map((path) => prefix + path);
    return possibleCopies(top, this.ignored(), paths);
  }

  apply(variant: Variant): void {
    this.changes.undo(this.confinement.shieldsCheckout);
    const hidden = filesToHide(this.repo, () => this.ignored(), variant);
    this.changes.apply(variant, hidden, this.ignored());
  }

  noteBuild(startedAt: number, endedAt: number): void {
    this.changes.editFinder.noteBuild(startedAt, endedAt);
  }

  noteReports(files: string[]): void {
    this.changes.editFinder.noteOutput(files.flatMap((file) => within(this.repo.top, file) ?? []));
  }

  stopBorrowing(): boolean {
    return this.confinement.unprotect();
  }

  /** If this throws, the lock and the record stay, and the next `sp` command tries again. */
  close(wasInterrupted: boolean): void {
    this.changes.finish(wasInterrupted, this.confinement.shieldsCheckout);
    this.unlock();
  }

  private ignored(): IgnoredFiles {
    this.ignoredFiles ??= readIgnoredFiles(this.repo);
    return this.ignoredFiles;
  }
}

/** Returns the untracked files that may stay: reports and packages that earlier CI steps left. */
export function refuseUncommitted(
  { repo, changes }: Pick<Checkout, "repo" | "changes">,
  fix = "commit or git-ignore them, or run `sp gate` without `--in-place`",
): string[] {
  const status = readStatus(repo);
  const untracked = new Set(listStrays(repo, status).added);
  const swapped = new Set(changes.map(({ path }) => repo.prefix + path));
  const isInstalled = (path: string) =>
    foldersOf(path).some(
      (folder) => isGeneratedFolder(basename(folder)) || installedKind(join(repo.top, folder)),
    );
  const matters = (path: string) =>
    !untracked.has(path) || swapped.has(path) || (languageOf(path) && !isInstalled(path));
  const changed = status.uncommitted.filter(matters);
  if (changed.length === 0) return [...untracked];
  throw new UsageError(
    "uncommitted-changes",
    `the gate swaps files in this checkout, and it has uncommitted changes: ${listOf(changed)}`,
    fix,
  );
}
