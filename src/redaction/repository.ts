import { lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "dotenv";
import { HOME } from "../fs/layout.ts";
import {
  type LocalFiles,
  localFiles,
  recentlyChangedFiles,
  trackedFiles,
} from "../git/file-lists.ts";
import { findObjects } from "../git/objects.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { anyOf } from "../runner/patterns.ts";
import { credentialsInFile } from "./variables.ts";

/** Past these limits a text counts as absent, so a huge repository only gets more masks. */
const MAX_FILES = 2_000;
const MAX_FILE_BYTES = 2 ** 19;
const MAX_TOTAL_BYTES = 2 ** 22;
const MAX_SEARCHED_BYTES = 2 ** 31;
const MAX_COMMIT_LOOKUPS = 50;
/** How far to look for `.env` files inside git-ignored folders. */
const MAX_IGNORED_FOLDERS = 1_000;
const MAX_SETTINGS_FILES = 100;

const ENV_FILE = /(?:^|\/)\.env[^/]*$|\.env$/;
const SETTINGS_FILE =
  /secret|credential|passw|tokens?\b|keys?\b|config|settings|\.local\b|^\.\w+rc$|\.tfvars$/i;
const DEPENDENCIES = /(?:^|\/)(?:node_modules|site-packages|\.git|\.superpowers\/local)\/$/;
const LOCKFILE = /[-.]lock(?:\.\w+)?$|\.sum$|\.min\.\w+$/;
const TEST_PATH = /test|spec/i;
/** Any other untracked file, such as a log, may be a copy of the very output that is redacted. */
const SOURCE_FILE = anyOf([
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kts?|scala|rb|php|cs|swift)$/,
  /\.(?:[ch](?:pp)?|cc|exs?|dart|lua|pl|sh|bats|feature)$/,
]);

/** What redaction needs to know about a repository. Each part is read when it is first needed. */
export class Repository {
  private readonly repo: Repo | undefined;
  private local: LocalFiles | undefined;
  private paths: string[] | undefined;
  private drafts = new Set<string>();
  /** The list of paths, then the files that have been read, all in lower case. */
  private readonly texts: { content: string; isDraft: boolean }[] = [];
  /** The files still to read; the most likely one is last. */
  private unread: string[] = [];
  private readonly read = new Set<string>();
  private readonly answers = new Map<string, boolean>();
  private readonly commits = new Map<string, boolean>();
  private readBytes = 0;
  private searchedBytes = 0;
  private hint = "";

  constructor(root: string) {
    this.repo = findRepo(root);
  }

  /** The variables of uncommitted `.env` files, and the credentials in git-ignored settings. */
  localVariables(): [name: string, value: string][] {
    const { top = "" } = this.repo ?? {};
    const { ignored, untracked } = this.localFiles();
    const hidden = expandFolders(top, ignored).filter((path) => !path.includes(`${HOME}/local/`));
    const read = (path: string) => readFile(join(top, path), statSync);
    return [
      ...[...untracked, ...hidden]
        .filter((path) => ENV_FILE.test(path))
        .flatMap((path) => Object.entries(parse(read(path)))),
      ...hidden
        .filter((path) => SETTINGS_FILE.test(basename(path)) && !SOURCE_FILE.test(path))
        .slice(0, MAX_SETTINGS_FILES)
        .flatMap((path) => credentialsInFile(basename(path), read(path))),
    ];
  }

  /** Makes the next search start with the files that `text` names, as a stack trace does. */
  preferFilesNamedIn(text: string): void {
    this.hint = text;
  }

  /**
   * Whether `text` is, as whole words and in any case, in a committed file or path. Drafts are new
   * source files, and files that have changed since the last commit.
   */
  contains(text: string, withDrafts: boolean): boolean {
    const key = `${withDrafts} ${text}`;
    const answer = this.answers.get(key) ?? this.search(text.toLowerCase(), withDrafts);
    this.answers.set(key, answer);
    return answer;
  }

  isCommitId(text: string): boolean {
    if (!this.repo || !/^[0-9a-f]{7,64}$/.test(text)) return false;
    if (!this.commits.has(text) && this.commits.size < MAX_COMMIT_LOOKUPS) {
      this.commits.set(text, findObjects(this.repo, [text])[0] !== undefined);
    }
    return this.commits.get(text) ?? false;
  }

  private localFiles(): LocalFiles {
    this.local ??= this.repo ? localFiles(this.repo) : { modified: [], untracked: [], ignored: [] };
    return this.local;
  }

  private search(text: string, withDrafts: boolean): boolean {
    if (!this.repo || this.searchedBytes > MAX_SEARCHED_BYTES) return false;
    this.paths ??= this.listFiles(this.repo);
    const named = new Set(this.hint.match(/[\w.-]{1,100}\.\w{1,10}/g));
    this.hint = "";
    if (named.size > 0) {
      const files = this.paths.filter((path) => named.has(basename(path)));
      for (const path of files.slice(0, 100)) this.readInto(this.repo, path);
    }
    for (let index = 0; index < this.texts.length || this.readNext(this.repo); index++) {
      const { content = "", isDraft } = this.texts[index] ?? {};
      if (isDraft && !withDrafts) continue;
      this.searchedBytes += content.length;
      if (containsWords(content, text)) return true;
    }
    return false;
  }

  private listFiles(repo: Repo): string[] {
    const { modified, untracked } = this.localFiles();
    const added = untracked.filter((path) => SOURCE_FILE.test(path));
    const tracked = trackedFiles(repo);
    const isTracked = new Set(tracked);
    this.drafts = new Set([...modified, ...added]);
    const likely = [
      ...this.drafts,
      ...recentlyChangedFiles(repo).filter((path) => isTracked.has(path)),
      ...tracked.filter((path) => TEST_PATH.test(path)),
    ];
    const paths = [...new Set([...likely, ...tracked])].filter(
      (path) => !`/${path}`.includes(`/${HOME}/ledger/`) && !LOCKFILE.test(path),
    );
    this.texts.push({ content: paths.join("\n").toLowerCase(), isDraft: false });
    this.unread = paths.slice(0, MAX_FILES).reverse();
    return paths;
  }

  private readNext(repo: Repo): boolean {
    while (this.readBytes < MAX_TOTAL_BYTES) {
      const path = this.unread.pop();
      if (path === undefined) break;
      if (this.readInto(repo, path)) return true;
    }
    return false;
  }

  private readInto({ top }: Repo, path: string): boolean {
    if (this.read.has(path)) return false;
    this.read.add(path);
    // A tracked link may lead to a file that is not tracked.
    const content = readFile(join(top, path), lstatSync, MAX_FILE_BYTES);
    if (content.includes("\0")) return false;
    this.readBytes += content.length;
    this.texts.push({ content: content.toLowerCase(), isDraft: this.drafts.has(path) });
    return true;
  }
}

function containsWords(content: string, text: string): boolean {
  const joins = (left = "", right = "") => /^[a-z0-9]{2}$/.test(left + right);
  for (let at = content.indexOf(text); at >= 0; at = content.indexOf(text, at + 1)) {
    if (!joins(content[at - 1], text[0]) && !joins(text.at(-1), content[at + text.length])) {
      return true;
    }
  }
  return false;
}

/** The paths, and what is inside the folders among them, nearest first. */
function expandFolders(top: string, paths: string[]): string[] {
  const all = [...paths];
  let opened = 0;
  for (const path of all) {
    if (!path.endsWith("/") || DEPENDENCIES.test(path)) continue;
    if (++opened > MAX_IGNORED_FOLDERS) break;
    try {
      for (const entry of readdirSync(join(top, path), { withFileTypes: true })) {
        all.push(`${path}${entry.name}${entry.isDirectory() ? "/" : ""}`);
      }
    } catch {
      // The user's commands cannot read this folder either.
    }
  }
  return all;
}

/** Empty for anything but a readable regular file: reading a named pipe would block. */
function readFile(path: string, stat: typeof statSync, maxBytes = MAX_TOTAL_BYTES): string {
  try {
    const stats = stat(path);
    return stats.isFile() && stats.size <= maxBytes ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
