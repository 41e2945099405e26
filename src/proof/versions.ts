import { join } from "node:path";
import { peekText } from "../fs/read.ts";
import type { Change, Version } from "../git/changes.ts";
import { type Hunk, hunksBetween } from "../git/checkout.ts";
import { findObjects, readObjects, SUBMODULE } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { declaredTests } from "../languages/declared-tests.ts";
import { hasOnlyTypes } from "../languages/file-kinds.ts";
import { languageOf } from "../languages/index.ts";
import { behaveAlike, parse } from "../languages/parse.ts";
import type { TargetFile } from "./request.ts";
import type { Swap } from "./sandbox/file-swap.ts";

/** Among the source, a file with such a name is a test only if it declares one. */
const MAYBE_TEST = /-test\.[cm]?[jt]s$|(^|\/)test-[^/]+\.[cm]?js$/;

export const isFile = (version: Version | null): version is Version =>
  version?.mode.startsWith("100") === true;

/** The changed files, as they are on the base branch and in the checkout. */
export class Versions {
  readonly changes: Change[];
  private readonly repo: Repo;
  private readonly byPath: Map<string, Change>;
  private readonly texts = new Map<string, string>();
  private readonly testModules = new Set<string>();

  private constructor(repo: Repo, changes: Change[]) {
    this.repo = repo;
    this.changes = changes.filter(
      ({ before, after }) => before?.mode !== SUBMODULE && after?.mode !== SUBMODULE,
    );
    this.byPath = new Map(this.changes.map((change) => [change.path, change]));
  }

  /** `root` is the checkout, with no file swapped. */
  static async of(repo: Repo, changes: Change[], root: string): Promise<Versions> {
    const versions = new Versions(repo, changes);
    const read = (path: string) => peekText(join(root, path));
    for (const { kind, path } of versions.changes) {
      if (kind !== "source") continue;
      const hasTests = () => declaredTests(path, read(path) ?? "").length > 0;
      const isTestModule = languageOf(path)?.inlineTests?.isTestModule?.(path, read);
      if (isTestModule || (MAYBE_TEST.test(path) && hasTests())) versions.testModules.add(path);
    }
    return versions;
  }

  get(path: string): Change | undefined {
    return this.byPath.get(path);
  }

  isTest({ kind, path }: Change): boolean {
    return kind === "test" || this.testModules.has(path);
  }

  /** Reads many versions with one git process. */
  load(versions: (Version | null)[]): void {
    const blobs = [...new Set(versions.filter(isFile).map(({ blob }) => blob))].filter(
      (blob) => !this.texts.has(blob),
    );
    for (const [index, bytes] of readObjects(this.repo, blobs).entries())
      this.texts.set(blobs[index] as string, bytes.toString());
  }

  text(version: Version | null): string {
    this.load([version]);
    return (version && this.texts.get(version.blob)) ?? "";
  }

  /** The old code, with the checkout's tests. */
  async oldSource(): Promise<Swap> {
    const source = this.changes.filter(
      (change) => change.kind === "source" && !this.isTest(change),
    );
    const swap: Swap = new Map(source.map(({ path, before }) => [path, before]));
    for (const [{ path, after }, text] of await this.combined("before", "after")) {
      if (text === this.text(after)) swap.delete(path);
      else swap.set(path, text);
    }
    return swap;
  }

  /** The base branch's tests, with the new code. `edited` lists files whose old tests changed. */
  async oldTests(): Promise<{ swap: Swap; edited: string[] }> {
    const tests = this.changes.filter((change) => this.isTest(change));
    const swap: Swap = new Map(tests.map(({ path, before }) => [path, before]));
    const edited = tests.filter(({ before }) => before).map(({ path }) => path);
    for (const [{ path, before, after }, text] of await this.combined("after", "before")) {
      if (text === this.text(after)) continue;
      swap.set(path, text);
      const old = await parse(path, this.text(before));
      if (old?.language.inlineTests?.ranges(old).length) edited.push(path);
    }
    return { swap, edited };
  }

  /**
   * The lines that a task added to a file, counted from 1. If tasks share the file, and git no
   * longer has the version that this task left, these are all the added lines, and not `exact`.
   */
  added(file: TargetFile, countsSpace = false): { lines: number[]; exact: boolean } {
    const { path, found, left, isShared } = file;
    const { before = null, after = null, renamedFrom } = this.get(path) ?? {};
    if (!isFile(after)) return { lines: [], exact: true };
    const origin = (before ?? renamedFrom)?.blob;
    const blobs = [left, found ?? []].flat();
    const isInGit = () =>
      blobs.every((blob) => /^[0-9a-f]+$/.test(blob)) &&
      findObjects(this.repo, blobs).every((one) => one?.type === "blob");
    const lines = this.addedBetween(origin, after, countsSpace);
    if (!isShared || !isInGit()) return { lines, exact: !isShared };
    const written = this.addedBetween(found ?? origin, { ...after, blob: left }, countsSpace);
    const own = new Set(trackLines(written, hunksBetween(this.repo, left, after.blob)));
    // After a rebase, the file as the task left it also differs by changes to the base branch.
    return { lines: lines.filter((line) => own.has(line)), exact: true };
  }

  /** Whether only comments, types, layout or inline tests changed in these files. */
  async areInert(paths: string[]): Promise<boolean> {
    const changes = paths
      .filter((path) => !this.testModules.has(path))
      .map((path) => this.get(path));
    for (const change of changes) if (!change || !(await this.isInert(change))) return false;
    return true;
  }

  async isInert({ path, before, after }: Change): Promise<boolean> {
    if ([before, after].some((version) => version && !isFile(version))) return false;
    if (hasOnlyTypes(path)) return true;
    // An empty file, or the right to run one, can matter as much as any code.
    if (before?.mode !== after?.mode && !languageOf(path)) return false;
    this.load([before, after]);
    return behaveAlike(path, this.text(before), this.text(after));
  }

  /** Whether one of these source files is a module of tests, or has changed inline tests. */
  async changeInlineTests(paths: string[]): Promise<boolean> {
    const { swap } = await this.oldTests();
    return paths.some((path) => swap.has(path));
  }

  private addedBetween(from: string | undefined, to: Version, countsSpace: boolean): number[] {
    const hunks = from
      ? hunksBetween(this.repo, from, to.blob, countsSpace)
      : [{ first: 1, added: this.text(to).split("\n").length }];
    return hunks.flatMap(({ first, added }) =>
      Array.from({ length: added }, (_, offset) => first + offset),
    );
  }

  /** Each edited file with inline tests, with the code of one side and the tests of the other. */
  private async combined(
    code: "before" | "after",
    tests: "before" | "after",
  ): Promise<[Change, string][]> {
    const edited = this.changes.filter(
      (change) =>
        change.kind === "source" &&
        languageOf(change.path)?.inlineTests?.combine &&
        isFile(change.before) &&
        isFile(change.after) &&
        !this.isTest(change),
    );
    this.load(edited.flatMap(({ before, after }) => [before, after]));
    const files: [Change, string][] = [];
    for (const change of edited) {
      const texts = [this.text(change[code]), this.text(change[tests])];
      const { hint, combine } = languageOf(change.path)?.inlineTests ?? {};
      if (!combine || !texts.some((text) => hint?.test(text))) continue;
      const [ours, theirs] = await Promise.all(texts.map((text) => parse(change.path, text)));
      if (ours && theirs) files.push([change, combine(ours, theirs)]);
    }
    return files;
  }
}

/**
 * Where these lines are after later edits. A line that was edited in place is kept, and one in a
 * rewritten block is dropped.
 */
function trackLines(lines: number[], hunks: Hunk[]): number[] {
  let [next, shift] = [0, 0];
  return lines.flatMap((line) => {
    let hunk = hunks[next];
    for (; hunk && hunk.first + hunk.removed <= line + shift; hunk = hunks[++next])
      shift += hunk.added - hunk.removed;
    return hunk && hunk.first <= line + shift && hunk.added !== hunk.removed ? [] : line + shift;
  });
}
