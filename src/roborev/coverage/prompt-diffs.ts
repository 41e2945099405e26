import { changedFiles, type Version } from "../../git/changes.ts";
import { readObjects, SUBMODULE } from "../../git/objects.ts";
import { mergeBase } from "../../git/refs.ts";
import { needsReview } from "../content.ts";
import type { Branch } from "./branch.ts";
import { type ShownFiles, shownIn } from "./shown.ts";

/**
 * Whether the diffs in the reviewers' prompts contain every line that `commit` adds to or removes
 * from the base. This checks the ledger's word when the reviewed commits no longer exist.
 */
export function promptsContain(
  { repo, base }: Branch,
  commit: string,
  prompts: string[],
  findHidden: (paths: string[], shown: ShownFiles | undefined) => string[],
): "yes" | "no" | "unknown" {
  const from = mergeBase(repo, commit, [base]) ?? base;
  const changes = changedFiles(repo, from, commit).filter(({ path }) => needsReview(path));
  const paths = changes.map(({ path }) => path);
  const lists = prompts.flatMap((prompt) => shownIn(prompt) ?? []);
  // roborev leaves a large diff out of the prompt, and the reviewer reads it from a file instead.
  if (lists.length < prompts.length) return findHidden(paths, undefined)[0] ? "no" : "unknown";
  const shown = new Map(lists.flatMap((files) => [...files]).sort(([, a], [, b]) => +a - +b));
  if (findHidden(paths, shown).length > 0) return "no";
  const diffs = prompts.flatMap((prompt) => /^diff --(?:git|cc) [\s\S]*/m.exec(prompt)?.[0] ?? []);
  const rows = diffs.flatMap((diff) => diff.split("\n"));
  const inPrompts = changes.filter(({ path }) => shown.get(repo.prefix + path));
  const linesOf = (versions: (Version | null)[]) => {
    const blobs = versions.flatMap((file) => (file && file.mode !== SUBMODULE ? file.blob : []));
    return readObjects(repo, blobs)
      .filter((bytes) => !bytes.includes(0))
      .flatMap((bytes) => String(bytes).split("\n"))
      .map((line) => line.trim());
  };
  const showsAll = (marker: RegExp, side: "before" | "after", other: "before" | "after") => {
    // A merge's diff has two columns of markers.
    const marked = rows
      .filter((row) => marker.test(row))
      .flatMap((row) => [row.slice(1).trim(), row.slice(2).trim()]);
    const known = new Set(["", ...marked, ...linesOf(changes.map((change) => change[other]))]);
    return linesOf(inPrompts.map((change) => change[side])).every((line) => known.has(line));
  };
  if (!showsAll(/^[ +]?\+/, "after", "before") || !showsAll(/^[ -]?-/, "before", "after"))
    return "no";
  if (inPrompts.length === changes.length) return "yes";
  // A file may be missing for a good reason, such as a lockfile or binary content.
  return changes.some(({ path }) => shown.has(repo.prefix + path)) ? "unknown" : "no";
}
