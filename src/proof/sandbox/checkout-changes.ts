import { join } from "node:path";
import {
  CLOCK_TICK_MS,
  changedAt,
  reachability,
  removeEmptyFolders,
  selfAndParents,
  statOf,
} from "../../fs/entries.ts";
import { localFolder } from "../../fs/local.ts";
import { ownerName } from "../../fs/owner.ts";
import { listStrays, listTracked, restoreFiles } from "../../git/checkout.ts";
import { commitOf } from "../../git/refs.ts";
import type { Repo } from "../../git/repo.ts";
import { listOf } from "../../text.ts";
import { BuildOutput } from "./build-output.ts";
import { EditFinder } from "./edit-finder.ts";
import { FileSwapper, touchAfter } from "./file-swap.ts";
import type { IgnoredFiles } from "./ignored-files.ts";
import { swapFolder } from "./leftovers.ts";
import type { Variant } from "./sandbox.ts";
import { SavedFiles } from "./saved-files.ts";
import { removeRecord, type UndoRecord, writeRecord } from "./undo-record.ts";

/** What an in-place gate has done to a checkout, and how to take it back with nothing lost. */
export class CheckoutChanges {
  readonly editFinder: EditFinder;
  private readonly repo: Repo;
  private readonly root: string;
  private readonly notify: (message: string) => void;
  private readonly record: UndoRecord;
  private readonly swapper: FileSwapper;
  private readonly output: BuildOutput;
  private readonly saved: SavedFiles;
  /** The saved names of files that look like the user's edits, and are handed back at the end. */
  private readonly edits = new Map<string, string>();
  private current: Variant | undefined;
  /** Whether someone may be editing files while the gate runs. */
  private isAttended = false;

  constructor(repo: Repo, root: string, notify: (message: string) => void, record: UndoRecord) {
    this.repo = { ...repo, isUninterruptible: true };
    this.root = root;
    this.notify = notify;
    this.record = record;
    this.editFinder = new EditFinder(this.repo);
    this.swapper = new FileSwapper(this.repo, swapFolder(root));
    this.output = new BuildOutput(this.repo, swapFolder(root), record.output);
    this.saved = new SavedFiles(repo.top, root, record.startedAt);
  }

  static begin(
    repo: Repo,
    root: string,
    notify: (message: string) => void,
    { untracked, isAttended }: { untracked: string[]; isAttended: boolean },
  ): CheckoutChanges {
    const changes = new CheckoutChanges(repo, root, notify, {
      owner: ownerName(),
      head: commitOf(repo, "HEAD"),
      startedAt: Date.now() - CLOCK_TICK_MS,
      usersFiles: untracked,
      swapped: [],
      output: { entries: [], files: [] },
    });
    changes.isAttended = isAttended;
    changes.write();
    return changes;
  }

  apply(variant: Variant, hidden: string[], ignored: IgnoredFiles): void {
    const sources = [...variant.swap.keys()].map((path) => this.repo.prefix + path);
    this.output.backUp(ignored, sources, this.record.startedAt);
    this.record.swapped = this.swapper.prepare(variant.swap, hidden);
    this.current = variant;
    this.write();
    this.swapper.apply(this.record.swapped);
  }

  /**
   * Makes the checkout its commit again, so that the next run sees nothing of this one.
   * `wasShielded` says that the run could not write to the checkout.
   */
  undo(wasShielded: boolean): void {
    // A command that ran `git clean -x` has removed the file that keeps git out of this folder.
    localFolder(this.root);
    const usersFiles = new Set(this.record.usersFiles);
    this.undoSwap(usersFiles);
    // What a mutant wrote must never be handed back as an edit.
    this.undoStrays(usersFiles, this.isAttended && (wasShielded || !this.current?.isMutant));
  }

  finish(wasInterrupted: boolean, wasShielded = false): void {
    this.undo(wasShielded);
    this.restoreOutput();
    // One run, or part of one, does not show that no command writes a file.
    if (this.current && !wasInterrupted) this.handBackEdits();
    const saved = this.saved.describe();
    if (saved) this.notify(saved);
    if (this.hasHeadMoved()) {
      this.notify("HEAD moved while files were swapped; check that no commit took them in");
    }
    removeRecord(swapFolder(this.root));
  }

  /**
   * Whatever changed after `killedAt` is the user's, and stays. That is recorded before anything is
   * moved, because moving changes the times of files, and this process may be killed too.
   */
  recover(killedAt: number): void {
    const { record, repo } = this;
    const isLater = (path: string) => {
      const nearest = selfAndParents(path).find((one) => statOf(join(repo.top, one))) ?? ".";
      // A missing file goes by the time of its folder, unless the gate itself has moved it.
      if (nearest !== path && this.saved.has(path)) return false;
      return changedAt(join(repo.top, nearest)) > killedAt;
    };
    const { edited, added } = listStrays(repo);
    const present = [...record.swapped.map(({ path }) => path), ...this.output.listChanged()];
    const swapped = new Set(record.swapped.map(({ path }) => path));
    const paths = [
      ...[...edited, ...added].filter((path) => !swapped.has(path)),
      ...present.filter((path) => statOf(join(repo.top, path))),
    ];
    record.usersFiles = [...record.usersFiles, ...paths.filter(isLater)];
    record.owner = ownerName();
    this.write();
    this.finish(true);
  }

  private undoSwap(usersFiles: Set<string>): void {
    const { prefix } = this.repo;
    const { swapped, startedAt } = this.record;
    if (swapped.length === 0) return;
    // On another commit, only the files that it has too belong in the checkout.
    const tracked = this.hasHeadMoved()
      ? new Set(listTracked(this.repo).map((path) => prefix + path))
      : undefined;
    const leftAlone: string[] = [];
    this.swapper.undo(swapped, startedAt, ({ path, isHidden }, original) => {
      const obstacle = this.obstacleTo(path);
      const belongs = obstacle
        ? !usersFiles.has(obstacle)
        : isHidden || tracked?.has(path) !== false;
      if (belongs && obstacle) this.saved.save(obstacle);
      // Git has a tracked file's original, but nothing else has an ignored one's.
      else if (!belongs && isHidden) this.saved.save(path, original);
      else if (obstacle) leftAlone.push(path);
      return belongs;
    });
    const edited = new Set(leftAlone.length > 0 ? listStrays(this.repo).edited : []);
    const paths = leftAlone.filter((path) => edited.has(path));
    this.name("check these with `git diff`, as you edited a swapped version", paths);
    this.record.swapped = [];
    this.write();
  }

  /** Saves the files that commands or people have added or edited, and restores the edited ones. */
  private undoStrays(usersFiles: Set<string>, findsEdits: boolean): void {
    const { top } = this.repo;
    const { startedAt } = this.record;
    const strays = listStrays(this.repo);
    const isSubmodule = (path: string) => statOf(join(top, path, ".git"));
    const edited = strays.edited.filter((path) => !usersFiles.has(path) && !isSubmodule(path));
    // An older file is listed only because something has changed the ignore rules.
    const added = strays.added.filter(
      (path) => !usersFiles.has(path) && changedAt(join(top, path)) >= startedAt,
    );
    if (findsEdits && !this.current) this.editFinder.noteRewrites(startedAt, new Set(edited));
    const edits = findsEdits ? this.editFinder.find([...added, ...edited]) : new Set();
    // Git would delete whatever is in an edited file's way, even if it is ignored.
    for (const path of [...edited, ...added]) {
      const obstacle = this.obstacleTo(path);
      if (obstacle === undefined) continue;
      this.edits.delete(obstacle);
      const name = this.saved.save(obstacle);
      if (obstacle === path && edits.has(path)) this.edits.set(path, name);
    }
    removeEmptyFolders(top, added, startedAt);
    restoreFiles(this.repo, edited);
    for (const path of edited) touchAfter(join(top, path), Date.now());
  }

  private restoreOutput(): void {
    const { top } = this.repo;
    const usersFiles = new Set(this.record.usersFiles);
    const output = this.output.listChanged().filter((path) => !usersFiles.has(path));
    const isReachable = reachability(top);
    const paths = output.filter(isReachable);
    const notice = this.saved.saveOutput(paths.filter((path) => statOf(join(top, path))));
    removeEmptyFolders(top, paths, this.record.startedAt);
    this.output.restore(paths);
    if (notice) this.notify(notice);
  }

  /** An edit that turned a file into a folder, or a folder into a file, stays saved. */
  private handBackEdits(): void {
    const isReachable = reachability(this.repo.top);
    const isFolder = (path: string) => statOf(join(this.repo.top, path))?.isDirectory();
    const edits = [...this.edits].filter(
      ([path, name]) => isReachable(path) && !isFolder(path) && !this.saved.isFolder(name),
    );
    this.saved.putBack(edits);
    const paths = edits.map(([path]) => path);
    this.name("these files changed while the gate ran, and were not judged", paths);
  }

  /** What has to go before a file can be put at a path: that entry, or a file or link above it. */
  private obstacleTo(path: string): string | undefined {
    for (const one of selfAndParents(path).reverse().slice(1)) {
      const stat = statOf(join(this.repo.top, one));
      if (!stat) return undefined;
      if (one === path || !stat.isDirectory()) return one;
    }
    return undefined;
  }

  private hasHeadMoved(): boolean {
    return commitOf(this.repo, "HEAD") !== this.record.head;
  }

  private name(message: string, paths: string[]): void {
    if (paths.length > 0) this.notify(`${message}: ${listOf(paths, 20)}`);
  }

  private write(): void {
    writeRecord(swapFolder(this.root), this.record, this.isAttended);
  }
}
