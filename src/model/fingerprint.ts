/**
 * Identifies the content of a changed file: "<blob id>", or "<blob id>:<hash of its diff from the
 * merge base>" for a text file that the base branch also has, or DELETED, or AS_BASE.
 */
export type Fingerprint = string;

export const DELETED = "deleted";
/** A file that a task had changed, and that is now the same as on the base branch. */
export const AS_BASE = "base";

/** Files and their fingerprints. */
export type Content = [path: string, fingerprint: Fingerprint][];

export function blobOf(fingerprint: Fingerprint): string {
  return fingerprint.split(":")[0] as string;
}

export function diffOf(fingerprint: Fingerprint): string | undefined {
  return fingerprint.split(":")[1];
}

/**
 * Either part may match. The blob id survives an amend or a squash, and the diff hash survives a
 * rebase onto a base branch that changed another part of the file.
 */
export function matches(one: Fingerprint | undefined, other: Fingerprint | undefined): boolean {
  if (one === undefined || other === undefined) return false;
  return (
    one === other ||
    blobOf(one) === blobOf(other) ||
    (diffOf(one) !== undefined && diffOf(one) === diffOf(other))
  );
}

/** The files in `now` that `then` lacks, or has with other content. */
export function unseen(then: Content, now: Content): string[] {
  const seen = new Map(then);
  return now
    .filter(([path, fingerprint]) => !matches(seen.get(path), fingerprint))
    .map(([path]) => path);
}

/** The files that only one side has, or whose content differs. */
export function differences(one: Content, other: Content): string[] {
  return [...new Set([...unseen(one, other), ...unseen(other, one)])];
}
