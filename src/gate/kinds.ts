// A path is only a first guess at a file's kind. The rest of the repository often says more.

import { posix } from "node:path";
import { selfAndParents } from "../fs/entries.ts";
import type { Change, FileChange } from "../git/changes.ts";
import { fileAt, findObjects, peekTextAt, readObjects } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { grepAt, linksAt, withAttribute } from "../git/trees.ts";
import {
  classifier,
  declaredKinds,
  isCode,
  isSideFile,
  kindInDocs,
  looksLikeTestHelper,
} from "../languages/file-kinds.ts";
import type { Rules } from "../model/events.ts";
import type { FileKind } from "../model/file-kind.ts";

interface Commits {
  base: string;
  head: string;
}

export interface Kinds {
  kindOf: (path: string) => FileKind;
  /** Source that the base branch marks as `linguist-generated`. */
  generated: ReadonlySet<string>;
}

/** Files that make their folder the site of a project's documentation. */
const DOCS_GENERATORS = [
  ...[".vitepress", ".vuepress", "mkdocs.yml", "book.toml", "conf.py"],
  ...["js", "ts", "mjs"].map((extension) => `docusaurus.config.${extension}`),
];
const SITE = /^(?:site|website|www|wiki|book|guide)(?=\/)/;
const IMPORTS = "^[[:space:]]*(import|from|export|use|#include)[[:space:]]|(require|import)[( ]";

/**
 * The kinds of these files. What excuses a file comes from `base`, so that a branch cannot excuse
 * its own. What makes a file part of the product comes from `head`.
 */
export function kindsOf(repo: Repo, { base, head }: Commits, rules: Rules, paths: string[]): Kinds {
  const byPath = classifier(rules);
  const isDeclared = declaredKinds(rules);
  const guessed = paths.filter((path) => !isDeclared(path));
  const source = guessed.filter((path) => byPath(path) === "source");
  const sites = docsSites(repo, base, guessed);
  const isInSite = (path: string) => sites.some((site) => path.startsWith(`${site}/`));
  const kinds = new Map<string, FileKind>([
    ...source.filter(isInSite).map((path) => [path, kindInDocs(path)] as const),
    ...source
      .filter((path) => isBuildScript(repo, base, path))
      .map((path) => [path, "support"] as const),
  ]);
  const kindOf = (path: string) => kinds.get(path) ?? byPath(path);
  const others = guessed.filter((path) => kindOf(path) !== "source");
  const isAside = (path: string) =>
    kinds.has(path) ||
    isSideFile(path) ||
    path.startsWith(rules.docsDir) ||
    looksLikeTestHelper(path);
  const isProduct = (path: string) => kindOf(path) === "source" && !isInSite(path);
  const used = [
    ...linkedFromSource(
      repo,
      head,
      kindOf,
      others.filter((path) => byPath(path) !== "test"),
    ),
    ...importedBySource(repo, head, isProduct, others.filter(isAside).filter(isCode)),
  ];
  for (const path of used) kinds.set(path, "source");
  return { kindOf, generated: new Set(generatedAt(repo, base, source)) };
}

export function withKinds(repo: Repo, commits: Commits, rules: Rules, files: FileChange[]) {
  const { kindOf, generated } = kindsOf(
    repo,
    commits,
    rules,
    files.map(({ path }) => path),
  );
  const changes = files.map(
    (file): Change => ({ ...file, kind: kindOf(file.path), isGenerated: generated.has(file.path) }),
  );
  return { changes, kindOf };
}

/** The folders among these paths that are a documentation site. */
function docsSites(repo: Repo, base: string, paths: string[]): string[] {
  const folders = [...new Set(paths.flatMap((path) => SITE.exec(path) ?? []))];
  return folders.filter((folder) => {
    const markers = DOCS_GENERATORS.map((name) => fileAt(repo, base, `${folder}/${name}`));
    return findObjects(repo, markers).some(Boolean);
  });
}

function isBuildScript(repo: Repo, base: string, path: string): boolean {
  const text = path.endsWith("/setup.py") ? peekTextAt(repo, base, path) : undefined;
  return /^(?:from|import) (?:setuptools|distutils)\b/m.test(text ?? "");
}

/** The files that are also found, through a symbolic link, at a path that is source. */
function linkedFromSource(repo: Repo, head: string, kindOf: Kinds["kindOf"], paths: string[]) {
  const links = paths.length > 0 ? linksAt(repo, head) : [];
  return links.flatMap(([link, written]) => {
    const target = posix.join(posix.dirname(link), written).replace(/\/$/, "");
    return paths.filter(
      (path) =>
        (path === target || path.startsWith(`${target}/`)) &&
        kindOf(link + path.slice(target.length)) === "source",
    );
  });
}

function importedBySource(
  repo: Repo,
  head: string,
  isProduct: (path: string) => boolean,
  paths: string[],
) {
  if (paths.length === 0) return [];
  const modules = paths.map((path) => {
    const module = path.replace(/(?:\/(?:index|__init__|mod))?\.\w+$/, "");
    // Go imports a folder.
    const parts = (path.endsWith(".go") ? posix.dirname(path) : module).split("/").slice(-2);
    return { path, parts: parts.map((part) => part.replace(/[^\w-]/g, ".")) };
  });
  const names = [...new Set(modules.map(({ parts }) => parts.at(-1)))].join("|");
  const lines = grepAt(repo, head, `(${IMPORTS}).*(${names})`).filter(
    ({ path }) => isProduct(path) && isCode(path) && !looksLikeTestHelper(path),
  );
  return modules
    .filter(({ path, parts }) => {
      const named = new RegExp(`(?<![\\w-])${parts.join("(?:[./]|::| import )")}(?![\\w-])`);
      const beside = new RegExp(`["' ]\\./?${parts.at(-1)}(?![\\w-])`);
      const isBeside = (other: string) => posix.dirname(other) === posix.dirname(path);
      return lines.some(
        ({ line, path: by }) => named.test(line) || (isBeside(by) && beside.test(line)),
      );
    })
    .map(({ path }) => path);
}

function generatedAt(repo: Repo, base: string, paths: string[]): string[] {
  const folders = paths.flatMap((path) => selfAndParents(repo.prefix + path).map(posix.dirname));
  const names = [...new Set(folders)].map((one) => `${base}:${posix.join(one, ".gitattributes")}`);
  const blobs = findObjects(repo, names).flatMap((one) => (one?.type === "blob" ? one.id : []));
  const isMarked = readObjects(repo, blobs).some((text) => text.includes("linguist-generated"));
  return isMarked ? withAttribute(repo, base, "linguist-generated", paths) : [];
}
