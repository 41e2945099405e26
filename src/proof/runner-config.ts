import { basename } from "node:path";
import type { Change } from "../git/changes.ts";
import { isSideFile } from "../languages/file-kinds.ts";
import { LANGUAGES, pathMatcher } from "../languages/index.ts";
import type { Swap } from "./sandbox/file-swap.ts";
import type { Versions } from "./versions.ts";

/** Support files that have no effect on which tests run or how they are judged. */
const isUnrelatedToRunner = pathMatcher(
  "unrelatedToRunner",
  /(^|\/)\.(github|gitlab|circleci|buildkite|devcontainer|vscode|idea)\//,
  /(^|\/)\.(superpowers|claude[\w-]*|agents|codex|cursor|gemini|opencode)\//,
  /[.-]lock(b|file|\.json|\.yaml)?$|^(vendor|third_party)\//,
  /(^|\/)(\.?(renovate|codecov|pre-commit)[^/]*|\.git[^/]+|\.editorconfig|CODEOWNERS)$/,
);

/** Scripts that start a runner. By their paths alone, they count as source or as tests. */
const RUNNER_SCRIPTS = [
  /(^|\/)[\w.-]*(test|check|verify)[\w.-]*\.(sh|bash|ps1|bat|cmd)$/,
  /(^|\/)(scripts?|bin|tools|ci)\/(run[-_]?)?tests?(\.\w+)?$/,
  /(^|\/)(run[-_]?(tests?|all)|tests?\/run)\.\w+$/,
];

type Table = Record<string, unknown>;

/** The runner's configuration as the base branch has it. Empty if the change does not touch it. */
export async function baseRunnerConfig(versions: Versions): Promise<Swap> {
  const swap: Swap = new Map();
  for (const change of versions.changes) {
    const { path, kind, before, after } = change;
    const configuresRunner =
      kind === "support"
        ? !isUnrelatedToRunner(path) && !isSideFile(path)
        : before && after && RUNNER_SCRIPTS.some((script) => script.test(path));
    const keys = runnerKeysOf(path);
    // The manifest of a package that was added or removed is part of that package's source.
    if (!configuresRunner || (keys && !(before && after))) continue;
    const content = keys ? await baseManifest(versions, change, keys) : before;
    if (content !== undefined) swap.set(path, content);
  }
  return swap;
}

function runnerKeysOf(path: string): string[] | undefined {
  const manifests = LANGUAGES.map(({ files }) => files.manifest);
  return manifests.find((manifest) => manifest?.name === basename(path))?.runnerKeys;
}

/**
 * The manifest with only these keys restored, since the new source needs the new dependencies.
 * Undefined if none of the keys changed.
 */
async function baseManifest(versions: Versions, { path, before, after }: Change, keys: string[]) {
  const format = path.endsWith(".json") ? JSON : await import("smol-toml");
  versions.load([before, after]);
  try {
    const base = format.parse(versions.text(before)) as Table;
    const manifest = format.parse(versions.text(after)) as Table;
    const unchanged = format.stringify(manifest);
    for (const key of keys) restoreKey(base, manifest, key.split("."));
    const restored = format.stringify(manifest);
    return restored === unchanged ? undefined : restored;
  } catch {
    // A manifest that cannot be parsed is restored whole.
    return before;
  }
}

function restoreKey(base: Table | undefined, table: Table, [key = "", ...deeper]: string[]): void {
  const value = base?.[key];
  if (deeper.length === 0) {
    if (value === undefined) delete table[key];
    else table[key] = value;
    return;
  }
  const inBase = deeper.reduce((inner, name) => (inner as Table | undefined)?.[name], value);
  if (!(key in table) && inBase === undefined) return;
  table[key] ??= {};
  restoreKey(value as Table | undefined, table[key] as Table, deeper);
}
