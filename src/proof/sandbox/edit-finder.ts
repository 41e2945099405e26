import { join } from "node:path";
import { CLOCK_TICK_MS, changedAt } from "../../fs/entries.ts";
import { peekText } from "../../fs/read.ts";
import { listTouched } from "../../git/checkout.ts";
import type { Repo } from "../../git/repo.ts";

const SNAPSHOT =
  /\.snap\b|snapshots?(?:__)?\/|-regressions\/|(?:^|\/)testdata\/|\.(?:golden|received)\b/;
const GENERATED = /@generated|DO NOT EDIT|auto-?generated/i;

/**
 * Tells a person's edit from what a command wrote. Both are saved, so a wrong guess loses nothing:
 * it only decides whether the file is handed back at the end.
 */
export class EditFinder {
  private readonly repo: Repo;
  private readonly builds: [startedAt: number, endedAt: number][] = [];
  /** An editor saves a file once, while a command writes it in every run. */
  private readonly writtenBefore = new Set<string>();

  constructor(repo: Repo) {
    this.repo = repo;
  }

  noteBuild(startedAt: number, endedAt: number): void {
    this.builds.push([startedAt - CLOCK_TICK_MS, endedAt + 1]);
  }

  noteOutput(paths: string[]): void {
    for (const path of paths) this.writtenBefore.add(path);
  }

  /** On the unchanged code, a generator rewrites a tracked file with the same content. */
  noteRewrites(since: number, edited: Set<string>): void {
    for (const path of listTouched(this.repo)) {
      const isRewritten = !edited.has(path) && changedAt(join(this.repo.top, path)) > since;
      if (isRewritten) this.writtenBefore.add(path);
    }
  }

  /** Which of the files that changed during one run look like a person's edits. */
  find(paths: string[]): Set<string> {
    const edits = new Set(paths.filter((path) => this.isEdit(path)));
    this.noteOutput(paths);
    return edits;
  }

  private isEdit(path: string): boolean {
    if (this.writtenBefore.has(path) || SNAPSHOT.test(path)) return false;
    const file = join(this.repo.top, path);
    const time = changedAt(file);
    if (this.builds.some(([startedAt, endedAt]) => time >= startedAt && time <= endedAt)) {
      return false;
    }
    return !GENERATED.test(peekText(file)?.slice(0, 500) ?? "");
  }
}
