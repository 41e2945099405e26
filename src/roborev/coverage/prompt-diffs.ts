import { changedFiles, type Version } from "../../git/changes.ts";
import { readObjects, SUBMODULE } from "../../git/objects.ts";
import { mergeBase } from "../../git/refs.ts";
import { needsReview } from "../content.ts";
import type { Branch } from "./branch.ts";

/**
 * Whether the diffs in the reviewers' prompts contain every line that `commit` adds to or removes
 * from the base. This checks the ledger's word when the reviewed commits no longer exist.
 */
export function promptsContain(
  { repo, base }: Branch,
  commit: string,
  prompts: string[],
): "yes" | "no" | "unknown" {
  const diffs = prompts.flatMap((prompt) => /^diff --(?:git|cc) [\s\S]*/m.exec(prompt)?.[0] ?? []);
  // roborev leaves a large diff out of the prompt, and the reviewer reads it from git instead.
  if (diffs.length < prompts.length) return "unknown";
  const rows = diffs.flatMap((diff) => diff.split("\n"));
  const headers = diffs
    .flatMap((diff) => diff.split(/^(?=diff --)/m))
    .flatMap((section) => (/^Binary files /m.test(section) ? [] : section.split("\n", 1)))
    .join("\n");
  const from = mergeBase(repo, commit, [base]) ?? base;
  const changes = changedFiles(repo, from, commit).filter(({ path }) => needsReview(path));
  const inPrompts = changes.filter(({ path }) =>
    [" ", "/"].some((before) => `${headers}\n`.includes(`${before}${repo.prefix}${path}\n`)),
  );
  const linesOf = (versions: (Version | null)[]) => {
    const blobs = versions.flatMap((file) => (file && file.mode !== SUBMODULE ? file.blob : []));
    return readObjects(repo, blobs)
      .filter((bytes) => !bytes.includes(0))
      .flatMap((bytes) => String(bytes).split("\n"))
      .map((line) => line.trim());
  };
  const showsAll = (marker: RegExp, side: "before" | "after", other: "before" | "after") => {
    // A merge's diff has two columns of markers.
    const shown = rows
      .filter((row) => marker.test(row))
      .flatMap((row) => [row.slice(1).trim(), row.slice(2).trim()]);
    const known = new Set(["", ...shown, ...linesOf(changes.map((change) => change[other]))]);
    return linesOf(inPrompts.map((change) => change[side])).every((line) => known.has(line));
  };
  if (!showsAll(/^[ +]?\+/, "after", "before") || !showsAll(/^[ -]?-/, "before", "after"))
    return "no";
  if (inPrompts.length === changes.length) return "yes";
  // A file may be missing for a good reason: roborev leaves out lockfiles and excluded files, and
  // git leaves out binary content and escapes names that are not ASCII.
  const isNeverMentioned = ({ path }: { path: string }) =>
    /^[ -~]+$/.test(path) && !rows.some((row) => row.includes(path));
  return changes.every(isNeverMentioned) ? "no" : "unknown";
}
