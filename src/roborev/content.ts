import type { FileChange } from "../git/changes.ts";
import { blobsAt } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { classifier } from "../languages/file-kinds.ts";
import { compareClaims } from "../ledger/rules/claims.ts";
import type { Content, Fingerprint } from "../model/fingerprint.ts";

// With every path called a test, only sp's own files and litter such as __pycache__ are still ignored.
const kindOf = classifier({ paths: { tests: ["**"], support: [], ignore: [] }, docsDir: "" });

/** roborev reads docs and configuration too. */
export function needsReview(path: string): boolean {
  return kindOf(path) !== "ignored";
}

export function contentOf(changes: FileChange[]): Content {
  return changes
    .filter(({ path }) => needsReview(path))
    .map(({ path, fingerprint }) => [path, fingerprint]);
}

/** The files in which `now`, a change from `base`, is not what was seen. */
export function unseenFiles(
  repo: Repo,
  base: string,
  seen: Map<string, Fingerprint>,
  now: Content,
): string[] {
  const claims = new Map([...seen].map(([path, fingerprint]) => [path, { fingerprint }]));
  return compareClaims(claims, now, (paths) => blobsAt(repo, base, paths)).open.map(
    ([path]) => path,
  );
}
