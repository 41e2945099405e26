import { join } from "node:path";
import { peekText } from "../fs/read.ts";
import type { TaskFile } from "../gate/rules/history.ts";
import type { Version } from "../git/changes.ts";
import { type Hunk, hunksBetween } from "../git/checkout.ts";
import { findObjects, readObjects, SUBMODULE } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { languageOf } from "../languages/index.ts";
import { essenceOf, parse } from "../languages/syntax.ts";
import type { Change } from "../workspace/snapshot.ts";
import type { Swap } from "./sandbox/file-swap.ts";

export const isFile = (version: Version | null): version is Version =>
  version?.mode.startsWith("100") === true;

/** The changed files, as the base and the checkout have them. */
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

  /** `root` holds the checkout, with nothing swapped. */
  static async of(repo: Repo, changes: Change[], root: string): Promise<Versions> {
    const versions = new Versions(repo, changes);
    for (const { path } of versions.rust()) {
      const { isTestModule } = await import("../languages/rust.ts");
      if (isTestModule(path, (parent) => peekText(join(root, parent))))
        versions.testModules.add(path);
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

  /** The base's source, under the checkout's tests. */
  async oldSource(): Promise<Swap> {
    const source = this.changes.filter(
      (change) => change.kind === "source" && !this.isTest(change),
    );
    const swap: Swap = new Map(source.map(({ path, before }) => [path, before]));
    for (const [{ path, after }, text] of await this.grafted("before", "after")) {
      if (text === this.text(after)) swap.delete(path);
      else swap.set(path, text);
    }
    return swap;
  }

  /** The base's tests, on the checkout's source. `edited` are the files in which they differ. */
  async oldTests(): Promise<{ swap: Swap; edited: string[] }> {
    const tests = this.changes.filter((change) => this.isTest(change));
    const swap: Swap = new Map(tests.map(({ path, before }) => [path, before]));
    const edited = tests.filter(({ before }) => before).map(({ path }) => path);
    for (const [{ path, before, after }, text] of await this.grafted("after", "before")) {
      if (text === this.text(after)) continue;
      swap.set(path, text);
      if (/\btest\b|```/.test(this.text(before))) edited.push(path);
    }
    return { swap, edited };
  }

  /**
   * The lines of a file, from 1, that its task added. Where tasks share the file and git no longer has it as this one
   * left it, they are all that the change added, and not `exact`.
   */
  added({ path, found, left, isShared }: TaskFile): { lines: number[]; exact: boolean } {
    const { before = null, after = null, renamedFrom } = this.get(path) ?? {};
    if (!isFile(after)) return { lines: [], exact: true };
    const origin = (before ?? renamedFrom)?.blob;
    const blobs = [left, found ?? []].flat();
    const isKept = () =>
      blobs.every((blob) => /^[0-9a-f]+$/.test(blob)) &&
      findObjects(this.repo, blobs).every((one) => one?.type === "blob");
    const lines = this.addedBetween(origin, after);
    if (!isShared || !isKept()) return { lines, exact: !isShared };
    const written = this.addedBetween(found ?? origin, { ...after, blob: left });
    const own = new Set(follow(written, hunksBetween(this.repo, left, after.blob)));
    // After a rebase, the file as the task left it also differs by what the base changed.
    return { lines: lines.filter((line) => own.has(line)), exact: true };
  }

  /** Whether these files do just what the base's do: only comments, types, layout or inline tests differ. */
  async areInert(paths: string[]): Promise<boolean> {
    const changes = paths
      .filter((path) => !this.testModules.has(path))
      .map((path) => this.get(path));
    if (!changes.every((change) => change && languageOf(change.path))) return false;
    for (const { path, before, after } of changes as Change[]) {
      if ([before, after].some((version) => version && !isFile(version))) return false;
      this.load([before, after]);
      const [old, now] = await Promise.all(
        [before, after].map((version) => parse(path, this.text(version))),
      );
      if (!old || !now || (!path.endsWith(".pyi") && essenceOf(old) !== essenceOf(now)))
        return false;
    }
    return true;
  }

  /** Whether one of these Rust files is a module of tests, or has other inline tests than the base's. */
  async changeInlineTests(paths: string[]): Promise<boolean> {
    const { swap } = await this.oldTests();
    return paths.some((path) => swap.has(path));
  }

  private addedBetween(from: string | undefined, to: Version): number[] {
    const hunks = from
      ? hunksBetween(this.repo, from, to.blob)
      : [{ first: 1, added: this.text(to).split("\n").length }];
    return hunks.flatMap(({ first, added }) =>
      Array.from({ length: added }, (_, offset) => first + offset),
    );
  }

  private rust(): Change[] {
    return this.changes.filter(
      ({ kind, path }) => kind === "source" && languageOf(path) === "rust",
    );
  }

  /** Each edited Rust file that holds tests, with the code of one side and the tests of the other. */
  private async grafted(
    code: "before" | "after",
    tests: "before" | "after",
  ): Promise<[Change, string][]> {
    const edited = this.rust().filter(
      (change) => isFile(change.before) && isFile(change.after) && !this.isTest(change),
    );
    this.load(edited.flatMap(({ before, after }) => [before, after]));
    const files: [Change, string][] = [];
    for (const change of edited) {
      const texts = [this.text(change[code]), this.text(change[tests])];
      if (!texts.some((text) => /test|```/.test(text))) continue;
      const [ours, theirs] = await Promise.all(texts.map((text) => parse(change.path, text)));
      if (ours && theirs)
        files.push([change, (await import("../languages/rust.ts")).withTestsOf(ours, theirs)]);
    }
    return files;
  }
}

/** Where these lines stand after later edits. One that was edited in its place is still itself; one that was rewritten is gone. */
function follow(lines: number[], hunks: Hunk[]): number[] {
  let [next, shift] = [0, 0];
  return lines.flatMap((line) => {
    let hunk = hunks[next];
    for (; hunk && hunk.first + hunk.removed <= line + shift; hunk = hunks[++next])
      shift += hunk.added - hunk.removed;
    return hunk && hunk.first <= line + shift && hunk.added !== hunk.removed ? [] : line + shift;
  });
}
