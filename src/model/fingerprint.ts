/**
 * A changed file's content: "<blob id>", or "<blob id>:<hash of its diff from the merge base>" for a text file that the
 * base also has; else DELETED or AS_BASE.
 */
export type Fingerprint = string;

export const DELETED = "deleted";
/** A file that a task had changed, and that is now as the base has it. */
export const AS_BASE = "base";

/** Files and their fingerprints. */
export type Content = [path: string, fingerprint: Fingerprint][];

export function blobOf(fingerprint: Fingerprint): string {
  return fingerprint.split(":")[0] as string;
}

export function diffOf(fingerprint: Fingerprint): string | undefined {
  return fingerprint.split(":")[1];
}

/** The blob survives an amend or a squash; the diff survives a rebase onto a base that changed the file elsewhere. */
export function matches(one: Fingerprint | undefined, other: Fingerprint | undefined): boolean {
  if (one === undefined || other === undefined) return false;
  return (
    one === other ||
    blobOf(one) === blobOf(other) ||
    (diffOf(one) !== undefined && diffOf(one) === diffOf(other))
  );
}

/** The files of `now` that `then` does not have as they are. */
export function unseen(then: Content, now: Content): string[] {
  const seen = new Map(then);
  return now
    .filter(([path, fingerprint]) => !matches(seen.get(path), fingerprint))
    .map(([path]) => path);
}

/** The files that the two do not both have, alike. */
export function differences(one: Content, other: Content): string[] {
  return [...new Set([...unseen(one, other), ...unseen(other, one)])];
}
