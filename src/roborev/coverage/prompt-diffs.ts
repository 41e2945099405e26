import { changedFiles, type Version } from "../../git/changes.ts";
import { readObjects, SUBMODULE } from "../../git/objects.ts";
import { mergeBase } from "../../git/refs.ts";
import { needsReview } from "../content.ts";
import type { Branch } from "./branch.ts";

/**
 * Whether reviewers were shown each line that a commit adds to the base or takes from it, going by the diffs in their
 * prompts. It is asked when the commits that they reviewed are gone, and only the ledger says that those add up to this.
 */
export function wasShown(
  { repo, base }: Branch,
  commit: string,
  prompts: string[],
): "yes" | "no" | "unknown" {
  const diffs = prompts.map((prompt) => /^diff --(?:git|cc) [\s\S]*/m.exec(prompt)?.[0]);
  // roborev leaves a large diff out of the prompt, for the reviewer to read by itself.
  if (diffs.includes(undefined)) return "unknown";
  const rows = diffs.flatMap((diff) => diff?.split("\n") ?? []);
  const sections = diffs.flatMap((diff) => diff?.split(/^(?=diff --)/m) ?? []);
  const headers = sections
    .flatMap((text) => (/^Binary files /m.test(text) ? [] : text.split("\n", 1)))
    .join("\n");
  const changes = changedFiles(repo, mergeBase(repo, commit, [base]) ?? base, commit).filter(
    ({ path }) => needsReview(path),
  );
  const named = changes.filter(({ path }) =>
    [" ", "/"].some((lead) => `${headers}\n`.includes(`${lead}${repo.prefix}${path}\n`)),
  );
  const linesOf = (versions: (Version | null)[]) =>
    readObjects(
      repo,
      versions.flatMap((version) => (version && version.mode !== SUBMODULE ? version.blob : [])),
    )
      .filter((bytes) => !bytes.includes(0))
      .flatMap((bytes) => String(bytes).split("\n"))
      .map((line) => line.trim());
  const isShown = (mark: RegExp, side: "before" | "after", other: "before" | "after") => {
    // A merge's diff has two columns of marks.
    const marked = rows
      .filter((row) => mark.test(row))
      .flatMap((row) => [row.slice(1).trim(), row.slice(2).trim()]);
    const known = new Set(["", ...marked, ...linesOf(changes.map((change) => change[other]))]);
    return linesOf(named.map((change) => change[side])).every((line) => known.has(line));
  };
  if (!isShown(/^[ +]?\+/, "after", "before") || !isShown(/^[ -]?-/, "before", "after"))
    return "no";
  if (named.length === changes.length) return "yes";
  // roborev leaves out lockfiles and what its config excludes; git, binary files. It escapes a name that is not ASCII.
  const isUnrelated = ({ path }: { path: string }) =>
    /^[ -~]+$/.test(path) && !rows.some((row) => row.includes(path));
  return changes.every(isUnrelated) ? "no" : "unknown";
}
