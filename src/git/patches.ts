import { createHash } from "node:crypto";
import type { Repo } from "./repo.ts";
import { git, gitBytes } from "./run.ts";

/** Identifies what a commit changes, regardless of its position in history. */
export interface Patch {
  /** `git patch-id --stable`, which roborev records. It ignores white space. */
  id: string | undefined;
  /** A hash that ignores only line numbers, since white space can be syntax. */
  digest: string;
}

const SETTINGS = [
  "-c",
  "core.quotePath=true",
  "-c",
  "diff.suppressBlankEmpty=false",
  "-c",
  "core.attributesFile=",
];
const OPTIONS = [
  "--stdin",
  "-r",
  "--root",
  "--patch",
  "-M",
  "--full-index",
  "--indent-heuristic",
  "--no-ext-diff",
  "--no-textconv",
];

/** The patch of each commit. Merges and empty commits are left out. */
export function readPatches(repo: Repo, commits: string[]): Map<string, Patch> {
  const patches = new Map<string, Patch>();
  if (commits.length === 0) return patches;
  const output = gitBytes(repo, [...SETTINGS, "diff-tree", ...OPTIONS], `${commits.join("\n")}\n`);
  const pairs = git(repo, ["patch-id", "--stable"], output).split("\n");
  const ids = new Map(pairs.map((line) => line.split(" ").reverse() as [string, string]));
  const parts = output.toString("latin1").split(/(?<=^|\n)([0-9a-f]{40,})\n/);
  for (let index = 1; index < parts.length; index += 2) {
    const commit = parts[index] as string;
    // A binary file has no hunks, so its blob ids stay.
    const text = (parts[index + 1] ?? "").replace(/\nindex [^\n]*(?=\n---)|(?<=\n@@) [^\n]*/g, "");
    patches.set(commit, {
      id: ids.get(commit),
      digest: createHash("sha256").update(text).digest("hex").slice(0, 16),
    });
  }
  return patches;
}
