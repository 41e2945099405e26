import { matcher } from "../fs/glob.ts";
import { PROSE } from "../fs/layout.ts";
import type { Rules } from "../model/events.ts";

export type Kind = "source" | "test" | "support" | "ignored";

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map((pattern) => pattern.source).join("|"));

const OURS = /(^|\/)\.superpowers\/(?!config\.yml$|\.git(attributes|ignore)$|action\/|bin\/)/;
const CODE = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|rb|php|c|cc|cpp|h|cs|sh)$/;

const LITTER = anyOf(
  /(^|\/)(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.hypothesis|\.nyc_output|[^/]+\.egg-info)\//,
  /(^|\/)(\.DS_Store|Thumbs\.db|\.coverage)$/,
);
const NOTICE =
  /(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGELOG|CHANGES|HISTORY)(-[A-Z0-9]+)?(\.txt)?$/;

const SUPPORT = anyOf(
  /(^|\/)node_modules(\/|$)|^vendor\//,
  /(^|\/)\.(github|gitlab|circleci|buildkite|ci|devcontainer|husky|changeset|vscode|idea|cargo|mvn|yarn|config)\//,
  /(^|\/)\.(superpowers|claude|claude-plugin|agents|codex|cursor|gemini|opencode)\//,
  /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml)$/,
  /(^|\/)([tj]sconfig[^/]*|deno|biome|turbo|nx|lerna|renovate|jest\.config|stryker\.conf(ig)?)\.json[c5]?$/,
  /(^|\/)(vite|vitest|jest|playwright|cypress|karma|ava|babel|eslint|prettier)\.(config|conf|setup|workspace)(\.\w+)+$/,
  /(^|\/)(webpack|rollup|rolldown|tsup|tsdown|build|commitlint|stylelint|stryker)\.config\.[cm]?[jt]s$/,
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(tox|pytest|mypy)\.ini|(conftest|noxfile)\.py|MANIFEST\.in|Pipfile(\.lock)?)$/,
  /(^|\/)((poetry|uv|pdm)\.lock|(ruff|pytest)\.toml|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+\.(txt|in))$/,
  /(^|\/)(go\.(mod|sum|work|work\.sum)|Cargo\.(toml|lock)|rust-toolchain(\.toml)?|(rustfmt|clippy|deny)\.toml)$/,
  /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.(properties|lockfile)|(gradlew|mvnw)(\.bat|\.cmd)?|gradle\/.+)$/,
  /(^|\/)((GNUm|M|m)akefile|[Jj]ustfile|Taskfile\.ya?ml|CMakeLists\.txt|Gemfile(\.lock)?|composer\.(json|lock))$/,
  /(^|\/)(Dockerfile(\.\w+)?|(docker-)?compose[^/]*\.ya?ml|Jenkinsfile|azure-pipelines\.yml|codecov\.ya?ml|CODEOWNERS)$/,
  /(^|\/)\.(git\w+|git-blame-ignore-revs|editorconfig|flake8|mailmap|tool-versions|\w+-version|\w+ignore|\w+rc(\.\w+)?)$/,
  /(^|\/)\.[\w-]+\.(ya?ml|toml|json)$/,
);

const TEST = anyOf(
  /(^|\/)(tests?|testdata|e2e|__(tests|fixtures|snapshots|mocks)__)\/|^fixtures\//,
  /(^|\/)spec\/.+\.([cm]?[jt]sx?|rb|py)$/,
  /\.(test|spec|test-d)\.\w+$|\.snap$|_test\.(go|py|rs)$|[-_]test\.[cm]?[jt]s$/,
  /(^|\/)(test_[^/]+\.py|tests?\.(py|rs|[cm]?[jt]s)|test-[^/]+\.[cm]?js)$/,
);
// Under src/main a folder called "test" is a Java package like any other.
const JAVA_SOURCE = /^((?!(^|\/)tests?\/).)*src\/main\//;

/** Sorts paths into kinds. The team's own globs come before the built-in ones. */
export function classifier({
  paths,
  docsDir,
}: Pick<Rules, "paths" | "docsDir">): (path: string) => Kind {
  const isTest = matcher(paths.tests);
  const isSupport = matcher(paths.support);
  const isIgnored = matcher(paths.ignore);
  const docs = `${docsDir.replace(/^\.\/|\/$/g, "")}/`;
  return (path) => {
    if (OURS.test(path) || LITTER.test(path)) return "ignored";
    if (isTest(path)) return "test";
    if (isSupport(path)) return "support";
    if (isIgnored(path)) return "ignored";
    const test = TEST.test(path) && !JAVA_SOURCE.test(path);
    if (PROSE.test(path) || NOTICE.test(path))
      return test && !/(^|\/)README[^/]*$/.test(path) ? "test" : "ignored";
    if (SUPPORT.test(path)) return "support";
    if (test) return "test";
    // Code among the docs can be imported like any other, so it stays in sight.
    if (path.startsWith(docs)) return CODE.test(path) ? "support" : "ignored";
    return "source";
  };
}
