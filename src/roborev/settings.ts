// roborev's own settings, as far as they decide what a reviewer is shown.
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "smol-toml";
import { matcher } from "../fs/glob.ts";
import { peekTextAt } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";

export const SETTINGS_FILE = ".roborev.toml";

export type Settings = Record<string, unknown>;

export function dataFolder(): string {
  return process.env.ROBOREV_DATA_DIR || join(homedir(), ".roborev");
}

/** roborev ignores settings that it cannot parse, and so does this. */
export function parseSettings(text = ""): Settings {
  try {
    return parse(text);
  } catch {
    return {};
  }
}

/** The settings file at the top of the repository. */
export function settingsAt(repo: Repo, commit: string): Settings {
  return parseSettings(peekTextAt({ ...repo, prefix: "" }, commit, SETTINGS_FILE));
}

export function listIn(settings: Settings, key: string): string[] {
  const value = settings[key];
  return Array.isArray(value) ? value.filter((one) => typeof one === "string") : [];
}

/** Tests a path from the repository's root against `exclude_patterns`, as roborev does. */
export function excludedBy(...all: Settings[]): (path: string) => boolean {
  const patterns = all
    .flatMap((settings) => listIn(settings, "exclude_patterns"))
    .map((pattern) => pattern.trim().replace(/\/+$/, ""))
    .filter(Boolean);
  const atTop = patterns.filter((pattern) => /^\/[^/]+$/.test(pattern));
  const others = patterns.filter((pattern) => !atTop.includes(pattern));
  const isMatch = matcher(others.map((one) => (one.includes("/") ? one : `**/${one}`)));
  const isTopMatch = matcher(atTop);
  return (path) => isMatch(path) || isTopMatch(path.split("/", 1)[0] ?? "");
}
