import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  moveEntry,
  removeEmptyFolders,
  removeTree,
  selfAndParents,
  statOf,
} from "../../fs/entries.ts";
import { ownerName } from "../../fs/owner.ts";
import { peekText, readBytes } from "../../fs/read.ts";
import { listStrays, listTouched, listTracked, restoreFiles } from "../../git/checkout.ts";
import { commitOf } from "../../git/refs.ts";
import type { Repo } from "../../git/repo.ts";
import { listOf } from "../../text.ts";
import { BuildOutput, type OutputBackup } from "./build-output.ts";
import { FileSwapper, type SwappedFile, touchAfter } from "./file-swap.ts";
import type { IgnoredFiles } from "./ignored-files.ts";
import type { Variant } from "./sandbox.ts";
import { type SavedFile, SavedFiles } from "./saved-files.ts";

/** File times come from a clock that may be this far behind. */
const CLOCK_TICK_MS = 10;
const MAX_RECORD_MB = 500;
const SNAPSHOT =
  /\.snap\b|snapshots?(?:__)?\/|-regressions\/|(?:^|\/)testdata\/|\.(?:golden|received)\b/;
const GENERATED = /@generated|DO NOT EDIT|auto-?generated/i;

/** All that it takes to undo an in-place gate. It is on disk before each change to the checkout. */
interface UndoRecord {
  owner: string;
  head: string | undefined;
  startedAt: number;
  /** The untracked files that were there before any command ran. */
  untracked: string[];
  swapped: SwappedFile[];
  output: OutputBackup;
  saved: SavedFile[];
}

/**
 * What an in-place gate has done to a checkout, and how to take it back without losing anything.
 */
export class CheckoutChanges {
  private readonly repo: Repo;
  private readonly folder: string;
  private readonly notify: (message: string) => void;
  private readonly record: UndoRecord;
  private readonly swapper: FileSwapper;
  private readonly output: BuildOutput;
  private readonly saved: SavedFiles;
  private readonly builds: [startedAt: number, endedAt: number][] = [];
  /** Saved files that look like the user's own edits, and so are handed back at the end. */
  private readonly edits = new Map<string, SavedFile>();
  /** Files that commands are known to write. */
  private readonly written = new Set<string>();
  private current: Variant | undefined;
  private isAttended = false;
  /** After a kill, whatever changed later than this is the user's, and stays. */
  private killedAt = Number.POSITIVE_INFINITY;

  private constructor(
    repo: Repo,
    root: string,
    folder: string,
    notify: (message: string) => void,
    record: UndoRecord,
  ) {
    this.repo = { ...repo, isUninterruptible: true };
    this.folder = folder;
    this.notify = notify;
    this.record = record;
    this.swapper = new FileSwapper(this.repo, folder);
    this.output = new BuildOutput(this.repo, folder, record.output);
    this.saved = new SavedFiles(root, record.startedAt, record.saved);
  }

  /** `isAttended` says that someone may be editing files while the gate runs. */
  static begin(
    repo: Repo,
    root: string,
    folder: string,
    notify: (message: string) => void,
    { untracked, isAttended }: { untracked: string[]; isAttended: boolean },
  ): CheckoutChanges {
    const changes = new CheckoutChanges(repo, root, folder, notify, {
      owner: ownerName(),
      head: commitOf(repo, "HEAD"),
      startedAt: Date.now() - CLOCK_TICK_MS,
      untracked,
      swapped: [],
      output: { folders: [], files: [] },
      saved: [],
    });
    changes.isAttended = isAttended;
    changes.write();
    return changes;
  }

  /** The changes of a gate that was killed, if it had begun. */
  static resume(repo: Repo, root: string, folder: string, notify: (message: string) => void) {
    const file = join(folder, "record.json");
    const bytes = readBytes(file, file, MAX_RECORD_MB);
    return bytes && new CheckoutChanges(repo, root, folder, notify, JSON.parse(String(bytes)));
  }

  get owner(): string {
    return this.record.owner;
  }

  noteBuild(startedAt: number, endedAt: number): void {
    this.builds.push([startedAt - CLOCK_TICK_MS, endedAt]);
  }

  apply(variant: Variant, hidden: string[], ignored: IgnoredFiles): void {
    const sources = [...variant.swap.keys()].map((path) => this.repo.prefix + path);
    this.output.backUp(ignored, sources, (time) => this.wasBuilding(time));
    this.record.swapped = this.swapper.prepare(variant.swap, hidden);
    this.current = variant;
    this.write();
    this.swapper.apply(this.record.swapped);
  }

  /** Makes the checkout its commit again, so that the next run sees nothing of this one. */
  undo(): void {
    const { top } = this.repo;
    const isLater = this.laterThanKill();
    this.undoSwap(isLater);
    const before = new Set(this.record.untracked);
    const strays = listStrays(this.repo);
    const edited = strays.edited.filter((path) => !isLater(path));
    const added = strays.added.filter((path) => !before.has(path) && !isLater(path));
    const present = [...edited, ...added].filter(
      (path) => statOf(join(top, path))?.isDirectory() === false,
    );
    const isEdit = this.editFinder();
    const likelyEdits = new Set(present.filter(isEdit));
    for (const path of present) {
      // An editor saves a file once. A command writes it in every run.
      this.edits.delete(path);
      this.written.add(path);
    }
    for (const file of this.save(present)) {
      if (likelyEdits.has(file.path)) this.edits.set(file.path, file);
    }
    removeEmptyFolders(top, added, this.record.startedAt);
    restoreFiles(this.repo, edited);
    for (const path of edited) touchAfter(join(top, path), Date.now());
  }

  finish(wasInterrupted: boolean): void {
    const { top } = this.repo;
    this.undo();
    const output = this.output.listChanged().filter((path) => !this.changedAfterKill(path));
    this.save(output.filter((path) => statOf(join(top, path))));
    removeEmptyFolders(top, output, this.record.startedAt);
    this.output.restore(output);
    // One run, or part of one, does not show that no command writes a file.
    const edits = this.current && !wasInterrupted ? [...this.edits.values()] : [];
    for (const { path } of edits) removeTree(join(top, path));
    this.saved.putBack(edits, top);
    const paths = listOf(
      edits.map(({ path }) => path),
      20,
    );
    if (paths) this.notify(`these files changed while the gate ran, and were not judged: ${paths}`);
    const saved = this.saved.describe();
    if (saved) this.notify(saved);
    if (commitOf(this.repo, "HEAD") !== this.record.head) {
      this.notify("HEAD moved while files were swapped; check that no commit took them in");
    }
    rmSync(join(this.folder, "record.json"), { force: true });
  }

  /** Without the time of the kill, as after a power cut, the last step's time stands in for it. */
  recover(killedAt = statOf(join(this.folder, "record.json"))?.mtimeMs ?? 0): void {
    this.killedAt = killedAt;
    this.finish(true);
  }

  private undoSwap(isLater: (path: string) => boolean): void {
    const { top, prefix } = this.repo;
    const { swapped, head, startedAt } = this.record;
    if (swapped.length === 0) return;
    // On another commit, only the files that it has too belong in the checkout.
    const hasMoved = commitOf(this.repo, "HEAD") !== head;
    const tracked = new Set(hasMoved ? listTracked(this.repo).map((path) => prefix + path) : []);
    const leftAlone: string[] = [];
    this.swapper.undo(swapped, startedAt, ({ path, isHidden }, original) => {
      const isTaken = statOf(join(top, path)) !== undefined;
      if (isTaken ? isLater(path) : hasMoved && !isHidden && !tracked.has(path)) {
        // Git has a tracked file's original, but nothing else has an ignored one's.
        if (isHidden)
          moveEntry(original, this.saved.locate(this.saved.add([path])[0] as SavedFile));
        else if (isTaken) leftAlone.push(path);
        return false;
      }
      if (isTaken) this.save([path], true);
      return true;
    });
    const edited = new Set(leftAlone.length > 0 ? listStrays(this.repo).edited : []);
    const paths = listOf(
      leftAlone.filter((path) => edited.has(path)),
      20,
    );
    if (paths)
      this.notify(`check these with \`git diff\`, as you edited a swapped version: ${paths}`);
    this.record.swapped = [];
    this.write();
  }

  /** Writing the record for each of many files would take too long, so their caller writes it. */
  private save(paths: string[], isOneOfMany = false): SavedFile[] {
    const files = this.saved.add(paths);
    if (files.length > 0 && !isOneOfMany) this.write();
    for (const file of files) moveEntry(join(this.repo.top, file.path), this.saved.locate(file));
    return files;
  }

  /**
   * Tells a person's edit from what a command wrote. Either is saved, so a mistake loses nothing.
   */
  private editFinder(): (path: string) => boolean {
    if (!this.isAttended || this.current?.isMutant) return () => false;
    const changedAt = (path: string) => statOf(join(this.repo.top, path))?.ctimeMs ?? 0;
    if (!this.current) {
      // On the unchanged code, a generator rewrites a tracked file with the same content.
      const touched = listTouched(this.repo).filter(
        (path) => changedAt(path) > this.record.startedAt,
      );
      const { edited } = listStrays(this.repo);
      for (const path of touched) if (!edited.includes(path)) this.written.add(path);
    }
    return (path) =>
      !this.written.has(path) &&
      !SNAPSHOT.test(path) &&
      !this.wasBuilding(changedAt(path)) &&
      !GENERATED.test(peekText(join(this.repo.top, path))?.slice(0, 500) ?? "");
  }

  private wasBuilding(time: number): boolean {
    return this.builds.some(([startedAt, endedAt]) => time >= startedAt && time <= endedAt + 1);
  }

  /** Must be asked before anything is moved, as that changes the times of files and folders. */
  private laterThanKill(): (path: string) => boolean {
    if (this.killedAt === Number.POSITIVE_INFINITY) return () => false;
    const { edited, added } = listStrays(this.repo);
    const paths = [...edited, ...added, ...this.record.swapped.map(({ path }) => path)];
    const later = new Set(paths.filter((path) => this.changedAfterKill(path)));
    return (path) => later.has(path);
  }

  /** A deleted file goes by the time of the nearest folder that is still there. */
  private changedAfterKill(path: string): boolean {
    if (this.killedAt === Number.POSITIVE_INFINITY) return false;
    const stats = selfAndParents(path).flatMap((one) => statOf(join(this.repo.top, one)) ?? []);
    return (stats[0]?.ctimeMs ?? 0) > this.killedAt;
  }

  private write(): void {
    const file = join(this.folder, "record.json");
    writeFileSync(`${file}.draft`, JSON.stringify(this.record), { flush: this.isAttended });
    renameSync(`${file}.draft`, file);
  }
}
