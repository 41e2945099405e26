import {
  chmodSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { foldersOf, removeEntry, statOf } from "../../fs/entries.ts";
import type { Version } from "../../git/changes.ts";
import { restoreFiles, untrackedIn, writeVersions } from "../../git/checkout.ts";
import { readStatus } from "../../git/status.ts";
import { Outputs } from "./build-output.ts";
import type { Place } from "./sandbox.ts";

/** How a tree differs from the checkout: for a path from the project's root, a version in git, a text, or no file. */
export type Swap = Map<string, Version | string | null>;

type Original = { bytes: Buffer; mode: number } | { link: string } | null;

/** Swaps a place's files, and puts them back byte for byte. Its own paths are from the top. */
export class Stage {
  private readonly place: Place;
  private readonly scratch: string;
  private readonly lasting: boolean;
  private readonly originals = new Map<string, Original>();
  private readonly lastSecond = new Map<string, number>();
  private readonly since = Date.now();
  private hidden: string[] = [];
  private known: Outputs | undefined;

  /** `lasting` is for a place that outlives the gate, and so must get its build output back too. */
  constructor(place: Place, scratch: string, lasting: boolean) {
    this.place = place;
    this.scratch = scratch;
    this.lasting = lasting;
  }

  /** The git-ignored files that tests could be running in place of these sources. */
  standIns(sources: string[]): string[] {
    return this.outputs().standIns(sources.map((path) => this.place.repo.prefix + path));
  }

  /** Makes the tree the checkout with this swap, and without the `hidden` ignored files. */
  show(swap: Swap, hidden: string[]): void {
    const { repo } = this.place;
    this.reset();
    const files = [...swap].map(([path, content]) => [repo.prefix + path, content] as const);
    const gone = files.flatMap(([path, content]) => (content === null ? path : []));
    if (this.lasting) this.outputs().keep();
    this.hidden = gone.length > 0 ? [...hidden, ...this.outputs().madeFrom(gone)] : hidden;
    if (this.hidden.length > 0) this.outputs().hide(this.hidden);
    for (const [path] of files) this.originals.set(path, this.read(path));
    for (const path of gone) if (this.originals.get(path)) removeEntry(repo.top, path);
    const versions: [string, Version][] = [];
    for (const [path, content] of files) {
      const original = this.originals.get(path);
      if (typeof content !== "string")
        versions.push(...(content ? [[path, content] as [string, Version]] : []));
      else if (original && "mode" in original)
        this.write(path, { bytes: Buffer.from(content), mode: original.mode });
    }
    writeVersions(repo, join(this.scratch, "index"), versions);
    for (const [path, content] of files) if (content !== null) this.markNew(path);
  }

  /** Puts back all that was swapped, and all that commands wrote or left, such as snapshots. */
  private reset(): void {
    const { repo, untracked: found } = this.place;
    for (const [path, original] of this.originals)
      if (!original && this.read(path)) removeEntry(repo.top, path);
    for (const [path, original] of this.originals) if (original) this.write(path, original);
    const written = [...this.originals.keys()];
    this.originals.clear();
    this.known?.restore(this.hidden);
    this.hidden = [];
    const status = readStatus(repo);
    const untracked = untrackedIn(status);
    for (const path of untracked) if (!found.has(path)) removeEntry(repo.top, path, this.since);
    const edited = status.unstaged.filter((path) => !untracked.has(path));
    restoreFiles(repo, edited);
    for (const path of [...written, ...edited]) this.markNew(path);
  }

  close(): void {
    if (this.lasting) {
      this.reset();
      this.known?.restoreAll();
    }
    this.place.leave();
  }

  private outputs(): Outputs {
    this.known ??= new Outputs(this.place.repo, join(this.scratch, "outputs"));
    return this.known;
  }

  private read(path: string): Original {
    const { top } = this.place.repo;
    const stat = statOf(join(top, path));
    // Behind a link, the file is somebody else's.
    const isLinked = () =>
      foldersOf(path).some((dir) => dir !== "." && statOf(join(top, dir))?.isSymbolicLink());
    if (!stat || stat.isDirectory() || isLinked()) return null;
    this.lastSecond.set(
      path,
      Math.max(this.lastSecond.get(path) ?? 0, Math.floor(stat.mtimeMs / 1000)),
    );
    if (stat.isSymbolicLink()) return { link: readlinkSync(join(top, path)) };
    return { bytes: readFileSync(join(top, path)), mode: stat.mode };
  }

  private write(path: string, content: NonNullable<Original>): void {
    const file = join(this.place.repo.top, path);
    mkdirSync(dirname(file), { recursive: true });
    // Never written through: a package manager may have hard-linked the file.
    rmSync(file, { force: true, recursive: true });
    if ("link" in content) symlinkSync(content.link, file);
    else {
      writeFileSync(file, content.bytes);
      chmodSync(file, content.mode);
    }
  }

  /** Caches such as Python's know a file by its size and the second of its last change, so no two versions share one. */
  private markNew(path: string): void {
    const file = join(this.place.repo.top, path);
    const time = Math.max(Date.now() / 1000, (this.lastSecond.get(path) ?? 0) + 1);
    this.lastSecond.set(path, Math.floor(time));
    if (statOf(file)) lutimesSync(file, time, time);
  }
}
