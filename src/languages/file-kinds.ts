import { matcher } from "../fs/glob.ts";
import { HOME, PROSE } from "../fs/layout.ts";
import type { Rules } from "../model/events.ts";
import type { FileKind } from "../model/file-kind.ts";
import { hasKnownComments } from "./comments.ts";
import { pathMatcher } from "./index.ts";

const NOTICES = [
  /(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS)(-[A-Z0-9]+)?(\.txt)?$/,
  /(^|\/)(CHANGELOG|CHANGES|HISTORY|NEWS|TODO)(-[A-Z0-9]+)?(\.txt)?$/,
];

const MEDIA = /\.(png|jpe?g|gif|svg|webp|avif|ico|icns|bmp|mp[34]|webm|mov|woff2?|[ot]tf|pdf)$/i;
/** Folders that show, describe or measure the product, at the top of a project or a package. */
const SIDE_FOLDER =
  /^((packages|crates)\/[^/]+\/)?(docs?|documentation|examples?|samples|bench(es|marks?)?|fuzz)\//;

/** Scripts that build, check or release the project, and completions for a shell. */
const CHORES = "release|publish|build|bootstrap|bump|changelog|lint|format|generate|coverage|bench";
const CHORE_SCRIPT = new RegExp(
  `^(scripts?|tools|hack|ci)/([^/]*[-_])?(${CHORES})([-_.][^/]*)?$|` +
    String.raw`(^|/)completions?/([^/]+\.(bash|zsh|fish|ps1|elv|nu)|_\w+)$`,
);

const isAlwaysIgnored = pathMatcher("ignored");
const isUsualSupport = pathMatcher("support");
const isUsualTest = pathMatcher("tests");
const isNeverTest = pathMatcher("neverTests");

/** Whether a support file says what is installed where the tests run. */
export const isDependencyFile = pathMatcher("dependencies");

/** Whether a file is code, in any language. */
export function isCode(path: string): boolean {
  return hasKnownComments(path) && !looksLikeData(path) && !isPresentation(path);
}

/** Stylesheets and translations, which tests seldom can check. */
export function isPresentation(path: string): boolean {
  return /\.(s?css|less|sass|pot?|xlf|arb|strings)$|(^|\/)(locales?|i18n)\/.+\.(json|ya?ml)$/.test(
    path,
  );
}

/** Whether the gate is responsible for a file. Its own files are always within its reach. */
export function scopeOf({ paths }: Pick<Rules, "paths">): (path: string) => boolean {
  return paths.only?.length ? matcher([...paths.only, HOME]) : () => true;
}

/** Whether the team's config says what kind a file is, so that its kind is no guess. */
export function declaredKinds({
  paths,
}: Pick<Rules, "paths">): (path: string) => FileKind | undefined {
  const isTest = matcher(paths.tests);
  const isSource = matcher(paths.source ?? []);
  const isSupport = matcher(paths.support);
  const isIgnored = matcher(paths.ignore);
  return (path) => {
    if (isAlwaysIgnored(path)) return "ignored";
    if (isTest(path)) return "test";
    if (isSource(path)) return "source";
    if (isSupport(path)) return "support";
    return isIgnored(path) ? "ignored" : undefined;
  };
}

/** Sorts paths into kinds. The team's own globs come before the built-in patterns. */
export function classifier(rules: Pick<Rules, "paths" | "docsDir">): (path: string) => FileKind {
  const declaredKind = declaredKinds(rules);
  const isInScope = scopeOf(rules);
  const docs = `${rules.docsDir.replace(/^\.\/|\/$/g, "")}/`;
  return (path) => {
    const kind = declaredKind(path) ?? usualKind(path, docs);
    // Tests and their configuration may lie elsewhere than the source that they are for.
    return kind === "source" && !isInScope(path) ? "ignored" : kind;
  };
}

function usualKind(path: string, docs: string): FileKind {
  const looksLikeTest = isUsualTest(path) && !isNeverTest(path);
  if (PROSE.test(path) || MEDIA.test(path) || NOTICES.some((notice) => notice.test(path))) {
    return looksLikeTest && !/(^|\/)README[^/]*$/.test(path) ? "test" : "ignored";
  }
  if (isDependencyFile(path) || isUsualSupport(path)) return "support";
  if (looksLikeTest) return "test";
  if (CHORE_SCRIPT.test(path)) return "support";
  return path.startsWith(docs) || isSideFile(path) ? kindInDocs(path) : "source";
}

/** Whether a file is part of the docs, the examples, the benchmarks or the project's chores. */
export const isSideFile = (path: string): boolean =>
  SIDE_FOLDER.test(path) || CHORE_SCRIPT.test(path);

/** Code in the docs can be imported like any other, so it is not ignored. */
export function kindInDocs(path: string): FileKind {
  return isCode(path) && !hasOnlyTypes(path) ? "support" : "ignored";
}

/** Whether a file is of a sort that contains nothing but types. */
export const hasOnlyTypes = pathMatcher("typesOnly");

const HELPER_NAME =
  "_*(?:test(?:ing)?[-_]?(?:utils?|helpers?|support|kit|lib|data|setup)|fixtures?|mocks?|fakes?)_*";
const TEST_HELPER = new RegExp(
  String.raw`(?:^|/)(?:testing|${HELPER_NAME})/|(?:^|[/._-])${HELPER_NAME}\.\w+$|` +
    String.raw`(?:^|/)(?:conftest\.py|setup[-_]?tests?\.\w+|(?:vitest|jest)\.setup\.\w+)$`,
  "i",
);

/** Whether a file that is not a test has a name that suggests a fixture or a helper for tests. */
export function looksLikeTestHelper(path: string): boolean {
  return TEST_HELPER.test(path);
}

const DATA = /\.(?:json[c5l]?|ndjson|ya?ml|toml|ini|properties|[ct]sv|txt|xml|html?|golden|dat)$/;

/** Whether a file is of a sort that could contain a test's cases as well as a program's data. */
export function looksLikeData(path: string): boolean {
  return DATA.test(path);
}
