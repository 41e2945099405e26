// The file layouts of languages that sp cannot parse, and of tools that belong to no language.

import type { FilePatterns } from "./language.ts";

const dotnet: FilePatterns = {
  tests: [/(^|\/)[\w.-]+\.(\w*Tests?|Specs?)\/|[a-z]Tests\.(cs|fs|vb)$/],
  dependencies: [
    /\.((cs|fs|vb|vcx)proj|slnx?|props|targets|nuspec)$/,
    /(^|\/)(global\.json|[Nn]u[Gg]et\.[Cc]onfig|packages\.(config|lock\.json)|paket\.\w+)$/,
  ],
  support: [/\.(runsettings|ruleset|DotSettings)$|(^|\/)(xunit\.runner|stylecop)\.json$/],
};

const swift: FilePatterns = {
  tests: [/(^|\/)([A-Z][\w .-]*([a-z]|UI))?Tests\/|[a-z]Tests\.(swift|mm?)$/],
  dependencies: [/(^|\/)(Package(@swift-[\d.]+)?\.(swift|resolved)|(Pod|Cart)file(\.\w+)?)$/],
  support: [/\.(xcodeproj|xcworkspace)\/|\.(podspec|xcconfig|xctestplan)$|(^|\/)fastlane\//],
};

const cFamily: FilePatterns = {
  tests: [/(^|\/)unit_?tests?\//, /([-_](unit)?tests?|(^|\/)test_[^/]+)\.(c|cc|cpp|cxx)$/],
  dependencies: [/(^|\/)(conanfile\.(txt|py)|vcpkg(-configuration)?\.json|MODULE\.bazel)$/],
  support: [
    /(^|\/)(CMakeLists\.txt|CMake\w*Presets\.json|meson(\.build|_options\.txt)|configure\.ac)$/,
    /(^|\/)(Makefile\.(am|in)|BUILD(\.bazel|\.gn)?|WORKSPACE(\.bazel)?|Doxyfile)$/,
    /\.(cmake(\.in)?|bzl|mk)$/,
  ],
};

const ruby: FilePatterns = {
  tests: [
    /(^|\/)spec\/(.+\.rb$|(fixtures|support|factories|cassettes|data|files|dummy)\/)/,
    /_spec\.rb$|\.feature$|(^|\/)features\/(step_definitions|support\/env\.rb)/,
  ],
  dependencies: [/(^|\/)(Gemfile|gems\.(rb|locked)|Appraisals)$|\.(gemspec|gemfile)$/],
  support: [/(^|\/)(Rakefile|Guardfile)$/],
};

const php: FilePatterns = {
  tests: [/(^|\/)spec\/.+Spec\.php$/],
  dependencies: [/(^|\/)composer\.json$/],
  support: [/(^|\/)(phpunit|phpstan[\w-]*|psalm|phpcs|rector|pint|infection)(\.\w+){1,2}$/],
};

const elixir: FilePatterns = {
  tests: [/_test\.exs$/],
  dependencies: [/(^|\/)(mix\.exs|rebar\.config)$/],
  support: [/(^|\/)config\/test\.exs$/],
};

const dart: FilePatterns = {
  tests: [/(^|\/)(integration_test|test_driver)\/|_test\.dart$/],
  dependencies: [/(^|\/)pubspec(_overrides)?\.yaml$/],
  support: [/(^|\/)(analysis_options|dart_test|melos)\.yaml$/],
};

const HELPERS = "test(ing)?[-_]?(utils?|helpers?|support|data|setup|fixtures)";

const general: FilePatterns = {
  tests: [
    /(^|\/)(tests?|e2e|cypress|fixtures|__(tests|fixtures|snapshots|mocks)__)\//,
    /(^|\/)((unit|integration|e2e|acceptance|functional|smoke)[-_]tests?)\//,
    new RegExp(`(^|/)${HELPERS}(/|\\.\\w+$)|-${HELPERS}/`),
    /[._-]test[-_]?helpers?\.\w+$|(^|\/)test(Utils|Helpers)(\/|\.\w+$)/,
    /\.(test|spec|test-d|cy|e2e|e2e-spec)\.\w+$|\.(snap|golden|bats)$/,
  ],
  // An A/B test is a feature of the product.
  neverTests: [/^((?!(^|\/)tests?\/).)*(?<![^/])ab[-_]tests?\.(?!go$)\w+$/],
  dependencies: [
    /^(vendor|third_party)\/|\.lock(b|file|\.json|\.hcl)?$|-lock\.(json|ya?ml)$/,
    /(^|\/)\.(\w+-version|tool-versions|nvmrc|gitmodules)$|(^|\/)\.?mise\.toml$/,
    /(^|\/)(flake\.nix|environment\.ya?ml|build\.(sbt|zig\.zon)|deps\.edn|stack\.yaml)$|\.cabal$/,
    // These say what a CI job has installed.
    /(^|\/)\.(github\/(workflows|actions)|circleci|buildkite|ci|devcontainer)\//,
    /(^|\/)(Dockerfile([.-][\w.]+)?|(docker-)?compose[^/]*\.ya?ml)$/,
    /(^|\/)(Jenkinsfile|azure-pipelines\.yml|\.gitlab-ci\.yml)$/,
  ],
  support: [
    /^\.(?!well-known\/)[\w.-]+\/|(^|\/)\.(?!env\b|htaccess)[^/]+$|\.env\.(example|sample)$/,
    /(^|\/)\.(github|gitlab|vscode|idea|config|storybook)\//,
    /(^|\/)\.(superpowers|claude|claude-plugin|agents|codex|cursor|gemini|opencode)\//,
    /(^|\/)((GNUm|M|m)akefile|[Jj]ustfile|Taskfile\.ya?ml|renovate\.json[c5]?)$/,
    /(^|\/)((codecov|mkdocs|appveyor|lefthook|action)\.ya?ml|CODEOWNERS|CITATION\.cff)$/,
    /(^|\/)((netlify|book|cliff|_?typos|release-plz)\.toml|(vercel|cspell)\.json)$/,
    /(^|\/)sonar-project\.properties$/,
  ],
  ignored: [
    /(^|\/)\.superpowers\/(?!config\.yml$|\.git(attributes|ignore)$|action\/|bin\/)/,
    /(^|\/)(\.DS_Store|Thumbs\.db)$/,
  ],
};

/** What spec-kit, Kiro, OpenSpec and obra/superpowers keep beside a plan. */
const planningTools: FilePatterns = {
  tests: [],
  dependencies: [],
  support: [/(^|\/)specs\/\d{3}[^/]*\/contracts\/.+\.(ya?ml|json|graphql|proto|sql)$/],
  ignored: [
    /(^|\/)\.kiro\/specs\/[^/]+\/(spec\.json|tasks\.meta\.json|\.config\.kiro)$/,
    /(^|\/)(\.openspec\.yaml|\.specify\/feature\.json)$|\.md\.tasks\.json$/,
  ],
};

export const ECOSYSTEMS = [general, planningTools, dotnet, swift, cFamily, ruby, php, elixir, dart];
