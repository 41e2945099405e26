import { changedFiles } from "../git/changes.ts";
import { readObjects } from "../git/objects.ts";
import { mergeBase } from "../git/refs.ts";
import { classifier } from "../ledger/kinds.ts";
import type { Branch } from "./branch.ts";

const kindOf = classifier({ paths: { tests: [], support: [], ignore: [] }, docsDir: "docs" });

/**
 * Whether reviewers were shown the code that a commit adds to the base, going by the diffs in their prompts. It is
 * asked when the commits that they reviewed are gone, and only the ledger says that those add up to this one.
 */
export function wasShown(branch: Branch, commit: string, prompts: string[]): "yes" | "no" | "unknown" {
  const { repo } = branch;
  const diffs = prompts.map((prompt) => /^diff --git [\s\S]*/m.exec(prompt)?.[0]);
  // roborev leaves a large diff out of the prompt, for the reviewer to read by itself.
  if (diffs.includes(undefined)) return "unknown";
  const rows = diffs.flatMap((diff) => diff?.split("\n") ?? []);
  const headers = rows.filter((row) => row.startsWith("diff --")).join("\n");
  const shown = new Set(
    rows.filter((row) => /^[ +]?\+/.test(row)).flatMap((row) => [row.slice(1).trim(), row.slice(2).trim()]),
  );
  const changes = changedFiles(repo, mergeBase(repo, commit, [branch.base]) ?? branch.base, commit).filter(
    ({ path, before, after }) => ["source", "test"].includes(kindOf(path)) && (after ?? before)?.mode !== "160000",
  );
  const linesOf = (blobs: string[]) =>
    readObjects(repo, blobs)
      .filter((bytes) => !bytes.includes(0))
      .flatMap((bytes) => String(bytes).split("\n"))
      .map((line) => line.trim());
  const old = new Set(["", ...linesOf(changes.flatMap(({ before }) => before?.blob ?? []))]);
  // A file that no prompt names may be one that roborev's config excludes, or one that the base has renamed since.
  const named = changes.filter(({ path }) => headers.includes(`${repo.prefix}${path}`));
  const added = linesOf(named.flatMap(({ after }) => after?.blob ?? []));
  if (!added.every((line) => old.has(line) || shown.has(line))) return "no";
  if (named.length === changes.length) return "yes";
  // git escapes other letters in a diff's header.
  return named.length === 0 && changes.some(({ path }) => /^[ -~]+$/.test(path)) ? "no" : "unknown";
}
