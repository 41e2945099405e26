import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "./repo.ts";
import { git } from "./run.ts";

/**
 * Checks out `head` in `top` for a reviewer, in a repository that has the objects of `repo` and
 * none of its settings or credentials. Its default branch is `base`. `sourceOf` says which commit
 * each file is taken from, if either. A link becomes a plain file.
 */
export function checkOutForReview(
  repo: Repo,
  top: string,
  { base, head }: { base: string; head: string },
  sourceOf: (path: string) => "base" | "head" | "neither",
): void {
  const gitDir = join(top, ".git");
  const copy = { top, prefix: "", gitDir, commonDir: gitDir };
  mkdirSync(top, { recursive: true });
  git(copy, [
    "init",
    "-q",
    "--template=",
    `--object-format=${head.length > 40 ? "sha256" : "sha1"}`,
  ]);
  mkdirSync(join(gitDir, "objects/info"), { recursive: true });
  writeFileSync(join(gitDir, "objects/info/alternates"), `${join(repo.commonDir, "objects")}\n`);
  git(copy, ["config", "core.symlinks", "false"]);
  git(copy, ["update-ref", "refs/remotes/origin/base", base]);
  git(copy, ["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/base"]);
  git(copy, ["update-ref", "--no-deref", "HEAD", head]);
  const entriesOf = (commit: string, source: string) =>
    git(copy, ["ls-tree", "-r", "-z", commit])
      .split("\0")
      .filter((entry) => entry && sourceOf(entry.slice(entry.indexOf("\t") + 1)) === source);
  const entries = [...entriesOf(head, "head"), ...entriesOf(base, "base")];
  git(copy, ["update-index", "-z", "--index-info"], entries.map((one) => `${one}\0`).join(""));
  git({ ...copy, env: { GIT_LFS_SKIP_SMUDGE: "1" } }, ["checkout-index", "-a", "-f"]);
}
