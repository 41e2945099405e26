import { matcher } from "../fs/glob.ts";
import { PROSE } from "../fs/layout.ts";
import type { Rules } from "../model/events.ts";
import type { FileKind } from "../model/file-kind.ts";
import { languageOf, pathMatcher } from "./index.ts";

// The patterns here belong to no one language. Each language's own are in its file.

/** Code that sp cannot parse. */
const OTHER_CODE = /\.(kt|rb|php|c|cc|cpp|h|cs|sh)$/;
const NOTICES = [
  /(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS)(-[A-Z0-9]+)?(\.txt)?$/,
  /(^|\/)(CHANGELOG|CHANGES|HISTORY)(-[A-Z0-9]+)?(\.txt)?$/,
];

const isAlwaysIgnored = pathMatcher(
  "ignored",
  /(^|\/)\.superpowers\/(?!config\.yml$|\.git(attributes|ignore)$|action\/|bin\/)/,
  /(^|\/)(\.DS_Store|Thumbs\.db)$/,
);

const isUsualSupport = pathMatcher(
  "support",
  /^vendor\//,
  /(^|\/)\.(github|gitlab|circleci|buildkite|ci|devcontainer|vscode|idea|config)\//,
  /(^|\/)\.(superpowers|claude|claude-plugin|agents|codex|cursor|gemini|opencode)\//,
  /(^|\/)((GNUm|M|m)akefile|[Jj]ustfile|Taskfile\.ya?ml|CMakeLists\.txt)$/,
  /(^|\/)(Gemfile(\.lock)?|composer\.(json|lock)|renovate\.json[c5]?)$/,
  /(^|\/)(Dockerfile(\.\w+)?|(docker-)?compose[^/]*\.ya?ml)$/,
  /(^|\/)(Jenkinsfile|azure-pipelines\.yml|codecov\.ya?ml|CODEOWNERS)$/,
  /(^|\/)\.(git\w+|git-blame-ignore-revs|editorconfig|mailmap|tool-versions)$/,
  /(^|\/)\.(\w+-version|\w+ignore|\w+rc(\.\w+)?|[\w-]+\.(ya?ml|toml|json))$/,
);

const isUsualTest = pathMatcher(
  "tests",
  /(^|\/)(tests?|testdata|e2e|__(tests|fixtures|snapshots|mocks)__)\/|^fixtures\//,
  /(^|\/)spec\/.+\.rb$/,
  /\.(test|spec|test-d)\.\w+$|\.snap$/,
);
const isNeverTest = pathMatcher("neverTests");

/** Whether a file is code, in any language. */
export function isCode(path: string): boolean {
  return languageOf(path) !== undefined || OTHER_CODE.test(path);
}

/** Sorts paths into kinds. The team's own globs come before the built-in patterns. */
export function classifier({
  paths,
  docsDir,
}: Pick<Rules, "paths" | "docsDir">): (path: string) => FileKind {
  const isTest = matcher(paths.tests);
  const isSource = matcher(paths.source ?? []);
  const isSupport = matcher(paths.support);
  const isIgnored = matcher(paths.ignore);
  const docs = `${docsDir.replace(/^\.\/|\/$/g, "")}/`;
  return (path) => {
    if (isAlwaysIgnored(path)) return "ignored";
    if (isTest(path)) return "test";
    if (isSource(path)) return "source";
    if (isSupport(path)) return "support";
    if (isIgnored(path)) return "ignored";
    const looksLikeTest = isUsualTest(path) && !isNeverTest(path);
    if (PROSE.test(path) || NOTICES.some((notice) => notice.test(path))) {
      return looksLikeTest && !/(^|\/)README[^/]*$/.test(path) ? "test" : "ignored";
    }
    if (isUsualSupport(path)) return "support";
    if (looksLikeTest) return "test";
    // Code in the docs folder can be imported like any other, so it is not ignored.
    if (path.startsWith(docs)) return isCode(path) && !hasOnlyTypes(path) ? "support" : "ignored";
    return "source";
  };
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
