import type { FileKind } from "../model/file-kind.ts";
import { DELETED, type Fingerprint } from "../model/fingerprint.ts";
import type { Repo } from "./repo.ts";
import { gitBytes } from "./run.ts";

export interface Version {
  mode: string;
  blob: string;
}

/** A file that differs from the merge base. A rename is a deletion and an addition. */
export interface FileChange {
  /** Relative to the project's root. */
  path: string;
  fingerprint: Fingerprint;
  before: Version | null;
  after: Version | null;
  /** On the addition of a rename: the file as it was under its old name. */
  renamedFrom?: Version;
}

export interface Change extends FileChange {
  kind: FileKind;
  /** Source that a tool writes. It goes back with the old code, and needs no test of its own. */
  isGenerated?: boolean;
}

// These are fixed, so that a user's git settings cannot change a fingerprint. Files over the
// threshold count as binary.
const SETTINGS = [
  ...["-c", "diff.suppressBlankEmpty=false"],
  ...["-c", "core.bigFileThreshold=2m"],
  ...["-c", "core.attributesFile="],
];
const OPTIONS = [
  ...["-r", "-z", "--raw", "--no-abbrev", "--patch", "--full-index", "--irreversible-delete"],
  ...["-M50%", "-l1000"],
  ...["-U1", "--inter-hunk-context=0", "--diff-algorithm=myers", "--no-indent-heuristic"],
  ...["--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"],
];

/** The project's files that differ between `base` and `head`, or the index if `head` is null. */
export function changedFiles(
  repo: Repo,
  base: string,
  head: string | null,
  only?: string[],
): FileChange[] {
  const compare = head ? ["diff-tree", base, head] : ["diff-index", "--cached", base];
  const paths = only?.map((path) => repo.prefix + path) ?? [repo.prefix || "."];
  const output = gitBytes(repo, [...SETTINGS, ...compare, ...OPTIONS, "--", ...paths]);
  const patchStart = output.indexOf("\0\0") + 1 || output.length;
  const fields = output.toString("utf8", 0, patchStart).split("\0");
  const diffs = hashDiffs(output.subarray(patchStart));
  const changes: FileChange[] = [];
  for (let index = 0; fields[index]?.startsWith(":"); ) {
    const [oldMode = "", newMode = "", oldBlob = "", newBlob = "", status = ""] = take()
      .slice(1)
      .split(" ");
    const from = take().slice(repo.prefix.length);
    const before = status === "A" ? null : { mode: oldMode, blob: oldBlob };
    const after = status === "D" ? null : { mode: newMode, blob: newBlob };
    const renamed = status.startsWith("R");
    // A rename with no edit has no hunks. It still gets a diff hash, so that its fingerprint
    // matches after the base branch edits the file.
    const diff = renamed && oldBlob === newBlob ? hash(from) : diffs.get(`${oldBlob}..${newBlob}`);
    const fingerprint = after ? [newBlob, diff].filter(Boolean).join(":") : DELETED;
    if (renamed && before) {
      changes.push({ path: from, fingerprint: DELETED, before, after: null });
      const path = take().slice(repo.prefix.length);
      changes.push({ path, fingerprint, before: null, after, renamedFrom: before });
    } else changes.push({ path: from, fingerprint, before, after });

    function take(): string {
      return fields[index++] ?? "";
    }
  }
  return changes;
}

/** Hashes each modified text file's hunks, without line numbers. Keys are "old..new" blob ids. */
function hashDiffs(patch: Buffer): Map<string, string> {
  const hashes = new Map<string, string>();
  for (let start = 0; start < patch.length; ) {
    const end = patch.indexOf("\ndiff --git ", start) + 1 || patch.length;
    const section = patch.subarray(start, end);
    const hunks = section.indexOf("\n@@ ");
    const blobs = /\nindex (?!0+\.)([0-9a-f]+\.\.[0-9a-f]+)/.exec(
      section.toString("latin1", 0, Math.max(hunks, 0)),
    );
    if (blobs?.[1])
      hashes.set(blobs[1], hash(section.toString("latin1", hunks).replace(/\n@@ [^\n]*/g, "\n@@")));
    start = end;
  }
  return hashes;
}

function hash(text: string): string {
  // Most commands hash nothing, and loading this module would slow them all.
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
