import type { FileChange } from "../git/changes.ts";
import { blobsAt } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { classifier } from "../languages/file-kinds.ts";
import { compareClaims } from "../ledger/rules/claims.ts";
import type { Content, Fingerprint } from "../model/fingerprint.ts";

/** The fingerprint of each changed file, as a review saw it. */
export type ReviewedContent = Map<string, Fingerprint>;

// With every path classed as a test, the only files still ignored are sp's own and tool caches.
const kindOf = classifier({ paths: { tests: ["**"], support: [], ignore: [] }, docsDir: "" });

/** Unlike the rest of sp, roborev cares about docs and configuration too. */
export function needsReview(path: string): boolean {
  return kindOf(path) !== "ignored";
}

export function reviewableContent(changes: FileChange[]): Content {
  return changes
    .filter(({ path }) => needsReview(path))
    .map(({ path, fingerprint }) => [path, fingerprint]);
}

/** The files whose change from `base` is not the change that was reviewed. */
export function unreviewedFiles(
  repo: Repo,
  base: string,
  reviewed: ReviewedContent,
  current: Content,
): string[] {
  const claims = new Map([...reviewed].map(([path, fingerprint]) => [path, { fingerprint }]));
  const { open } = compareClaims(claims, current, (paths) => blobsAt(repo, base, paths));
  return open.map(([path]) => path);
}
