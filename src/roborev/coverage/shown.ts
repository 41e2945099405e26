// A review covers only the files that the reviewer was shown. roborev silently leaves out those
// that match anyone's `exclude_patterns`, so sp reads the diff in each review's prompt.
import { join } from "node:path";
import { peekText } from "../../fs/read.ts";
import { changedFiles } from "../../git/changes.ts";
import { readObjects, SUBMODULE } from "../../git/objects.ts";
import { withAttribute } from "../../git/trees.ts";
import { classifier } from "../../languages/file-kinds.ts";
import type { Config } from "../../model/config.ts";
import { stripControlCodes } from "../../runner/control-codes.ts";
import { dataFolder, excludedBy, parseSettings, settingsAt } from "../settings.ts";
import type { Branch } from "./branch.ts";

/** The paths in a prompt's diff, from the repository's root, and whether each has its lines. */
export type ShownFiles = Map<string, boolean>;

/** roborev never shows these, and nobody reads them. */
const LOCKFILE = /\.lockb?$|[.-]lock\.(json|ya?ml)$|(^|\/)(go\.sum|Package\.resolved)$/;
const TRACKER_DATA = /(^|\/)\.beads\/.*\.(jsonl?|db|ya?ml)$/;
const ALWAYS_EXCLUDED = { exclude_patterns: [".beads", ".gocache", ".cache"] };

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(path) || TRACKER_DATA.test(path);
}

/** Undefined if the prompt has no diff, as when it is so large that roborev puts it in a file. */
export function shownIn(prompt: string): ShownFiles | undefined {
  // Earlier reviews and the commit's message come before the diff, and may quote anything.
  const part = prompt.split(/^### (?:Combined )?Diff$/m).at(-1) ?? "";
  const sections = stripControlCodes(part)
    .split(/^diff --(?:git|cc) /m)
    .slice(1);
  if (sections.length === 0) return /^```diff\n+```/m.test(part) ? new Map() : undefined;
  return new Map(
    sections.flatMap((section) => {
      const [header = ""] = section.split(/^@@/m, 1);
      const hasLines = !/^Binary files /m.test(header);
      return pathsIn(header).map((path) => [path, hasLines] as const);
    }),
  );
}

function pathsIn(header: string): string[] {
  const renamed = [...header.matchAll(/^(?:rename from|(?:rename|copy) to) (.*)/gm)];
  if (renamed.length > 0) return renamed.map(([, path = ""]) => unquote(path));
  const [names = ""] = header.split("\n", 1);
  const middle = (names.length - 1) / 2;
  const [from = "", to = ""] = [names.slice(0, middle), names.slice(middle + 1)].map(unquote);
  // The user's git settings choose the prefixes, such as a/ and b/, and there may be none.
  if (names[middle] === " " && from === to) return [to];
  const isPair = names[middle] === " " && from.slice(1) === to.slice(1);
  if (isPair) return [to.slice(2)];
  return /^a\/(.*) b\/(.*)/.exec(names)?.slice(1) ?? [unquote(names)];
}

/** Reads a path that git has written as a C string. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const escapes: Record<string, string> = { t: "\t", n: "\n", r: "\r" };
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

/** What the base branch says about which files a reviewer must be shown. */
export interface ShowingRules extends Pick<Config, "paths" | "docsDir"> {
  baseTip: string;
}

/**
 * Returns a function that picks, from the project's paths that a review was about, those that its
 * reviewer had to be shown and was not. The base branch alone may exempt a file.
 */
export function hiddenFinder({ repo, base, head }: Branch, rules: ShowingRules) {
  const kindOf = classifier(rules);
  const once = <Value>(make: () => Value) => {
    let value: Value | undefined;
    return () => (value ??= make());
  };
  const changes = once(() => new Map(changedFiles(repo, base, head).map((one) => [one.path, one])));
  const isExempt = once(() => excludedBy(settingsAt(repo, rules.baseTip)));
  const mayBeExcluded = once(() =>
    excludedBy(
      ALWAYS_EXCLUDED,
      settingsAt(repo, head),
      parseSettings(peekText(join(dataFolder(), "config.toml"))),
    ),
  );
  // An attribute such as `-diff` makes git call a text file binary.
  const isText = (path: string) => {
    const file = changes().get(path)?.after;
    return file && file.mode !== SUBMODULE && !readObjects(repo, [file.blob])[0]?.includes(0);
  };
  return (paths: string[], shown: ShownFiles | undefined): string[] => {
    const hidden = paths.filter((path) => {
      const full = repo.prefix + path;
      if (shown?.get(full) || kindOf(path) === "ignored" || isLockfile(path)) return false;
      const isLeftOut = shown ? !shown.has(full) || isText(path) : mayBeExcluded()(full);
      return isLeftOut && changes().has(path) && !isExempt()(full);
    });
    if (hidden.length === 0) return [];
    const generated = withAttribute(repo, rules.baseTip, "linguist-generated", hidden);
    return hidden.filter((path) => !generated.includes(path));
  };
}
