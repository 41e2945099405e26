import { basename } from "node:path";
import type { Change } from "../workspace/snapshot.ts";
import type { Swap } from "./sandbox/file-swap.ts";
import type { Versions } from "./versions.ts";

/** Support files that have no say in which tests run or how they are judged. */
const NO_SAY = [
  /(^|\/)\.(github|gitlab|circleci|buildkite|devcontainer|husky|changeset|vscode|idea|yarn|superpowers|claude[\w-]*|agents|codex|cursor|gemini|opencode)\//,
  /(^|\/)([^/]*[.-]lock(b|file|\.json|\.yaml)?|npm-shrinkwrap\.json|go\.(mod|sum|work\.sum)|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+)$/,
  /(^|\/)(\.?(eslint|prettier|stylelint|commitlint|biome|renovate|codecov|ruff|mypy|rustfmt|clippy|golangci|pre-commit)[^/]*|\.git[^/]+|\.editorconfig|CODEOWNERS)$/,
];
/** Scripts that start a runner, which by their paths alone count as source or as tests. */
const SCRIPT =
  /(^|\/)([\w.-]*(test|check|verify)[\w.-]*\.(sh|bash|ps1|bat|cmd)|(scripts?|bin|tools|ci)\/(run[-_]?)?tests?(\.\w+)?|run[-_]?(tests?|all)\.\w+|tests?\/run\.\w+)$/;

/** Of a manifest, only these keys go back. The dependencies stay, since the new source needs them. */
const RUNNER_KEYS = new Map([
  ["package.json", ["scripts", "config", "workspaces", "jest", "mocha", "ava", "tap", "vitest"]],
  [
    "pyproject.toml",
    ["tool.pytest", "tool.tox", "tool.poe", "tool.pdm.scripts", "tool.hatch.envs"],
  ],
  [
    "Cargo.toml",
    ["lib", "test", "package.autotests", "workspace.default-members", "workspace.exclude"],
  ],
]);

type Table = Record<string, unknown>;

/** The runner's configuration as the base has it; empty if the change leaves it alone. */
export async function baseRunnerConfig(versions: Versions): Promise<Swap> {
  const swap: Swap = new Map();
  for (const change of versions.changes) {
    const { path, kind, before, after } = change;
    const hasSay =
      kind === "support"
        ? !NO_SAY.some((pattern) => pattern.test(path))
        : before && after && SCRIPT.test(path);
    const isManifest = RUNNER_KEYS.has(basename(path));
    // The manifest of a package that came or went is part of its source.
    if (!hasSay || (isManifest && !(before && after))) continue;
    const content = isManifest ? await baseManifest(versions, change) : before;
    if (content !== undefined) swap.set(path, content);
  }
  return swap;
}

async function baseManifest(versions: Versions, { path, before, after }: Change) {
  const format = path.endsWith(".json") ? JSON : await import("smol-toml");
  versions.load([before, after]);
  try {
    const [old, now] = [before, after].map(
      (version) => format.parse(versions.text(version)) as Table,
    ) as [Table, Table];
    const asItIs = format.stringify(now);
    for (const key of RUNNER_KEYS.get(basename(path)) as string[])
      putBack(old, now, key.split("."));
    return format.stringify(now) === asItIs ? undefined : format.stringify(now);
  } catch {
    // What cannot be parsed goes back whole.
    return before;
  }
}

function putBack(old: Table | undefined, now: Table, [key = "", ...deeper]: string[]): void {
  const value = old?.[key];
  if (deeper.length === 0 && value === undefined) delete now[key];
  else if (deeper.length === 0) now[key] = value;
  else if (
    key in now ||
    deeper.reduce((inner, name) => (inner as Table | undefined)?.[name], value) !== undefined
  ) {
    now[key] ??= {};
    putBack(value as Table | undefined, now[key] as Table, deeper);
  }
}
