import { findObjects, readObjects } from "../../git/objects.ts";
import type { Repo } from "../../git/repo.ts";
import type { Anchor } from "../../model/roborev.ts";
import { FileVersion } from "./anchor.ts";
import { parseLocation } from "./policy.ts";

/** Larger files are not text that a reviewer points into. They are compared by their blob ids. */
const MAX_FILE_BYTES = 4 * 2 ** 20;

/** Reads the files that findings point at. Paths are from the repository's root, as reviewers'. */
export class ReviewedFiles {
  private readonly repo: Repo;
  private readonly changed: string[];
  private readonly versions = new Map<string, FileVersion | undefined>();

  /** `changed` has every file that the branch changes. */
  constructor(repo: Repo, changed: string[]) {
    this.repo = repo;
    this.changed = changed;
  }

  /** Reads many versions with two git processes, so that later calls of `at` need none. */
  load(wanted: [commit: string, path: string][]): void {
    const byName = new Map(wanted.map(([commit, path]) => [`${commit}:${path}`, path]));
    const names = [...byName.keys()].filter((name) => !this.versions.has(name));
    const objects = findObjects(this.repo, names);
    const small = objects.flatMap((one) =>
      one?.type === "blob" && one.size <= MAX_FILE_BYTES ? one.id : [],
    );
    const texts = new Map(readObjects(this.repo, small).map((bytes, at) => [small[at], bytes]));
    for (const [index, name] of names.entries()) {
      const [object, path = ""] = [objects[index], byName.get(name)];
      const bytes = texts.get(object?.id);
      const text = bytes && !bytes.includes(0) ? new TextDecoder().decode(bytes) : object?.id;
      this.versions.set(
        name,
        object?.type === "blob" ? new FileVersion(path, text ?? "") : undefined,
      );
    }
  }

  /** Undefined if the commit has no such file. */
  at(commit: string, path: string): FileVersion | undefined {
    this.load([[commit, path]]);
    return this.versions.get(`${commit}:${path}`);
  }

  /** The file that a location names. A reviewer may give only the end of its path, or all of it. */
  pathOf(location: string | undefined): string | undefined {
    const { path } = parseLocation(location);
    if (!path || this.changed.includes(path)) return path;
    const longer = this.changed.filter((file) => file.endsWith(`/${path}`));
    if (longer.length === 1) return longer[0];
    const isAbsolute = /^(?:[/~]|[ab]\/)/.test(path);
    const shorter = this.changed.filter((file) => isAbsolute && path.endsWith(`/${file}`));
    return (
      shorter.sort((a, b) => b.length - a.length)[0] ?? (path.includes("..") ? undefined : path)
    );
  }

  anchorOf(location: string | undefined, commit: string): Anchor | undefined {
    const path = this.pathOf(location);
    if (!path) return undefined;
    const { line, endLine } = parseLocation(location);
    const deleted = this.changed.includes(path) ? new FileVersion(path, "") : undefined;
    return (this.at(commit, path) ?? deleted)?.anchorAt(line, endLine);
  }

  /**
   * An anchor's file at a commit, under another name if it was renamed. Empty if it was deleted.
   */
  follow(anchor: Anchor, commit: string): FileVersion {
    const own = this.at(commit, anchor.path);
    if (own) return own;
    this.load(this.changed.map((path) => [commit, path]));
    const others = this.changed.flatMap((path) => this.at(commit, path) ?? []);
    return (
      others.find(({ content }) => content === anchor.content) ??
      others.find((file) => file.has(anchor)) ??
      new FileVersion(anchor.path, "")
    );
  }
}
